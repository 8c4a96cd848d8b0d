/* Draws. jit/lower/random.c says what each makes of its stream. */
#include "ops/core/whole.h"
#include "ops/random/drawing.h"
#include "unified/graph/range.h"

#include <float.h>
#include <string.h>

ar_rng ar_rng_seed(uint64_t seed)
{
    return (ar_rng){seed, 0};
}

ar_node *ar_draw_on(ar_call *call, ar_device *device, const ar_rng *rng, ar_draw what,
                    ar_dtype dtype, const ar_shape *shape, ar_node *argument)
{
    ar_node *seed = ar_fill_whole(call, device, rng->seed, AR_U64);
    ar_node *inputs[3] = {seed, ar_fill_whole(call, device, rng->stream, AR_U64), argument};
    ar_node *node = ar_make_node(call, AR_OP_RANDOM, dtype, shape->rank, shape->dims,
                                 sizeof(ar_random_attributes), device, inputs);
    if (node)
        ar_attributes(node)->random = (ar_random_attributes){.draw = what};
    return node;
}

static ar_node *draw(ar_call *call, const ar_rng *rng, ar_draw what, ar_dtype dtype,
                     const ar_shape *shape, ar_node *argument)
{
    return ar_draw_on(call, ar_call_device(call), rng, what, dtype, shape, argument);
}

bool ar_check_draw(ar_call *call, const ar_rng *rng, ar_dtype dtype, int kinds,
                   const ar_shape *shape)
{
    if (!rng)
        return ar_raise(call, AR_ERR_ARGUMENT, "the generator is null");
    if (!ar_check_dtype(call, dtype) || !ar_check_rank(call, shape))
        return false;
    return ar_dtype_is(dtype, kinds) ||
           ar_raise(call, AR_ERR_TYPE, "makes %s, not %s",
                    kinds == AR_KINDS_INTEGER ? "integers"
                    : kinds == AR_KIND_FLOAT  ? "floats"
                                              : "float or complex numbers",
                    ar_dtypes[dtype].name);
}

bool ar_check_fits(ar_call *call, const ar_node *node, int rank, const char *name,
                   const ar_shape *shape)
{
    bool fits = rank <= shape->rank;
    for (int axis = 0; fits && axis < rank; axis++)
        fits = node->dims[axis] == 1 || node->dims[axis] == shape->dims[shape->rank - rank + axis];
    return fits || ar_raise(call, AR_ERR_SHAPE, "`%s` of shape %s does not broadcast to %s", name,
                            AR_SHAPE_OF(node), ar_format_shape(shape->rank, shape->dims).text);
}

ar_array ar_finish_draw(ar_call *call, ar_rng *rng, ar_node *node)
{
    if (node)
        rng->stream++;
    return ar_finish(call, node);
}

ar_array ar_uniform(ar_rng *rng, ar_dtype dtype, ar_shape shape)
{
    ar_call call = ar_begin(__func__);
    if (!ar_check_draw(&call, rng, dtype, AR_KINDS_INEXACT, &shape))
        return ar_finish(&call, NULL);
    return ar_finish_draw(&call, rng, draw(&call, rng, AR_DRAW_UNIFORM, dtype, &shape, NULL));
}

static bool check_bounds(ar_call *call, const ar_node *low, const ar_node *high, ar_dtype real)
{
    if (!ar_check_kind(call, low, AR_KINDS_ORDERED) || !ar_check_kind(call, high, AR_KINDS_ORDERED))
        return false;
    if (low->op != AR_NODE_WEAK || high->op != AR_NODE_WEAK)
        return true;
    double most = real == AR_F64   ? DBL_MAX
                  : real == AR_F32 ? FLT_MAX
                  : real == AR_F16 ? 65504
                                   : 0x1.fep127;
    double sizes[] = {ar_weak_value(low), ar_weak_value(high),
                      ar_weak_value(high) - ar_weak_value(low)};
    for (int i = 0; i < 3; i++)
        if (!(__builtin_fabs(sizes[i]) <= most))
            return ar_raise(call, AR_ERR_ARGUMENT,
                            "the bounds %g and %g, and their distance, must be finite in %s",
                            sizes[0], sizes[1], ar_dtypes[real].name);
    return true;
}

