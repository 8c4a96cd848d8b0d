/* The first tier: runs a kernel's IR a tile at a time, with no compiler. */
#ifndef AR_BACKEND_CPU_INTERPRETER_INTERPRETER_H
#define AR_BACKEND_CPU_INTERPRETER_INTERPRETER_H

#include "backend/cpu/common/primitives.h"

/* A multiple of any number of accumulators, so that each tile starts at accumulator 0. */
#define AR_TILE 512

/* How one instruction runs. Offsets are into the thread's scratch memory. */
typedef struct {
    ar_map map;
    int home;      /* of its value; for a REDUCE, of its accumulators */
    int positions; /* of the positions of an ARGMIN or ARGMAX */
    int spread;    /* of a tile filled with its value, if a scalar is needed as a vector; or -1 */
    int carried;   /* its number among the carried values */
    int16_t operand[4]; /* a value, or instr_count + a value for its spread tile; or -1 */
    bool vector;        /* it has a value for each point of the tile */
    bool borrowed;      /* a LOAD whose elements are used where they lie */
} ar_interpreted;

/* A ragged loop that is the plain CSR product, and so one primitive. All are instructions. */
typedef struct {
    int reduce, columns, values, x;
} ar_sparse_loop;

typedef struct {
    const ar_kernel *kernel;
    const ar_cpu_schedule *schedule;
    const ar_primitives *primitives;
    int tile_level;
    ar_sparse_loop sparse; /* `reduce` is -1 if there is none */
    size_t scratch_bytes;
    ar_interpreted steps[];
} ar_interpreter;

/* The kernel must outlive it. Release it with free(). Null if memory ran out. */
ar_interpreter *ar_prepare_interpreter(const ar_kernel *kernel, const ar_primitives *primitives);
void ar_interpret(const ar_interpreter *interpreter, const ar_task *task, char *scratch);

static inline ar_accumulate ar_accumulator_for(const ar_primitives *primitives,
                                               const ar_kernel *kernel, const ar_instr *reduce)
{
    bool wide = ar_op_is_arg(reduce->combine) && reduce->type == AR_I64;
    return primitives->accumulate[reduce->combine][ar_reduce_type(kernel, reduce)][wide];
}

static inline const ar_compound_loops *ar_compound_for(const ar_primitives *primitives,
                                                       const ar_instr *reduce)
{
    return &primitives->compounds[reduce->combine][reduce->type == AR_F64];
}

#endif
