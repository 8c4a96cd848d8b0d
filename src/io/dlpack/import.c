/* A tensor is wrapped as the run of memory between its lowest and its highest element. */
#include "io/dlpack/dlpack.h"
#include "ops/core/build.h"
#include "ops/core/options.h"
#include "unified/device/loans.h"

typedef struct {
    const ar_dl_tensor *tensor;
    uint64_t flags;
    void (*deleter)(void *managed); /* null once a loan has taken it on */
    void *managed;

    ar_from_dlpack_options options;
    ar_device *device; /* the tensor's */
    ar_dtype dtype;
    int64_t strides[AR_MAX_RANK];
    int64_t before, span; /* elements of the run: ahead of the tensor's first, and in all */
    void *memory;         /* the run starts `offset` bytes into it */
    size_t offset;
} arrival;

static bool check_shape(ar_call *call, const ar_dl_tensor *tensor)
{
    if (tensor->rank < 0 || tensor->rank > AR_MAX_RANK)
        return ar_raise(call, AR_ERR_SHAPE, "the tensor has %d axes, and an array has 0 to %d",
                        tensor->rank, AR_MAX_RANK);
    return !tensor->rank || tensor->dims ||
           ar_raise(call, AR_ERR_ARGUMENT, "the tensor's shape is null");
}

static bool measure_run(ar_call *call, arrival *job)
{
    const ar_dl_tensor *tensor = job->tensor;
    ar_shape_strides(tensor->rank, tensor->dims, job->strides);
    job->span = 1;
    for (int axis = 0; axis < tensor->rank; axis++) {
        if (tensor->strides)
            job->strides[axis] = tensor->strides[axis];
        int64_t reach;
        if (__builtin_mul_overflow(job->strides[axis], tensor->dims[axis] - 1, &reach) ||
            reach < job->span - AR_MAX_ELEMENTS || reach > AR_MAX_ELEMENTS - job->span)
            return ar_raise(call, AR_ERR_SHAPE, "the strides %s reach over more than 2^58 elements",
                            ar_format_shape(axis + 1, job->strides).text);
        job->span += reach < 0 ? -reach : reach;
        job->before += reach < 0 ? -reach : 0;
    }
    return true;
}

/* With negative strides the run may start below the tensor's address, but not below a cl_mem. */
static bool locate_run(ar_call *call, arrival *job)
{
    const ar_dl_tensor *tensor = job->tensor;
    bool opaque = tensor->device_type == AR_DL_OPENCL;
    uint64_t base = opaque ? 0 : (uintptr_t)tensor->memory, first;
    uint64_t back = (uint64_t)job->before * (uint64_t)ar_dtypes[job->dtype].size;
    if (!tensor->memory)
        return ar_raise(call, AR_ERR_ARGUMENT, "the tensor's data is null");
    if (__builtin_add_overflow(base, tensor->offset, &first) || first < back)
        return ar_raise(call, AR_ERR_ARGUMENT,
                        "the tensor's offset and strides lead outside its memory");
    job->memory =
        opaque ? tensor->memory : (char *)tensor->memory + (ptrdiff_t)(first - back - base);
    job->offset = opaque ? first - back : 0;
    return true;
}

static bool is_aligned(const arrival *job)
{
    uintptr_t start =
        job->tensor->device_type == AR_DL_OPENCL ? job->offset : (uintptr_t)job->memory;
    return start % (size_t)ar_dtypes[job->dtype].size == 0;
}

/* From here on the device may be using the memory, so the loan calls the deleter. */
static ar_node *borrow_run(ar_call *call, arrival *job, ar_dtype dtype, int64_t length)
{
    bool constant = job->options.constant || job->flags & AR_DL_COPIED;
    ar_node *run = ar_make_node(call, AR_OP_LEAF, dtype, 1, &length, 0, job->device, AR_NO_INPUTS);
    ar_wrap_options terms = {.constant = constant, .offset = job->offset};
    ar_loan *loan = run ? ar_borrow(call, run, job->memory, &terms) : NULL;
    if (!loan)
        return NULL;
    ar_owe(job->device, loan, job->deleter, job->managed);
    job->deleter = NULL;
    loan->buffer.read_only = job->options.constant || job->flags & AR_DL_READ_ONLY;
    if (job->options.unordered || ar_dl_device_type(job->device) != AR_DL_CUDA)
        return run;
    loan->buffer.ordered = !constant;
    return !constant || ar_work_on(call, job->device, ar_order_streams, &(ar_ordering){0}) ? run
                                                                                           : NULL;
}

