/* The kernel IR: up to three nested levels of loops around a list of scalar instructions.
 *
 * Level 0 is parallel; the levels inside it reduce. Instructions are sorted into stages, and
 * `stage_level` says which loop each stage runs in, so that going up a level opens a loop and going
 * down closes it:
 *
 *     a * b + c        -1 0
 *     row sums         -1 0 1 0
 *     softmax          -1 0 1 0 1 0 1 0
 *     nearest centre   -1 0 1 2 1 0
 *
 * A kernel holds structure alone. Extents, strides and offsets are references to arguments, unless
 * they are small literals, so one kernel serves many sizes. It is one block of memory with no
 * pointer in it, and is its own cache key. */
#ifndef AR_JIT_IR_KERNEL_H
#define AR_JIT_IR_KERNEL_H

#include "jit/ir/ops.h"

#define AR_MAX_LEVELS 3
#define AR_MAX_AXES (AR_MAX_RANK + 2)
#define AR_MAX_STAGES 16
#define AR_MAX_INSTRS 1024
#define AR_MAX_ACCESSES 128
#define AR_MAX_REDUCES 16
/* A split GPU kernel has a counter for each group of level 0. */
#define AR_MAX_COUNTERS 65536

/* An index parameter if >= 0; else the literal -1 - ref. */
typedef int16_t ar_ref;
#define AR_LITERAL(value) ((ar_ref)(-1 - (value)))

/* Values are numbered by their instruction and have a compute type: a bool is an i32, 0 or 1, and a
 * complex number is two values.
 *
 *   LOAD    part `part` of element `access` + arg[0], or 0 without touching memory if arg[1] is 0
 *   STORE   arg[0], with arg[1] as its imaginary part
 *   INDEX   the position that `access` describes
 *   SCALAR  argument number `bits`
 *   PHILOX  word `part` of the block whose number has the words arg[0] and arg[1], in the stream
 *           arg[2] of the seed arg[3]; those two are the same everywhere
 *   FUNCTION  part `part` of the user's function number `bits`, of the values that follow arg[0],
 *           or 0 without calling it if arg[0] is 0
 *   REDUCE  combines arg[0] over its loop, and has its value once the loop has closed. For ADD,
 *           arg[1] is a second factor; for ARGMIN and ARGMAX, the position to give. arg[2] and
 *           arg[3] are the bounds of a ragged loop. `bits` numbers the reductions. */
typedef struct {
    uint64_t bits;
    int16_t arg[4]; /* -1 where there is none */
    int16_t access;
    uint8_t op, type, combine, part;
    uint8_t stage;
    uint8_t levels;  /* bit t: it varies with the loop of level t */
    uint8_t carried; /* a later loop over the same level uses it */
    uint8_t unused[7];
} ar_instr;

/* An affine position: offset + the sum of step[axis] * coordinate[axis], in elements. */
typedef struct {
    int16_t buffer; /* -1 for an INDEX */
    uint8_t dtype;
    uint8_t packed;      /* GPU: it goes in aligned vectors along the vector axis */
    uint8_t distant;     /* CPU: it comes from main memory, so it is fetched ahead */
    uint8_t overwritten; /* GPU: a store takes its place, so points past the end must not read it */
    int16_t staged; /* an axis of step 1 to read a tile along, which is then transposed; or -1 */
    ar_ref offset;
    ar_ref step[AR_MAX_AXES];
} ar_access;

/* A loop over a run of axes, the last fastest. Each trip covers lanes * unroll * vector points. */
typedef struct {
    int16_t first_axis, axis_count; /* at least one axis */
    int16_t lanes;  /* GPU: threads that share the loop. CPU: accumulators that it cycles over */
    int16_t stride; /* GPU: the distance between those threads in their group */
    int16_t vector; /* neighbouring points that a thread takes at once */
    int16_t unroll; /* GPU: vectors that a thread takes in a trip, `lanes` vectors apart */
    ar_ref size;    /* points in all; for a ragged loop, those of a typical one */
    uint8_t ragged; /* its one axis runs between loaded bounds */
    uint8_t exact;  /* GPU: no trip overhangs the end */
} ar_level;