/* What rounds to `high` becomes `low`, which rounding gives only half of its share. */
static ar_node *stretched(ar_call *call, ar_node *unit, ar_node *low, ar_node *high)
{
    if (call->error)
        return NULL;
    ar_node *start = ar_cast(call, low, unit->dtype);
    ar_node *width = ar_apply(call, AR_OP_SUB, ar_cast(call, high, unit->dtype), start);
    ar_node *point = ar_apply(call, AR_OP_ADD, ar_apply(call, AR_OP_MUL, unit, width), start);
    point = ar_cast(call, point, low->dtype);
    return ar_select(call, ar_apply(call, AR_OP_EQ, point, high), low, point);
}

static ar_node *bound_as(ar_call *call, ar_node *bound, ar_device *device, ar_dtype real,
                         const ar_shape *shape)
{
    if (bound->op == AR_NODE_WEAK)
        return ar_fill(call, device, bound, real, 0, NULL);
    return ar_broadcast(call, ar_cast(call, bound, real), shape->rank, shape->dims);
}

ar_array ar_uniform_between(ar_rng *rng, ar_array low, ar_array high, ar_dtype dtype,
                            ar_shape shape)
{
    ar_call call = ar_begin(__func__);
    ar_node *least = ar_operand(&call, low), *most = ar_operand(&call, high);
    if (call.error || !ar_check_draw(&call, rng, dtype, AR_KINDS_INEXACT, &shape) ||
        !check_bounds(&call, least, most, ar_dtypes[dtype].part))
        return ar_finish(&call, NULL);
    ar_device *device = least->device  ? least->device
                        : most->device ? most->device
                                       : ar_call_device(&call);
    ar_node *unit =
        ar_draw_on(&call, device, rng, AR_DRAW_UNIFORM, ar_dtype_widened(dtype), &shape, NULL);
    if (!unit)
        return ar_finish(&call, NULL);
    least = bound_as(&call, least, device, ar_dtypes[dtype].part, &shape);
    most = bound_as(&call, most, device, ar_dtypes[dtype].part, &shape);
    ar_node *node = stretched(&call, ar_apply(&call, AR_OP_REAL, unit, NULL), least, most);
    if (ar_dtype_is(dtype, AR_KIND_COMPLEX))
        node = ar_apply(&call, AR_OP_COMPLEX, node,
                        stretched(&call, ar_apply(&call, AR_OP_IMAG, unit, NULL), least, most));
    return ar_finish_draw(&call, rng, node);
}

ar_array ar_normal(ar_rng *rng, ar_dtype dtype, ar_shape shape)
{
    ar_call call = ar_begin(__func__);
    if (!ar_check_draw(&call, rng, dtype, AR_KINDS_INEXACT, &shape))
        return ar_finish(&call, NULL);
    ar_node *node = draw(&call, rng, AR_DRAW_NORMAL, ar_dtype_widened(dtype), &shape, NULL);
    return ar_finish_draw(&call, rng, ar_cast(&call, node, dtype));
}

static ar_dtype word_for(ar_dtype dtype)
{
    return ar_dtypes[dtype].size == 8 ? AR_U64 : AR_U32;
}

ar_array ar_random_bits(ar_rng *rng, ar_dtype dtype, ar_shape shape)
{
    ar_call call = ar_begin(__func__);
    if (!ar_check_draw(&call, rng, dtype, AR_KINDS_INTEGER, &shape))
        return ar_finish(&call, NULL);
    ar_node *node = draw(&call, rng, AR_DRAW_BITS, word_for(dtype), &shape, NULL);
    return ar_finish_draw(&call, rng, ar_cast(&call, node, dtype));
}

