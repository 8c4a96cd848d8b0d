/* An exported tensor holds a handle of its own, which no scope owns. */
#include "io/dlpack/dlpack.h"
#include "ops/core/options.h"
#include "ops/index/strided.h"
#include "unified/device/loans.h"
#include "unified/graph/handle.h"

#include <arrayrt/scope.h>
#include <stdlib.h>

typedef struct {
    union {
        ar_dl_versioned versioned;
        ar_dl_legacy legacy;
    };
    ar_array array;
    ar_device *ordered; /* if not null, its default stream may be using the memory */
    int64_t words[];    /* extents, then strides */
} exported;

/* The memory goes back to the pool, so our later work has to follow the consumer's. The consumer's
 * own stream cannot be asked, as it may have been destroyed. */
static void delete_export(exported *self)
{
    ar_error ignored;
    if (self->ordered && !ar_driver_is_gone(self->ordered))
        ar_use_device(self->ordered, ar_order_streams, &(ar_ordering){0}, &ignored);
    ar_release(self->array);
    free(self);
}

static void delete_versioned(ar_dl_versioned *tensor)
{
    delete_export(tensor->owner);
}

static void delete_legacy(ar_dl_legacy *tensor)
{
    delete_export(tensor->owner);
}

static ar_node *private_copy(ar_call *call, ar_array a, ar_node *node, ar_device *destination)
{
    if (destination != node->device)
        return ar_copy_to(call, ar_lookup(call, a), destination);
    if (!ar_make_bundle(call, node, NULL, NULL) || !ar_realize(call, &node, 1))
        return NULL;
    return ar_copy_leaf(call, node);
}

/* The evaluated node to give out, and the flags that go with it. */
static ar_node *choose_leaf(ar_call *call, ar_array a, ar_export_mode mode,
                            const ar_to_dlpack_options *options, uint64_t *flags)
{
    ar_node *node = ar_lookup_shareable(call, a);
    if (!node || (options->layout && !ar_check_layout(call, node, options->layout)))
        return NULL;
    ar_device *destination = options->device_type
                                 ? ar_open_dl_device(call, options->device_type, options->device_id)
                                 : node->device;
    if (!destination || !ar_check_may_move(call, options->copy, node->device, destination))
        return NULL;
    int type = ar_need_dl_device_type(call, destination);
    if (options->device_type && options->device_type != type)
        return ar_raise(call, AR_ERR_UNSUPPORTED, "cannot export to pinned or managed memory");
    if (destination != node->device || options->copy == AR_COPY_ALWAYS) {
        *flags = AR_DL_COPIED;
        return private_copy(call, a, node, destination);
    }
    if (options->layout && node->strided)
        return ar_raise(call, AR_ERR_UNSUPPORTED,
                        "a part of memory that is not row-major can only be exported as a copy");
    bool writable = mode == AR_READ_WRITE && !(node->buffer && node->buffer->read_only);
    *flags = writable ? 0 : AR_DL_READ_ONLY;
    return ar_share(call, a, writable);
}

static ar_status drain(ar_device *device, void *job, ar_error *error)
{
    (void)job;
    return device->backend->sync(device->context, error);
}

/* OpenCL has no default queue to order. */
static bool hand_over(ar_call *call, ar_device *device, void *stream)
{
    if (!stream && ar_dl_device_type(device) == AR_DL_OPENCL)
        return ar_work_on(call, device, drain, NULL);
    return ar_work_on(call, device, ar_order_streams, &(ar_ordering){stream, true});
}

static void lay_out_whole(const ar_node *leaf, ar_layout *layout)
{
    layout->shape = ar_make_shape(leaf->rank, leaf->dims);
    layout->offset = 0;
    ar_strides_of_leaf(leaf, layout->strides);
}

