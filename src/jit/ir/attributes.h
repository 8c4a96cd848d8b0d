/* What each kind of node holds besides its type, shape and inputs. The live graph and the flat one
 * both keep a node's attributes right after its extents.
 *
 * Their bytes are part of the plan cache's key, so no struct here has implicit padding. */
#ifndef AR_JIT_IR_ATTRIBUTES_H
#define AR_JIT_IR_ATTRIBUTES_H

#include "jit/ir/ops.h"

/* The most operands, and the most outputs, of one node. */
#define AR_MAX_OPERANDS 250

/* Only the live graph has these: a scalar's value reaches a kernel as an argument. */
typedef struct {
    uint64_t bits[2]; /* of the real and the imaginary part, in their compute type */
} ar_scalar_attributes;

typedef struct {
    int64_t first; /* the value of the first element */
} ar_index_attributes;

typedef struct {
    int64_t halves; /* twice the exponent */
} ar_power_attributes;

typedef struct {
    ar_draw draw;
    int32_t unused;
} ar_random_attributes;

typedef struct {
    ar_variate variate;
    int32_t unused;
} ar_variate_attributes;

typedef struct {
    uint64_t axes; /* bit d: axis d of the input is reduced */
    ar_op combine;
    int32_t skips_nan; /* not 0 if a VARIANCE or STD leaves out NaN */
} ar_reduce_attributes;

/* Element (i, j, ...) is the input's at row-major position offset + i * strides[0] + ... */
typedef struct {
    int64_t offset;
    int64_t strides[AR_MAX_RANK]; /* one for each axis; 0 along an axis of extent 1 */
} ar_view_attributes;

typedef struct {
    int64_t corner[AR_MAX_RANK]; /* one for each axis: where the update's first element goes */
} ar_update_slice_attributes;

/* Only a rewritten graph has these. Like a RESULT, such a node is always stored. */
typedef struct {
    int64_t overlap;              /* an ar_overlap: of what the update reads of the base */
    int64_t strides[AR_MAX_RANK]; /* in the base, for each axis of the update */
} ar_dynamic_update_attributes;

typedef struct {
    int64_t typical_run; /* the length of run that the kernel is scheduled for */
} ar_segment_attributes;

/* Only a rewritten graph has these. The terms are a matrix, and the schedule decides which of them
 * each part takes. */
typedef struct {
    ar_op combine;
    int32_t axis; /* the one that is reduced */
} ar_partials_attributes;

typedef struct {
    uint64_t number; /* tells the function from all others */
    char text[];
} ar_function_attributes;

typedef struct {
    int64_t bytes;
    int64_t updates; /* the input whose elements it starts with, counted from 1; or 0 */
} ar_opaque_output;

/* See template.h. The node's operands are the inputs that are not empty, and then the scalars. */
typedef struct {
    const struct ar_template *how;
    double work; /* in the units of an op's cost, without copying what it updates */
    int32_t input_count, scalar_count, output_count, problem_bytes;
    uint64_t empty_inputs[(AR_MAX_OPERANDS + 63) / 64]; /* a bit for each input */
    ar_opaque_output outputs[];                         /* the template's problem follows them */
} ar_opaque_attributes;

typedef struct {
    int64_t output; /* which of its OPAQUE node's */
} ar_result_attributes;

/* A node has room for its own member alone, and for only as many strides or coordinates as it has
 * axes. So copy members, never the union. */
typedef union {
    ar_scalar_attributes scalar;
    ar_index_attributes index;
    ar_power_attributes power;
    ar_random_attributes random;
    ar_variate_attributes variate;
    ar_reduce_attributes reduce;
    ar_view_attributes view; /* also of a DYNAMIC_SLICE */
    ar_update_slice_attributes update_slice;
    ar_dynamic_update_attributes dynamic_update;
    ar_segment_attributes segment;
    ar_partials_attributes partials;
    ar_function_attributes function;
    ar_opaque_attributes opaque;
    ar_result_attributes result;
} ar_op_attributes;

static inline size_t ar_view_bytes(int rank)
{
    return offsetof(ar_view_attributes, strides) + (size_t)rank * sizeof(int64_t);
}

static inline size_t ar_update_slice_bytes(int rank)
{
    return (size_t)rank * sizeof(int64_t);
}

static inline size_t ar_dynamic_update_bytes(int update_rank)
{
    return offsetof(ar_dynamic_update_attributes, strides) + (size_t)update_rank * sizeof(int64_t);
}

static inline size_t ar_opaque_bytes(int output_count, size_t problem_bytes)
{
    return sizeof(ar_opaque_attributes) + (size_t)output_count * sizeof(ar_opaque_output) +
           problem_bytes;
}

/* Strides along axes of extent 1 become 0, so that equal views have equal bytes. */
static inline void ar_set_view(ar_view_attributes *view, int rank, const int64_t *dims,
                               const int64_t *strides, int64_t offset)
{
    view->offset = offset;
    for (int axis = 0; axis < rank; axis++)
        view->strides[axis] = dims[axis] == 1 ? 0 : strides[axis];
}

static inline bool ar_input_is_empty(const ar_opaque_attributes *opaque, int input)
{
    return opaque->empty_inputs[input / 64] >> input % 64 & 1;
}

/* The place among the node's operands of an input that is not empty. */
static inline int ar_operand_of_input(const ar_opaque_attributes *opaque, int input)
{
    int place = 0;
    for (int i = 0; i < input; i++)
        place += !ar_input_is_empty(opaque, i);
    return place;
}

static inline const void *ar_opaque_problem(const ar_opaque_attributes *opaque)
{
    return opaque->outputs + opaque->output_count;
}

#endif