ar_array ar_philox(ar_rng rng, uint64_t first, int64_t count)
{
    ar_call call = ar_begin(__func__);
    ar_node *block = ar_fill_whole(&call, ar_call_device(&call), first, AR_U64);
    return ar_finish(&call,
                     draw(&call, &rng, AR_DRAW_BITS, AR_U32, &(ar_shape){2, {count, 4}}, block));
}

static ar_node *integers(ar_call *call, const ar_rng *rng, ar_whole least, ar_whole most,
                         ar_dtype dtype, const ar_shape *shape)
{
    if (most < least)
        return ar_raise(call, AR_ERR_ARGUMENT, "no integer lies between the bounds");
    ar_device *device = ar_call_device(call);
    ar_node *offset = ar_fill_whole(call, device, least, dtype);
    if (!ar_fill_whole(call, device, most, dtype))
        return NULL;
    ar_whole count = most - least + 1;
    ar_dtype word = count > UINT32_MAX ? AR_U64 : AR_U32;
    ar_node *node = count > UINT64_MAX ? draw(call, rng, AR_DRAW_BITS, word, shape, NULL)
                                       : draw(call, rng, AR_DRAW_BELOW, word, shape,
                                              ar_fill_whole(call, device, count, word));
    node = ar_apply(call, AR_OP_ADD, ar_cast(call, node, dtype), offset);
    return most <= INT64_MAX ? ar_vouch_range(node, (int64_t)least, (int64_t)most) : node;
}

/* A bound modulo 2^64, in which the distance between any two is right. */
static ar_node *wrapped_bound(ar_call *call, ar_device *device, ar_node *bound, const char *name,
                              const ar_shape *shape)
{
    if (!ar_dtype_is(bound->dtype, AR_KINDS_INTEGER))
        return ar_raise(call, AR_ERR_TYPE, "`%s` cannot be of %s", name, AR_TYPE_OF(bound));
    if (bound->op == AR_NODE_WEAK)
        return ar_fill_whole(call, device, ar_attributes(bound)->scalar.bits[0], AR_U64);
    return ar_check_fits(call, bound, bound->rank, name, shape) ? ar_cast(call, bound, AR_U64)
                                                                : NULL;
}

static ar_node *integers_between_arrays(ar_call *call, const ar_rng *rng, ar_node *low,
                                        ar_node *high, bool endpoint, ar_dtype dtype,
                                        const ar_shape *shape)
{
    ar_device *device = low->device ? low->device : high->device;
    low = wrapped_bound(call, device, low, "low", shape);
    high = wrapped_bound(call, device, high, "high", shape);
    ar_node *count = ar_apply(call, AR_OP_SUB, high, low);
    if (endpoint)
        count = ar_apply(call, AR_OP_ADD, count, ar_weak_int(call, 1));
    ar_node *node = ar_draw_on(call, device, rng, AR_DRAW_BELOW, AR_U64, shape, count);
    /* A count of all 2^64 integers has wrapped to 0. */
    if (endpoint && ar_dtypes[dtype].size == 8)
        node = ar_select(call, count, node,
                         ar_draw_on(call, device, rng, AR_DRAW_BITS, AR_U64, shape, NULL));
    return ar_cast(call, ar_apply(call, AR_OP_ADD, node, low), dtype);
}

ar_array ar_integers(ar_rng *rng, ar_array low, ar_array high, ar_dtype dtype, ar_shape shape,
                     bool endpoint)
{
    ar_call call = ar_begin(__func__);
    ar_node *first = ar_operand(&call, low), *last = ar_operand(&call, high);
    if (call.error || !ar_check_draw(&call, rng, dtype, AR_KINDS_INTEGER, &shape))
        return ar_finish(&call, NULL);
    if (first->op != AR_NODE_WEAK || last->op != AR_NODE_WEAK)
        return ar_finish_draw(
            &call, rng, integers_between_arrays(&call, rng, first, last, endpoint, dtype, &shape));
    ar_whole least = ar_whole_argument(&call, low, "low");
    ar_whole most = ar_whole_argument(&call, high, "high") - !endpoint;
    return ar_finish_draw(&call, rng, integers(&call, rng, least, most, dtype, &shape));
}
