/* A draft is a kernel under construction: instructions over axes, with no loops yet. Each
 * instruction knows which axes it varies with, and its loop follows from that, so a later reduction
 * can move axes to an inner level without touching what is already there.
 *
 * Building never fails on the spot. Trouble is noted in `state`, the functions return value 0, and
 * the caller rolls back. */
#ifndef AR_JIT_LOWER_DRAFT_H
#define AR_JIT_LOWER_DRAFT_H

#include "jit/fuse/planner.h"
#include "jit/ir/overlap.h"

#define AR_NO_VALUE (-1)

/* Where a node is read: a row-major position among its elements. */
typedef struct {
    int64_t offset;
    int64_t step[AR_MAX_AXES];
    int32_t dynamic; /* a value to add, or AR_NO_VALUE */
    int32_t guard;   /* where the position is valid, or -1 for everywhere */
} ar_position;

/* A condition, and a box of coordinates outside which it is false. */
typedef struct {
    int value;
    int64_t low[AR_MAX_AXES], high[AR_MAX_AXES];
} ar_guard;

/* The instructions that give a node's value. `im` is AR_NO_VALUE unless it is complex. */
typedef struct {
    int re, im;
} ar_value;

typedef struct {
    ar_instr instr;
    uint64_t axes; /* that its value varies with */
    uint64_t over; /* that it runs over: the same, but for a REDUCE or a STORE */
} ar_draft_instr;

typedef struct {
    int node; /* -1 for an INDEX */
    int position;
    bool store;
    int made_for; /* the anchor in pieces that first needed it, or -1 */
} ar_draft_access;

/* A node that has been lowered at a position, so that it is not lowered there again. */
typedef struct {
    int node, position;
    ar_value value;
} ar_memo;

/* All that a rollback restores. */
typedef struct {
    int instr_count, access_count, position_count, guard_count, memo_count, scalar_count;
    int reduce_count;
    int64_t parts, partial_bytes; /* of a two-way kernel, and what each accumulates; or 0 */
    int level_count;
    uint64_t level_axes[AR_MAX_LEVELS];
    enum { AR_DRAFT_OK, AR_DRAFT_UNFIT, AR_DRAFT_NO_MEMORY } state;
} ar_draft_mark;

struct ar_draft {
    ar_planner *planner;
    int number; /* among the planner's drafts */
    int opaque; /* -1, or the OPAQUE node that it stands for; then the rest is unused */
    int axis_count;
    int64_t extent[AR_MAX_AXES];
    int pointers;        /* the node that bounds the last axis if that is ragged, else -1 */
    int64_t typical_run; /* of a ragged axis */
    size_t early_bytes;  /* of the temporaries that it took in after later drafts had begun */
    ar_draft_mark now;
    ar_draft_instr *instrs;
    ar_draft_access *accesses;
    ar_position *positions;
    ar_guard *guards;
    ar_memo *memos;
    ar_scalar_use *scalars;
    int instr_capacity, access_capacity, position_capacity, guard_capacity, memo_capacity,
        scalar_capacity;
};

static inline ar_value ar_real_value(int value)
{
    return (ar_value){value, AR_NO_VALUE};
}

static inline int64_t ar_node_size(const ar_draft *draft, int node)
{
    return draft->planner->facts[node].size;
}

/* draft.c */
/* Null if memory ran out. */
ar_draft *ar_draft_new(ar_planner *planner);
void ar_draft_free(ar_draft *draft);
/* Notes a failed allocation, and passes on whether there is room. */
bool ar_draft_room(ar_draft *draft, bool reserved);
/* Notes that what is being lowered cannot join this kernel. Gives value 0. */
int ar_draft_unfit(ar_draft *draft);
ar_dtype ar_value_type(const ar_draft *draft, int value);
/* The builders append an instruction, or find an equal one, and give its number. */
int ar_build_instr(ar_draft *draft, ar_instr instr, uint64_t axes);
int ar_build_const(ar_draft *draft, ar_dtype type, uint64_t bits);
int ar_build_number(ar_draft *draft, ar_dtype type, double number);
int ar_build_scalar(ar_draft *draft, int node, int part);
int ar_build_unary(ar_draft *draft, ar_op op, int a);
int ar_build_binary(ar_draft *draft, ar_op op, int a, int b);
int ar_build_select(ar_draft *draft, int condition, int a, int b);
int ar_build_cast(ar_draft *draft, ar_dtype type, int a);
int ar_build_philox(ar_draft *draft, const int block[2], int stream, int seed, int word);
int ar_build_variate(ar_draft *draft, ar_variate variate, ar_dtype type, const int operands[4]);
/* The position itself as a value of an integer type, its dynamic part included. */
int ar_build_position(ar_draft *draft, ar_dtype type, const ar_position *position);
/* The value of a real element, or of a real part, from what a LOAD gave. */
int ar_decode_loaded(ar_draft *draft, ar_dtype dtype, int loaded);
ar_value ar_build_load(ar_draft *draft, int node, int position);
void ar_build_store(ar_draft *draft, int node, int position, ar_value value);
/* A compound one gives its first field, and the others are the values after that. */
int ar_build_reduce(ar_draft *draft, ar_op combine, const int arguments[4], int level);
/* The bounds are those of a ragged loop, or AR_NO_VALUE. */
int ar_build_sum(ar_draft *draft, int value, const int bounds[2], int level);
/* One part of a FUNCTION node. The first value says whether to call it. */
int ar_build_function(ar_draft *draft, int node, int part, const int *values, int count);