static ar_node *aligned_copy(ar_call *call, arrival *job)
{
    int size = ar_dtypes[job->dtype].size;
    if (job->options.copy == AR_COPY_NEVER)
        return ar_raise(
            call, AR_ERR_ARGUMENT,
            "the elements are not aligned to the %d bytes of %s, and a copy is forbidden", size,
            ar_dtypes[job->dtype].name);
    ar_node *bytes = ar_copy_leaf(call, borrow_run(call, job, AR_U8, job->span * size));
    ar_node *run =
        ar_make_node(call, AR_OP_LEAF, job->dtype, 1, &job->span, 0, job->device, AR_NO_INPUTS);
    if (run)
        ar_node_attach(run, bytes->buffer);
    return ar_view(call, run, job->tensor->rank, job->tensor->dims, job->strides, job->before);
}

static ar_node *import_elements(ar_call *call, arrival *job, ar_device *destination)
{
    const ar_dl_tensor *tensor = job->tensor;
    if (!measure_run(call, job) || !locate_run(call, job))
        return NULL;
    bool moves = destination != job->device;
    if (!is_aligned(job)) {
        ar_node *copy = aligned_copy(call, job);
        return copy && moves ? ar_copy_to(call, copy, destination) : copy;
    }
    ar_node *leaf = ar_leaf_within(call, borrow_run(call, job, job->dtype, job->span), tensor->rank,
                                   tensor->dims, job->strides, job->before);
    if (leaf && moves)
        return ar_copy_to(call, ar_read_external(call, leaf), destination);
    bool copies = job->options.copy == AR_COPY_ALWAYS && !(job->flags & AR_DL_COPIED);
    return copies ? ar_copy_leaf(call, leaf) : leaf;
}

static ar_node *import_tensor(ar_call *call, arrival *job, const ar_from_dlpack_options *given)
{
    const ar_dl_tensor *tensor = job->tensor;
    ar_from_dlpack_options *options = &job->options;
    if (!ar_read_options(call, options, sizeof *options, given) ||
        !ar_check_copy_mode(call, options->copy) || !check_shape(call, tensor))
        return NULL;
    job->dtype = ar_dtype_of_dl(call, tensor->type);
    job->device = ar_open_dl_device(call, tensor->device_type, tensor->device_id);
    ar_device *destination = options->backend
                                 ? ar_call_named_device(call, options->backend, options->device)
                                 : job->device;
    /* This checks the shape, and is the result if it is empty. */
    ar_node *model = ar_make_node(call, AR_OP_LEAF, job->dtype, tensor->rank, tensor->dims, 0,
                                  destination, AR_NO_INPUTS);
    if (!model || !ar_check_may_move(call, options->copy, job->device, destination))
        return NULL;
    return model->size ? import_elements(call, job, destination) : model;
}

static ar_array finish_import(ar_call *call, arrival *job, const ar_from_dlpack_options *options)
{
    ar_array array = ar_finish(call, call->error ? NULL : import_tensor(call, job, options));
    if (job->deleter)
        job->deleter(job->managed);
    return array;
}

void ar_free_dlpack(ar_dl_versioned *tensor)
{
    if (tensor && tensor->deleter)
        tensor->deleter(tensor);
}

void ar_free_dlpack_legacy(ar_dl_legacy *tensor)
{
    if (tensor && tensor->deleter)
        tensor->deleter(tensor);
}

static void delete_versioned(void *managed)
{
    ar_free_dlpack(managed);
}

static void delete_legacy(void *managed)
{
    ar_free_dlpack_legacy(managed);
}

ar_array ar_from_dlpack(ar_dl_versioned *tensor, const ar_from_dlpack_options *options)
{
    ar_call call = ar_begin(__func__);
    if (!tensor)
        return ar_finish(&call, ar_raise(&call, AR_ERR_ARGUMENT, "the tensor is null"));
    arrival job = {.tensor = &tensor->tensor, .managed = tensor};
    job.deleter = tensor->deleter ? delete_versioned : NULL;
    if (tensor->major == AR_DLPACK_MAJOR)
        job.flags = tensor->flags;
    else
        ar_raise(&call, AR_ERR_UNSUPPORTED, "the tensor is of DLPack %u.%u, and only %d.x is known",
                 tensor->major, tensor->minor, AR_DLPACK_MAJOR);
    return finish_import(&call, &job, options);
}

ar_array ar_from_dlpack_legacy(ar_dl_legacy *tensor, const ar_from_dlpack_options *options)
{
    ar_call call = ar_begin(__func__);
    if (!tensor)
        return ar_finish(&call, ar_raise(&call, AR_ERR_ARGUMENT, "the tensor is null"));
    arrival job = {.tensor = &tensor->tensor, .managed = tensor};
    job.deleter = tensor->deleter ? delete_legacy : NULL;
    return finish_import(&call, &job, options);
}