typedef struct ar_kernel {
    int16_t instr_count, access_count, buffer_count, scalar_count, param_count, reduce_count;
    int16_t level_count, axis_count, stage_count;
    int16_t stage_level[AR_MAX_STAGES];
    int16_t stage_first[AR_MAX_STAGES + 1];
    ar_level levels[AR_MAX_LEVELS];
    ar_ref extent[AR_MAX_AXES];
    ar_ref magic[AR_MAX_AXES], shift[AR_MAX_AXES]; /* GPU: to divide by an extent */
    int16_t vector_level; /* CPU: the one whose last axis runs along vectors and tiles */
    int16_t group_size;   /* GPU */
    int16_t tile;         /* the width of a staged tile, or 0 */
    int16_t abreast;      /* CPU: rows of level 0 that go through level 1 by turns, or 0 */
    ar_ref box_x, box_y;  /* CPU: how much of the last two axes of level 0 one task takes */
    ar_ref band; /* GPU: if a parameter, the distance between a thread's vectors in level 0 */
    ar_ref root_groups; /* GPU: groups that level 0 needs */
    ar_ref splits;      /* groups or tasks that share level 1 */
    ar_ref chunk;       /* CPU: points of level 1 in one task */
    ar_ref pass;        /* GPU without coherent groups: 0 for the partial sums, 1 to finish */
    ar_ref backwards;   /* 1 to take groups or tasks in reverse order */
    uint8_t split; /* level 1 leaves partial results; they and the counters are the last buffers */
    uint8_t multipass;  /* level 1 has several loops, and values carried between them */
    uint8_t wide;       /* parameters and positions are 64 bits, not 32 */
    uint8_t paired;     /* GPU: tiles (i, j) and (j, i) run side by side */
    uint8_t streaming;  /* CPU: stores may bypass the caches */
    uint8_t checked;    /* it checks its accesses, and takes the watch as one more buffer */
    int32_t text_bytes; /* of the users' functions that it calls, with a null; or 0 */
    _Alignas(8) ar_instr instrs[]; /* then the accesses, and that text */
} ar_kernel;

/* A kernel's arguments are `scalar_count` values of 8 bytes, then its index parameters. */

static inline const ar_access *ar_kernel_accesses(const ar_kernel *kernel)
{
    return (const ar_access *)(kernel->instrs + kernel->instr_count);
}

static inline size_t ar_kernel_bytes(const ar_kernel *kernel)
{
    return sizeof *kernel + (size_t)kernel->instr_count * sizeof(ar_instr) +
           (size_t)kernel->access_count * sizeof(ar_access) + (size_t)kernel->text_bytes;
}

static inline const char *ar_kernel_text(const ar_kernel *kernel)
{
    return (const char *)(ar_kernel_accesses(kernel) + kernel->access_count);
}

static inline int ar_last_axis(const ar_level *level)
{
    return level->first_axis + level->axis_count - 1;
}

static inline int ar_trip_points(const ar_level *level)
{
    return level->lanes * level->unroll * level->vector;
}

static inline int64_t ar_ref_value(ar_ref ref, const int64_t *params)
{
    return ref < 0 ? -1 - ref : params[ref];
}

static inline int ar_instr_level(const ar_kernel *kernel, const ar_instr *instr)
{
    return kernel->stage_level[instr->stage];
}

/* The type that a reduction accumulates in. */
static inline ar_dtype ar_reduce_type(const ar_kernel *kernel, const ar_instr *reduce)
{
    return kernel->instrs[reduce->arg[0]].type;
}

/* Whether an instruction shifts an INDEX right by a constant, so that neighbours agree on it. */
static inline bool ar_shifts_position(const ar_kernel *kernel, const ar_instr *instr)
{
    return instr->op == AR_OP_SHR && kernel->instrs[instr->arg[0]].op == AR_OP_INDEX &&
           kernel->instrs[instr->arg[1]].op == AR_OP_CONST;
}

/* The first reduction of a stage, which has the bounds if its loop is ragged. */
static inline const ar_instr *ar_first_reduce(const ar_kernel *kernel, int stage)
{
    const ar_instr *instr = kernel->instrs + kernel->stage_first[stage];
    while (instr->op != AR_OP_REDUCE)
        instr++;
    return instr;
}

/* On the CPU a staged tile lies in scratch memory, in rows this many elements apart. The padding
 * keeps them from sharing cache sets. */
static inline int ar_staged_pitch(const ar_kernel *kernel)
{
    return kernel->tile + 16;
}

/* The step that a CPU kernel uses, which for a staged access is into its tile. */
static inline ar_ref ar_cpu_step(const ar_kernel *kernel, const ar_access *access, int axis)
{
    if (access->staged < 0)
        return access->step[axis];
    if (axis == access->staged)
        return AR_LITERAL(ar_staged_pitch(kernel));
    return AR_LITERAL(axis == ar_last_axis(&kernel->levels[0]));
}

#endif