static ar_dl_tensor describe(ar_node *leaf, const ar_layout *layout, int64_t *words)
{
    int rank = layout->shape.rank;
    ar_dl_tensor tensor = {.device_type = ar_dl_device_type(leaf->device),
                           .device_id = leaf->device->id,
                           .rank = rank,
                           .type = ar_dl_type_of(leaf->dtype),
                           .dims = words,
                           .strides = words + rank};
    for (int axis = 0; axis < rank; axis++) {
        tensor.dims[axis] = layout->shape.dims[axis];
        tensor.strides[axis] = layout->strides[axis];
    }
    size_t offset = 0;
    if (ar_shape_size(rank, layout->shape.dims))
        tensor.memory = ar_place_of(leaf, layout->offset, &offset);
    tensor.offset = offset;
    return tensor;
}

static exported *new_export(ar_call *call, ar_node *leaf, int rank, bool ordered)
{
    exported *self = calloc(1, sizeof *self + (size_t)2 * rank * sizeof *self->words);
    if (self)
        self->array = ar_handle_new(leaf, false, call->name);
    if (!self || !self->array.bits) {
        free(self);
        ar_raise(call, AR_ERR_MEMORY, "out of host memory");
        return NULL;
    }
    if (ordered && leaf->size && ar_dl_device_type(leaf->device) == AR_DL_CUDA) {
        self->ordered = leaf->device;
        leaf->buffer->ordered |= leaf->buffer->may_change;
        ar_watch_for_exit(leaf->device);
    }
    return self;
}

static exported *export_array(ar_call *call, ar_array a, ar_export_mode mode,
                              const ar_to_dlpack_options *given, bool legacy)
{
    ar_to_dlpack_options options = {0};
    if (!ar_check_export_mode(call, mode) ||
        !ar_read_options(call, &options, sizeof options, given) ||
        !ar_check_copy_mode(call, options.copy))
        return NULL;
    uint64_t flags = 0;
    ar_node *leaf = choose_leaf(call, a, mode, &options, &flags);
    if (legacy && mode == AR_READ_WRITE && flags & AR_DL_READ_ONLY)
        ar_raise(call, AR_ERR_ARGUMENT,
                 "the array's memory is read-only, which a legacy tensor cannot say; ask for a "
                 "versioned tensor or for a copy");
    if (!leaf || !ar_make_bundle(call, leaf, NULL, NULL) ||
        (!options.unordered && !hand_over(call, leaf->device, options.stream)))
        return NULL;
    ar_layout whole;
    lay_out_whole(leaf, &whole);
    const ar_layout *layout = options.layout ? options.layout : &whole;
    exported *self = new_export(call, leaf, layout->shape.rank, !options.unordered);
    if (!self)
        return NULL;
    ar_dl_tensor tensor = describe(leaf, layout, self->words);
    if (legacy)
        self->legacy = (ar_dl_legacy){tensor, self, delete_legacy};
    else
        self->versioned = (ar_dl_versioned){AR_DLPACK_MAJOR,  AR_DLPACK_MINOR, self,
                                            delete_versioned, flags,           tensor};
    return self;
}

/* Either kind of tensor is at the start of its export. */
ar_status ar_to_dlpack(ar_array a, ar_export_mode mode, const ar_to_dlpack_options *options,
                       ar_dl_versioned **tensor)
{
    ar_call call = ar_begin(__func__);
    if (tensor)
        *tensor = (ar_dl_versioned *)export_array(&call, a, mode, options, false);
    else
        ar_raise(&call, AR_ERR_ARGUMENT, "the place for the tensor is null");
    return ar_finish_status(&call);
}

ar_status ar_to_dlpack_legacy(ar_array a, ar_export_mode mode, const ar_to_dlpack_options *options,
                              ar_dl_legacy **tensor)
{
    ar_call call = ar_begin(__func__);
    if (tensor)
        *tensor = (ar_dl_legacy *)export_array(&call, a, mode, options, true);
    else
        ar_raise(&call, AR_ERR_ARGUMENT, "the place for the tensor is null");
    return ar_finish_status(&call);
}
