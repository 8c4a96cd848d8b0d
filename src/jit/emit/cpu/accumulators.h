/* The variables that the reductions of a CPU kernel gather their terms in. */
#ifndef AR_JIT_EMIT_CPU_ACCUMULATORS_H
#define AR_JIT_EMIT_CPU_ACCUMULATORS_H

#include "jit/emit/cpu/writer.h"

/* Those of one reduction. Along the vector level it cycles over several: each update goes to number
 * 0 and rotates them, so that the body is printed once. */
typedef struct {
    const ar_instr *instr;
    int value;
    int count; /* 2 if a position goes with the value, else 1 */
    int cycle; /* how many of each it cycles over */
    bool vector;
    ar_dtype type[2];
} ar_cpu_accumulator;

/* Those of the loop that opens at `stage`. Gives their number. */
int ar_cpu_loop_accumulators(const ar_cpu_writer *writer, int stage,
                             ar_cpu_accumulator sums[AR_MAX_REDUCES]);

void ar_cpu_declare_accumulator(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum);
void ar_cpu_rotate_accumulator(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum);
/* The REDUCE instruction itself: takes in a term, and rotates. */
void ar_cpu_accumulate(const ar_cpu_writer *writer, int value);
/* Gives the reduction its value. With `fold`, it first combines the variables and their lanes by
 * halves, as the interpreter does. */
void ar_cpu_conclude_accumulator(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum,
                                 bool fold);
/* Moves a result to or from its place among the partial ones. */
void ar_cpu_move_partial(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum, bool store);

/* Jammed rows spill their variables to arrays between their turns. This declares the arrays. */
void ar_cpu_declare_spills(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum);
/* Stores the variables at index `row` of those, or else declares them with what lies there. */
void ar_cpu_spill(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum, bool store);

#endif
