/* The state of the stencil printer, and the names that its parts agree on. In the source:
 *
 *   z, y, x            the first of this thread's points in a trip
 *   v<n>_<row>_<line>  a copy of value n, at a row along Z and a line along Y
 *   n<n>_<row>_<line>  the same for the next trip, if it is loaded
 *   s<n>               its rows in shared memory
 *   b<n>, a            a buffer, and the arguments
 *
 * Rows are counted from the oldest that is kept. */
#ifndef AR_JIT_TEMPLATES_STENCIL_VALUES_H
#define AR_JIT_TEMPLATES_STENCIL_VALUES_H

#include "jit/ir/stencil.h"

/* The numbers that every such kernel takes first. */
enum { AR_TILES_Y, AR_TILES_X, AR_STORED_ROWS, AR_FIXED_NUMBERS };

typedef struct {
    const ar_stencil *stencil;
    ar_text *out;
    int32_t *numbers; /* among the arguments, with room for one more */
    int number_count, number_capacity;
} ar_stencil_printer;

/* All copies of a value in a trip. */
void ar_print_stencil_value(ar_stencil_printer *state, int which);
/* The loads of the first trip, with their declarations. */
void ar_print_first_loads(ar_stencil_printer *state);
/* Those of the next trip, if there is one. */
void ar_print_next_loads(ar_stencil_printer *state);
/* Puts in shared memory what other threads read of a value. */
void ar_print_sharing(ar_stencil_printer *state, int which);
/* Declares the rows that are kept, or moves them on at the end of a trip. */
void ar_print_kept_rows(ar_stencil_printer *state, bool first);

#endif
