/* The state of the CPU emitter, and the names that its parts agree on.
 *
 * Values that vary along the vector axis are vectors, and all others scalars. In the source:
 *
 *   v<value>, p<n>   a value, and a parameter
 *   b<access>        where an access is at the task's corner
 *   c<axis>          a coordinate; those of level 0 count from that corner
 *   stop<level>      where the run along the level's last axis ends
 *   W                the lanes of a vector
 *   n, live          in a tail, the number of real lanes, and a mask of them */
#ifndef AR_JIT_EMIT_CPU_WRITER_H
#define AR_JIT_EMIT_CPU_WRITER_H

#include "jit/emit/emit.h"
#include "jit/ir/cpu_task.h"

/* What a value is within a subrange of the vector loop (subranges.h). */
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
    int axis;                    /* the vector axis */
    bool vectors[AR_MAX_INSTRS]; /* by value, whatever its role */
    /* What is being printed now. */
    bool tail;      /* only the first `n` lanes are real */
    bool jammed;    /* the rest of a row, after the loop that it was jammed into (jam.h) */
    int pass;       /* down columns: the stage of the loop that the visits are for */
    bool subranges; /* the vector loop is cut into them */
    uint8_t roles[AR_MAX_INSTRS]; /* they do not hold in the tail */
} ar_cpu_writer;

void ar_begin_cpu_writer(ar_cpu_writer *writer, ar_text *out, const ar_kernel *kernel,
                         const ar_target *target);

/* False for -1, which is no value. */
bool ar_cpu_is_vector(const ar_cpu_writer *writer, int value);
/* Whether an instruction gives every lane one value, given which of its operands are vectors. */
bool ar_cpu_is_same_in_lanes(const ar_cpu_writer *writer, const ar_instr *instr);
/* The step of an instruction's access from one lane to the next. */
ar_ref ar_cpu_lane_step(const ar_cpu_writer *writer, const ar_instr *instr);

/* A value's name, spread over the lanes if a vector is wanted and it is not one. */
const char *ar_cpu_operand(const ar_cpu_writer *writer, int value, bool vector);
/* A scalar op applied to expressions; `b` is null for a unary one. */
const char *ar_cpu_apply(const ar_cpu_writer *writer, ar_op op, ar_dtype type, bool vector,
                         const char *a, const char *b);
/* The position of the first lane, counted from b<access>, in brackets. */
void ar_cpu_print_position(const ar_cpu_writer *writer, int access);

#endif
