/* The calls of embed.h that take or give arrays, but for the download. */
#include "base/util.h"
#include "ops/core/options.h"
#include "ops/core/views.h"
#include "unified/interop/external.h"

#include <string.h>

/* In nodes. */
#define LONGEST_COMPARISON 64

ar_array ar_wrap(void *memory, ar_dtype dtype, ar_shape shape, const ar_wrap_options *options)
{
    ar_call call = ar_begin(__func__);
    ar_wrap_options chosen = {0};
    if (!ar_read_options(&call, &chosen, sizeof chosen, options) || !ar_check_dtype(&call, dtype) ||
        !ar_check_rank(&call, &shape))
        return ar_finish(&call, NULL);
    ar_node *leaf =
        ar_make_node(&call, AR_OP_LEAF, dtype, shape.rank, shape.dims, 0,
                     ar_call_named_device(&call, chosen.backend, chosen.device), AR_NO_INPUTS);
    return ar_finish_wrapping(&call, leaf, memory, &chosen);
}

static ar_node *row_major(ar_call *call, ar_node *node)
{
    if (node && node->strided)
        return ar_raise(call, AR_ERR_ARGUMENT,
                        "the array was imported with strides that are not row-major");
    return node;
}

ar_status ar_export(ar_array a, ar_export_mode mode, void **memory, size_t *offset)
{
    ar_call call = ar_begin(__func__);
    row_major(&call, ar_lookup_shareable(&call, a));
    if (!memory || !offset) {
        ar_raise(&call, AR_ERR_ARGUMENT, "the place for the memory or for the offset is null");
        return ar_finish_status(&call);
    }
    ar_check_export_mode(&call, mode);
    ar_node *node = ar_share(&call, a, mode == AR_READ_WRITE);
    *offset = 0;
    *memory = node && node->size ? ar_place_of(node, 0, offset) : NULL;
    return ar_finish_status(&call);
}

AR_HOT bool ar_is_changing(ar_array a)
{
    ar_call call = ar_begin(__func__);
    const ar_node *node = ar_lookup_in_place(&call, a);
    bool changing = node && node->buffer && node->buffer->may_change;
    ar_finish_status(&call);
    return changing;
}

/* A leaf equals only itself, and so does a template's work. */
static bool is_same(const ar_node *a, const ar_node *b, int *looks)
{
    if (a == b)
        return true;
    if (--*looks < 0 || !ar_node_pending(a) || a->op == AR_OP_RESULT ||
        ar_gist_of(a) != ar_gist_of(b) || a->device != b->device || a->rank != b->rank ||
        a->attribute_bytes != b->attribute_bytes ||
        memcmp(a->dims, b->dims, a->rank * sizeof *a->dims + (size_t)a->attribute_bytes) != 0)
        return false;
    for (int i = 0; i < 3; i++)
        if (a->input[i] != b->input[i] &&
            !(a->input[i] && b->input[i] && is_same(a->input[i], b->input[i], looks)))
            return false;
    return true;
}

bool ar_is_same(ar_array a, ar_array b)
{
    ar_call call = ar_begin(__func__);
    const ar_node *first = ar_lookup_in_place(&call, a), *second = ar_lookup_in_place(&call, b);
    bool same = first && second && is_same(first, second, &(int){LONGEST_COMPARISON});
    ar_finish_status(&call);
    return same;
}

static bool check_destination(ar_call *call, const ar_node *node, const ar_node *destination)
{
    if (!node || !destination ||
        !ar_check_together(call, "the array and its destination", node->device,
                           destination->device))
        return false;
    if (node->dtype != destination->dtype)
        return ar_raise(call, AR_ERR_TYPE, "the array is %s, but its destination is %s",
                        AR_TYPE_OF(node), AR_TYPE_OF(destination));
    if (!ar_have_one_shape(node, destination))
        return ar_raise(call, AR_ERR_SHAPE, "the array has shape %s, but its destination has %s",
                        AR_SHAPE_OF(node), AR_SHAPE_OF(destination));
    if (destination->size && !(destination->buffer && destination->buffer->may_change))
        return ar_raise(call, AR_ERR_ARGUMENT,
                        "the destination is immutable; it must come from ar_wrap, and not as "
                        "constant, or have been exported with AR_READ_WRITE");
    return !destination->size || !destination->buffer->read_only ||
           ar_raise(call, AR_ERR_ARGUMENT, "the destination was imported as read-only");
}

ar_status ar_eval_into(ar_array a, ar_array destination)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a),
            *target = row_major(&call, ar_lookup_shareable(&call, destination));
    if (check_destination(&call, node, target) && node->size)
        ar_write_into(&call, node, target);
    return ar_finish_status(&call);
}

ar_array ar_from_host_async(const void *data, ar_dtype dtype, ar_shape shape, ar_event *done)
{
    ar_call call = ar_begin(__func__);
    if (!done)
        return ar_finish(&call, ar_raise(&call, AR_ERR_ARGUMENT, "the event is null"));
    *done = (ar_event){0};
    if (!ar_check_dtype(&call, dtype) || !ar_check_rank(&call, &shape))
        return ar_finish(&call, NULL);
    return ar_finish(&call, ar_start_upload(&call, ar_call_device(&call), data, dtype, shape.rank,
                                            shape.dims, done));
}
