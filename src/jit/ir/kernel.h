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
 * A two-way kernel reduces over level 0 as well. That level is dealt out to parts, which are groups
 * or tasks, and each part leaves a row of partial results for a later kernel to combine. A store in
 * level 1 that `accumulates` combines arg[0], times arg[1] if there is one, into its part's row.
 *
 * A kernel holds structure alone. Extents, strides and offsets are references to its parameters,
 * unless they are small literals, so one kernel serves many sizes. Its arguments are `scalar_count`
 * values of 8 bytes, and then those parameters.
 *
 * The IR says what is computed. How the loops are laid on a device is its schedule, of the type in
 * gpu_schedule.h or cpu_schedule.h. The two are one block of memory with no pointer in it, which
 * is the key of the kernel cache, so every byte of it must be set. */
#ifndef AR_JIT_IR_KERNEL_H
#define AR_JIT_IR_KERNEL_H

#include "base/text.h"
#include "jit/ir/ops.h"

#define AR_MAX_LEVELS 3
#define AR_MAX_AXES (AR_MAX_RANK + 2)
#define AR_MAX_STAGES 16
#define AR_MAX_INSTRS 1024
#define AR_MAX_ACCESSES 256
#define AR_MAX_REDUCES 16
/* More than any device's arguments hold. */
#define AR_MAX_PARAMS 1024
/* A split GPU kernel has a counter for each group of level 0. */
#define AR_MAX_COUNTERS 65536
/* A partial result of a split reduction has room for a value and a position. */
#define AR_PARTIAL_BYTES 16

/* The number of a parameter if >= 0; else the literal -1 - ref. */
typedef int16_t ar_ref;
#define AR_LITERAL(value) ((ar_ref)(-1 - (value)))

/* Values are numbered by their instruction and have a compute type: a bool is an i32, 0 or 1, and a
 * complex number is two values.
 *
 *   LOAD    part `part` of element `access` + arg[0], or 0 without touching memory if arg[1] is 0
 *   STORE   arg[0], with arg[1] as its imaginary part, to element `access` + arg[2], which is the
 *           same everywhere
 *   INDEX   the position that `access` describes
 *   SCALAR  argument number `bits`
 *   PHILOX  word `part` of the block whose number has the words arg[0] and arg[1], in the stream
 *           arg[2] of the seed arg[3]; those two are the same everywhere
 *   VARIATE  the ar_variate `part`, of the key arg[0] and the parameters that follow it
 *   FUNCTION  part `part` of the user's function number `bits`, of the values that follow arg[0],
 *           or 0 without calling it if arg[0] is 0
 *   REDUCE  combines arg[0] over its loop, and has its value once the loop has closed. For ADD,
 *           arg[1] is a second factor; for ARGMIN and ARGMAX, the position to give. arg[2] and
 *           arg[3] are the bounds of a ragged loop. `bits` numbers the reductions.
 *           A compound one (compounds.h) is a REDUCE for each field `part`, one after another.
 *           arg[1] is the second part of its term or, if that has one part, whether it counts. */
typedef struct {
    uint64_t bits;
    int16_t arg[4]; /* -1 where there is none */
    int16_t access;
    uint8_t op, type, combine, part;
    uint8_t stage;
    uint8_t levels;      /* bit t: it varies with the loop of level t */
    uint8_t carried;     /* in a multipass kernel, a later pass over the row uses it */
    uint8_t accumulates; /* a STORE of a two-way kernel */
    uint8_t unused[6];
} ar_instr;

/* An affine position: offset + the sum of step[axis] * coordinate[axis], in elements. */
typedef struct {
    int16_t buffer; /* -1 for an INDEX */
    int16_t dtype;  /* as it is stored */
    ar_ref offset;
    ar_ref step[AR_MAX_AXES];
} ar_access;

