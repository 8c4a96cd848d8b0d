#include "ops/build.h"

ar_rng ar_rng_seed(uint64_t seed)
{
    return (ar_rng){seed, 0};
}

static ar_node *word(ar_call *call, ar_device *device, uint64_t bits)
{
    return ar_fill_int(call, device, (int64_t)bits, AR_I64, 0, NULL);
}

static ar_node *uniform(ar_call *call, const ar_rng *rng, ar_dtype dtype, const ar_shape *shape)
{
    if (!rng)
        return ar_raise(call, AR_ERR_ARGUMENT, "the generator is null");
    if (!ar_check_dtype(call, dtype) || !ar_check_rank(call, shape))
        return NULL;
    if (!ar_dtype_is(dtype, AR_KINDS_INEXACT))
        return ar_raise(call, AR_ERR_TYPE, "makes float or complex numbers, not %s",
                        ar_dtypes[dtype].name);
    ar_device *device = ar_call_device(call);
    ar_node *inputs[3] = {word(call, device, rng->seed), word(call, device, rng->stream)};
    return ar_make_node(call, AR_OP_RANDOM, dtype, shape->rank, shape->dims, 0, device, inputs);
}

ar_array ar_uniform(ar_rng *rng, ar_dtype dtype, ar_shape shape)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = uniform(&call, rng, dtype, &shape);
    if (node)
        rng->stream++;
    return ar_finish(&call, node);
}
