/* The range of an integer expression, by arithmetic on intervals. */
#include "base/util.h"
#include "ops/core/bounds.h"

/* Nodes that one walk looks at, which also bounds the recursion. */
#define LONGEST_WALK 48
/* A stored array is worth measuring in place of an expression if it is at most this much larger, or
 * small. */
#define MEASURED_RATIO 16
#define SMALL_ARRAY 65536

typedef struct {
    int left;
    ar_node **unknown;
    int64_t largest_unknown;
} walk;

static const ar_range unbounded = {INT64_MIN, INT64_MAX};

static ar_range range_of(walk *w, ar_node *node);

bool ar_is_constant(const ar_node *node)
{
    return !node->buffer || !node->buffer->may_change;
}

static bool is_bounded(ar_range range)
{
    return range.least > INT64_MIN && range.most < INT64_MAX;
}

static ar_range range_of_type(ar_dtype dtype)
{
    if (dtype == AR_BOOL)
        return (ar_range){0, 1};
    return (ar_range){ar_dtype_lowest(dtype),
                      dtype == AR_U64 ? INT64_MAX : (int64_t)ar_dtype_highest(dtype)};
}

static ar_range exactly(int64_t value)
{
    return (ar_range){value, value};
}

static ar_range either(ar_range a, ar_range b)
{
    return (ar_range){ar_min64(a.least, b.least), ar_max64(a.most, b.most)};
}

/* Of an op that has its extremes at the corners. */
static ar_range over_corners(ar_op op, ar_range a, ar_range b)
{
    ar_range all = {INT64_MAX, INT64_MIN};
    if (!is_bounded(a) || !is_bounded(b))
        return unbounded;
    for (int corner = 0; corner < 4; corner++) {
        int64_t x = corner & 1 ? a.most : a.least, y = corner & 2 ? b.most : b.least, value = 0;
        if (op == AR_OP_FLOOR_DIV)
            value = x / y - (x % y < 0);
        else if (op == AR_OP_ADD   ? __builtin_add_overflow(x, y, &value)
                 : op == AR_OP_SUB ? __builtin_sub_overflow(x, y, &value)
                                   : __builtin_mul_overflow(x, y, &value))
            return unbounded;
        all = either(all, exactly(value));
    }
    return is_bounded(all) ? all : unbounded;
}

static ar_range of_binary(ar_op op, ar_range a, ar_range b)
{
    switch (op) {
    case AR_OP_MIN:
        return (ar_range){ar_min64(a.least, b.least), ar_min64(a.most, b.most)};
    case AR_OP_MAX:
        return (ar_range){ar_max64(a.least, b.least), ar_max64(a.most, b.most)};
    case AR_OP_REM:
        return b.least >= 0 && is_bounded(b) ? (ar_range){0, ar_max64(b.most - 1, 0)} : unbounded;
    case AR_OP_AND:
        if (a.least < 0 && b.least < 0)
            return unbounded;
        return (ar_range){
            0, ar_min64(a.least < 0 ? INT64_MAX : a.most, b.least < 0 ? INT64_MAX : b.most)};
    case AR_OP_FLOOR_DIV:
        return b.least > 0 ? over_corners(op, a, b) : unbounded;
    case AR_OP_UPDATE_SLICE:
    case AR_OP_SELECT:
        return either(a, b);
    default:
        return over_corners(op, a, b);
    }
}

static ar_range of_reduction(walk *w, ar_node *node)
{
    ar_op combine = ar_attributes(node)->reduce.combine;
    if (ar_op_is_arg(combine))
        return (ar_range){0, node->input[0]->size / node->size - 1};
    return combine == AR_OP_MIN || combine == AR_OP_MAX ? range_of(w, node->input[0]) : unbounded;
}

static ar_range of_cast(walk *w, ar_node *from)
{
    ar_range range = ar_dtype_is(from->dtype, AR_KINDS_INTEGER) ? range_of(w, from)
                     : from->dtype == AR_BOOL                   ? range_of_type(AR_BOOL)
                                                                : unbounded;
    return is_bounded(range) ? range : unbounded;
}

static ar_range of_stored(walk *w, ar_node *node)
{
    if (!w->unknown || (*w->unknown && *w->unknown != node) || node->size > w->largest_unknown)
        return unbounded;
    *w->unknown = node;
    return (ar_range){0, 0};
}

/* As if the type had no limits. */
static ar_range of_op(walk *w, ar_node *node)
{
    const ar_op_attributes *attributes = ar_attributes(node);
    ar_node *const *operands = node->input + (node->op == AR_OP_SELECT);
    switch (node->op) {
    case AR_OP_LEAF:
    case AR_OP_RESULT:
        return of_stored(w, node);
    case AR_OP_SCALAR:
        return exactly((int64_t)attributes->scalar.bits[0]);
    case AR_OP_INDEX:
        return over_corners(AR_OP_ADD, exactly(attributes->index.first),
                            (ar_range){0, node->size - 1});
    case AR_OP_VIEW:
    case AR_OP_DYNAMIC_SLICE:
    case AR_OP_GATHER:
        return range_of(w, operands[0]);
    case AR_OP_CAST:
        return of_cast(w, operands[0]);
    case AR_OP_REDUCE:
        return of_reduction(w, node);
    case AR_OP_NEG:
        return over_corners(AR_OP_SUB, (ar_range){0, 0}, range_of(w, operands[0]));
    case AR_OP_ADD:
    case AR_OP_SUB:
    case AR_OP_MUL:
    case AR_OP_FLOOR_DIV:
    case AR_OP_REM:
    case AR_OP_AND:
    case AR_OP_MIN:
    case AR_OP_MAX:
    case AR_OP_UPDATE_SLICE:
    case AR_OP_SELECT: {
        /* The second is often the scalar that decides, so it must not find the walk used up. */
        ar_range second = range_of(w, operands[1]);
        return of_binary(node->op, range_of(w, operands[0]), second);
    }
    default:
        return unbounded;
    }
}

static ar_range range_of(walk *w, ar_node *node)
{
    ar_range limits = range_of_type(node->dtype);
    if (!ar_is_constant(node))
        return limits;
    if (node->ranged)
        return node->range;
    if (node->op != AR_OP_SCALAR && w->left-- <= 0)
        return limits;
    ar_range range = of_op(w, node);
    return range.least >= limits.least && range.most <= limits.most ? range : limits;
}

ar_range ar_infer_range(ar_node *node, ar_node **unknown)
{
    walk w = {LONGEST_WALK, unknown, ar_max64(SMALL_ARRAY, MEASURED_RATIO * node->size)};
    if (unknown)
        *unknown = NULL;
    return range_of(&w, node);
}
