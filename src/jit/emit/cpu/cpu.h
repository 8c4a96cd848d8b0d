/* The CPU emitter: C with explicit vector types. It must give the interpreter's bits.
 *
 * Values that vary along the vector axis are vectors of W lanes and all others scalars. The body of
 * the vector loop is printed twice: for whole vectors, and for a tail of `n` lanes. */
#ifndef AR_JIT_EMIT_CPU_CPU_H
#define AR_JIT_EMIT_CPU_CPU_H

#include "jit/emit/emit.h"
#include "jit/ir/cpu_task.h"

/* What a value is within a subrange. */
typedef enum {
    AR_VARYING,
    AR_UNIFORM, /* the same throughout, and so a scalar */
    AR_POINTED, /* read through a pointer that is chosen beforehand */
} ar_role;

typedef struct {
    ar_text *out;
    const ar_kernel *kernel;
    const ar_cpu_schedule *schedule;
    const ar_target *target;
    int width;
    int axis;    /* the vector axis */
    bool tail;   /* only the first `n` lanes are real */
    bool jammed; /* a row goes on from where its group has left it */
    bool vectors[AR_MAX_INSTRS];
    bool subranges;               /* the vector loop is cut into them */
    uint8_t roles[AR_MAX_INSTRS]; /* they do not hold in the tail */
} ar_cpu_writer;

/* The variables of one reduction. Along the vector level it cycles over several: each update goes
 * to number 0 and rotates them, so that the body is printed once. */
typedef struct {
    const ar_instr *instr;
    int value, count, cycle;
    bool vector;
    ar_dtype type[2];
} ar_cpu_accumulator;

/* emit_cpu_sums.c */
ar_cpu_accumulator ar_cpu_accumulator_of(const ar_cpu_writer *writer, int value);
void ar_cpu_declare_accumulator(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum);
void ar_cpu_rotate_accumulator(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum);
void ar_cpu_accumulate(const ar_cpu_writer *writer, int value);
/* Folds the lanes in halves, as the interpreter does, and gives the reduction its value. */
void ar_cpu_conclude_accumulator(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum,
                                 bool fold);
/* Moves an accumulator to or from its place among the partial results. */
void ar_cpu_move_partial(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum, bool store);
/* Rows that run abreast keep their accumulators on shelves between turns. */
void ar_cpu_declare_spills(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum);
/* Puts the variables on shelf `row`, or else declares them with what lies there. */
void ar_cpu_spill(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum, bool put);

/* emit_cpu_prelude.c */
void ar_cpu_print_prelude(const ar_cpu_writer *writer);

/* emit_philox.c. Defines `vblock` and vphilox(), if the kernel uses them. */
void ar_cpu_print_vector_philox(const ar_cpu_writer *writer);

/* emit_cpu_subrange.c. `stage` opens the vector loop. */
bool ar_cpu_find_subranges(ar_cpu_writer *writer, int stage);
/* Prints the steady values, the streams' pointers, and `edge`, where the subrange ends. */
void ar_cpu_begin_subrange(const ar_cpu_writer *writer, int stage);
void ar_cpu_print_pointed(const ar_cpu_writer *writer, int value);

/* emit_cpu_values.c */
bool ar_cpu_is_same_in_lanes(const ar_cpu_writer *writer, const ar_instr *instr);
void ar_cpu_find_vectors(ar_cpu_writer *writer);
/* False for -1, which is no value. */
bool ar_cpu_is_vector(const ar_cpu_writer *writer, int value);
/* A value's name, spread over the lanes if a vector is wanted and it is not one. */
ar_label ar_cpu_operand(const ar_cpu_writer *writer, int value, bool vector);
/* A scalar op applied to expressions; `b` is null for a unary one. */
ar_label ar_cpu_apply(ar_op op, ar_dtype type, bool vector, const char *a, const char *b);
ar_ref ar_cpu_lane_step(const ar_cpu_writer *writer, const ar_instr *instr);
/* Fetches ahead of the pointer `at`. */
void ar_cpu_print_prefetch(const ar_cpu_writer *writer);
void ar_cpu_print_position(const ar_cpu_writer *writer, int access);
/* Any instruction but a REDUCE. */
void ar_cpu_print_instr(const ar_cpu_writer *writer, int value);

#endif
