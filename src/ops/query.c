/* What an array is. */
#include "ops/build.h"

typedef struct {
    ar_dtype dtype;
    ar_shape shape;
    int64_t size;
    const ar_device *device;
} description;

static description describe(const char *function, ar_array a)
{
    description about = {AR_NO_DTYPE, {.rank = -1}, -1, NULL};
    ar_call call = ar_begin(function);
    const ar_node *node = ar_lookup(&call, a);
    if (node)
        about = (description){node->dtype, ar_make_shape(node->rank, node->words), node->size,
                              node->device};
    ar_finish_status(&call);
    return about;
}

ar_dtype ar_dtype_of(ar_array a)
{
    return describe(__func__, a).dtype;
}

ar_shape ar_shape_of(ar_array a)
{
    return describe(__func__, a).shape;
}

int ar_ndim(ar_array a)
{
    return describe(__func__, a).shape.rank;
}

int64_t ar_size(ar_array a)
{
    return describe(__func__, a).size;
}

const char *ar_backend_of(ar_array a)
{
    const ar_device *device = describe(__func__, a).device;
    return device ? device->plugin->name : "none";
}

int ar_device_of(ar_array a)
{
    const ar_device *device = describe(__func__, a).device;
    return device ? device->id : -1;
}

int64_t ar_dim(ar_array a, int axis)
{
    ar_call call = ar_begin(__func__);
    const ar_node *node = ar_lookup(&call, a);
    int position = node ? ar_resolve_axis(&call, node, axis) : -1;
    int64_t extent = position < 0 ? -1 : node->words[position];
    ar_finish_status(&call);
    return extent;
}
