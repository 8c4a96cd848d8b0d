/* Down narrow columns a tile would hold only a few points. If the rows follow one another in
 * memory, several are stacked in one tile instead. Point i then goes to accumulator i % columns, so
 * every column still adds in order. */
#ifndef AR_BACKEND_CPU_INTERPRETER_STACKED_H
#define AR_BACKEND_CPU_INTERPRETER_STACKED_H

#include "backend/cpu/interpreter/interpreter.h"

/* How many points of level 1 a tile of the task can take at once. */
int ar_stacked_rows(const ar_interpreter *interpreter, const ar_task *task);
/* Repeats, for each of those, the tiles of level 0 that the loop reads. */
void ar_repeat_for_rows(const ar_interpreter *interpreter, char *const *values, int columns,
                        int rows);

#endif