/* limits.c. Whether the kernel keeps within its own limits and the device's. */
bool ar_draft_within_limits(const ar_draft *draft);

/* stages.c */
/* The innermost level that has one of the axes, or -1. */
int ar_level_of_axes(const ar_draft *draft, uint64_t axes);
int64_t ar_points_of(const ar_draft *draft, uint64_t axes);
/* Puts each instruction in the first stage that can hold it and fills in `stage_level`. Gives the
 * number of stages, or 0 if some value is needed before its loop has ended. */
int ar_assign_stages(ar_draft *draft, int16_t stage_level[AR_MAX_STAGES]);

/* position.c. Positions are numbered, and equal ones have one number. */
int ar_position_number(ar_draft *draft, const ar_position *position);
ar_position ar_fixed_position(int64_t offset);
/* The axes along which a position has a step. */
uint64_t ar_moving_axes(const ar_draft *draft, int position);
/* Row-major over the given axes. */
ar_position ar_dense_position(const ar_draft *draft, uint64_t axes);
/* Where a strided view of shape `dims` reads its input, which has `input_size` elements. */
int ar_view_position(ar_draft *draft, int position, int rank, const int64_t *dims,
                     const int64_t *strides, int64_t offset, int64_t input_size);
/* Where the update of an UPDATE_SLICE is read, under a new guard. `*inside` is the condition
 * of being in its box, or AR_NO_VALUE if that always holds. Gives -1 if it never does. */
int ar_update_position(ar_draft *draft, int position, int node, int *inside);
/* `position`, moved on by `row` times `row_size`. */
int ar_gather_position(ar_draft *draft, int position, int row, int64_t row_size,
                       int64_t input_size);
/* Where a piece goes in its anchor, for the element of its update at `position`. */
int ar_piece_position(ar_draft *draft, int position, int anchor, int piece);

/* lower.c */
/* A node's value at a position. An anchor of an earlier kernel is loaded. */
ar_value ar_lower_node(ar_draft *draft, int node, int position);
/* The same from the node's inputs, even if it is an anchor. */
ar_value ar_compute_node(ar_draft *draft, int n, int position);
/* Has later reads of a node at that position take this value. */
void ar_remember(ar_draft *draft, int node, int position, ar_value value);
/* An elementwise node, of the values of its inputs. */
ar_value ar_expand_node(ar_draft *draft, int n, const ar_value operands[3]);

/* anchors.c */
/* Appends the computation of an anchor, and its store. It goes over the axes `domain`, and for a
 * reduction those of `level` are the reduced ones. */
void ar_lower_anchor(ar_draft *draft, int node, uint64_t domain, int level);

/* joins.c */
/* If a node is an UPDATE_SLICE whose box makes up the array together with that of its inlined base,
 * gives that base; else -1. */
int ar_first_of_join(const ar_planner *planner, int node);
/* Lowers a tree of joins over one array as a single load. False if it is not to be done so. */
bool ar_load_through_joins(ar_draft *draft, int node, int position, ar_value *value);

/* overwrite.c */
/* How the draft's loads of `array` would lie to the stores of an anchor in pieces, were the two in
 * one buffer. It is AR_OVERLAP_EXACT only where every target can run that in place. */
ar_overlap ar_find_overlap(const ar_draft *draft, int anchor, int array);
/* Whether each anchor in pieces can still overwrite its base. */
bool ar_can_overwrite_bases(const ar_draft *draft);
/* partials.c */
/* Makes the kernel a two-way one that accumulates the terms of a PARTIALS node. */
void ar_lower_partials(ar_draft *draft, int node, int terms);
/* Whether a draft of two levels is two-way, or is likely to become so, and must not get a third.
 * `node` is the anchor that is being placed. */
bool ar_keeps_two_levels(const ar_draft *draft, int node);

/* statistics.c. A REDUCE node whose op is a statistic, given the values of its inputs. */
ar_value ar_lower_statistic(ar_draft *draft, int node, ar_value term, int second, int level);

/* expand.c: graph ops that take several instructions. */
ar_value ar_expand_op(ar_draft *draft, ar_op op, ar_dtype dtype, const ar_value *operands);
/* Any elementwise op. `from` is the first operand's type, and `halves` the attribute of a POWER. */
ar_value ar_expand_elementwise(ar_draft *draft, ar_op op, ar_dtype from, ar_dtype to,
                               const ar_value *operands, int halves);

/* expand_power.c. A POWER, whose exponent is half of `halves`. */
ar_value ar_expand_power(ar_draft *draft, ar_dtype dtype, ar_value a, int halves);

/* expand_cast.c */
ar_value ar_expand_cast(ar_draft *draft, ar_dtype from, ar_dtype to, ar_value a);
ar_value ar_expand_bitcast(ar_draft *draft, ar_dtype from, ar_dtype to, ar_value a);
/* Wraps or rounds a value of `dtype`'s compute type to one that `dtype` holds. */
int ar_narrow(ar_draft *draft, ar_dtype dtype, int value);
/* Between an f32 and the bits of an f16 or bf16, in an i32. */
int ar_encode_half(ar_draft *draft, ar_dtype dtype, int value);
int ar_decode_half(ar_draft *draft, ar_dtype dtype, int bits);

/* random.c. The element of a RANDOM node at a position, given the values of its inputs. */
ar_value ar_lower_random(ar_draft *draft, int node, int position, const int inputs[3]);

#endif