/* A loop level: a run of axes, the last fastest. A point is one choice of their coordinates. */
typedef struct {
    int16_t first_axis, axis_count; /* at least one axis */
    ar_ref size;                    /* points in all; for a ragged loop, those of a typical one */
    int16_t ragged;                 /* not 0 if its one axis runs between loaded bounds */
} ar_level;

typedef struct ar_kernel {
    int16_t instr_count, access_count, reduce_count;
    int16_t level_count, axis_count, stage_count;
    int16_t stage_level[AR_MAX_STAGES];
    int16_t stage_first[AR_MAX_STAGES + 1]; /* where each stage's instructions begin */
    ar_level levels[AR_MAX_LEVELS];
    ar_ref extent[AR_MAX_AXES];
    bool multipass; /* level 1 has several loops, and values carried between them */
    bool two_way;   /* it has two levels of one axis each, and counts as multipass */

    /* What a launch passes to it. */
    int16_t buffer_count, scalar_count, param_count;
    bool wide;    /* parameters and positions are 64 bits, not 32 */
    bool split;   /* level 1 leaves partial results; they and the counters are the last buffers */
    bool checked; /* it checks its accesses, and takes the watch as one more buffer */

    int32_t text_bytes; /* of the users' functions that it calls, with a null; or 0 */
    int32_t schedule_bytes;
    _Alignas(8) ar_instr instrs[]; /* then the accesses, that text, and the schedule */
} ar_kernel;

static inline const ar_access *ar_kernel_accesses(const ar_kernel *kernel)
{
    return (const ar_access *)(kernel->instrs + kernel->instr_count);
}

static inline const char *ar_kernel_text(const ar_kernel *kernel)
{
    return (const char *)(ar_kernel_accesses(kernel) + kernel->access_count);
}

/* A schedule has no member wider than 16 bits, so it lies at the next even address. */
static inline const void *ar_kernel_schedule(const ar_kernel *kernel)
{
    return ar_kernel_text(kernel) + kernel->text_bytes + kernel->text_bytes % 2;
}

static inline size_t ar_kernel_bytes(const ar_kernel *kernel)
{
    const char *end = (const char *)ar_kernel_schedule(kernel) + kernel->schedule_bytes;
    return (size_t)(end - (const char *)kernel);
}

static inline int ar_last_axis(const ar_level *level)
{
    return level->first_axis + level->axis_count - 1;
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

/* The bits that a reduction's value starts from. */
static inline uint64_t ar_reduce_start(const ar_kernel *kernel, const ar_instr *reduce)
{
    return reduce->part ? 0 : ar_reduce_identity(reduce->combine, ar_reduce_type(kernel, reduce));
}

/* The value that says whether a term of a compound reduction counts, or -1 if all do. */
static inline int ar_presence_of(const ar_instr *reduce)
{
    return ar_compound_parts(reduce->combine) == 1 ? reduce->arg[1] : -1;
}

/* The most fields of a compound reduction in the kernel, or 0 if it has none. */
int ar_most_fields(const ar_kernel *kernel);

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

/* The type of an instruction's operands: a select's are its alternatives. */
static inline ar_dtype ar_operand_type(const ar_kernel *kernel, const ar_instr *instr)
{
    return kernel->instrs[instr->arg[instr->op == AR_OP_SELECT]].type;
}

/* The stage after the loop that opens at `stage`. */
static inline int ar_loop_end(const ar_kernel *kernel, int stage)
{
    int end = stage;
    while (end < kernel->stage_count && kernel->stage_level[end] >= kernel->stage_level[stage])
        end++;
    return end;
}

/* Lists the reductions of the loop that opens at `stage`, and gives their number. */
int ar_loop_reductions(const ar_kernel *kernel, int stage, int found[AR_MAX_REDUCES]);

/* The first PHILOX instruction of a stage that has the same block as `value`. It computes it. */
int ar_block_owner(const ar_kernel *kernel, int value);

/* What a kernel does, for people: the first few of its different operations. */
ar_label ar_name_kernel(const ar_kernel *kernel);

#endif
