/* Sharing memory and order with the application's own CUDA work. A marker is a CUevent. */
#include "backend/cuda/embedding.h"

#include "base/util.h"

/* Runs one statement that gives a status, in the context. */
#define IN_CONTEXT(work)                                                                           \
    AR_TRY(ar_cuda_enter(context, error));                                                         \
    ar_status status = (work);                                                                     \
    ar_cuda_leave();                                                                               \
    return status

static void handles(ar_context *context, void **stream, void **native)
{
    *stream = context->stream;
    *native = context->primary;
}

/* For an address that it does not know, the driver succeeds and leaves zeros. */
static ar_status inspect(int device, CUdeviceptr address, size_t bytes, ar_error *error)
{
    unsigned type = 0, managed = 0;
    int owner = device;
    CUdeviceptr start = 0;
    size_t size = 0;
    CUpointer_attribute names[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
        CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    void *values[] = {&type, &managed, &owner, &start, &size};
    AR_TRY(AR_CU(cuPointerGetAttributes, AR_COUNT(names), names, values, address));
    if (!type)
        return AR_FAIL(error, AR_ERR_ARGUMENT,
                       "address %#llx is not device, managed or pinned memory", address);
    if (type == CU_MEMORYTYPE_DEVICE && !managed && owner != device)
        return AR_FAIL(error, AR_ERR_DEVICE, "the memory is on cuda:%d, not on cuda:%d", owner,
                       device);
    if (size && address >= start && address - start <= size && bytes > size - (address - start))
        return AR_FAIL(error, AR_ERR_ARGUMENT, "the array needs %zu bytes, but the memory has %llu",
                       bytes, size - (address - start));
    return AR_OK;
}

static ar_status check_memory(ar_context *context, int device, ar_memory memory, size_t bytes,
                              ar_error *error)
{
    IN_CONTEXT(inspect(device, ar_cuda_address(memory), bytes, error));
}

static ar_status record_event(CUstream stream, bool timed, CUevent *event, ar_error *error)
{
    AR_TRY(AR_CU(cuEventCreate, event, timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING));
    ar_status status = AR_CU(cuEventRecord, *event, stream);
    if (status != AR_OK)
        ar_cu.cuEventDestroy(*event);
    return status;
}

/* The driver keeps an event for as long as a stream waits for it. */
static ar_status chain(CUstream first, CUstream second, ar_error *error)
{
    CUevent event;
    AR_TRY(record_event(first, false, &event, error));
    ar_status status = AR_CU(cuStreamWaitEvent, second, event, 0);
    ar_cu.cuEventDestroy(event);
    return status;
}

static ar_status order(ar_context *context, void *stream, bool ours_first, ar_error *error)
{
    IN_CONTEXT(ours_first ? chain(context->stream, stream, error)
                          : chain(stream, context->stream, error));
}

static ar_status allocate_pinned(ar_context *context, size_t bytes, ar_pinned *pinned,
                                 ar_error *error)
{
    IN_CONTEXT(AR_CU(cuMemAllocHost, &pinned->host, bytes));
}

static void release_pinned(ar_context *context, ar_pinned pinned)
{
    if (!ar_cuda_enter_idle(context))
        return;
    ar_cu.cuMemFreeHost(pinned.host);
    ar_cuda_leave();
}

/* Managed memory counts too, as the driver moves it best. */
static bool is_pinned(ar_context *context, const void *host)
{
    unsigned type = 0;
    if (ar_cu.cuCtxPushCurrent(context->primary) != CUDA_SUCCESS)
        return false;
    ar_cu.cuPointerGetAttributes(1, (CUpointer_attribute[]){CU_POINTER_ATTRIBUTE_MEMORY_TYPE},
                                 (void *[]){&type}, (CUdeviceptr)(uintptr_t)host);
    ar_cuda_leave();
    return type != 0;
}

static ar_status start_upload(ar_context *context, ar_memory to, size_t offset, const void *from,
                              size_t bytes, ar_error *error)
{
    IN_CONTEXT(
        AR_CU(cuMemcpyHtoDAsync, ar_cuda_address(to) + offset, from, bytes, context->stream));
}

static ar_status start_download(ar_context *context, void *to, ar_memory from, size_t offset,
                                size_t bytes, ar_error *error)
{
    IN_CONTEXT(
        AR_CU(cuMemcpyDtoHAsync, to, ar_cuda_address(from) + offset, bytes, context->stream));
}

static ar_status mark(ar_context *context, bool timed, ar_marker **marker, ar_error *error)
{
    CUevent event = NULL;
    AR_TRY(ar_cuda_enter(context, error));
    ar_status status = record_event(context->stream, timed, &event, error);
    ar_cuda_leave();
    *marker = (ar_marker *)event;
    return status;
}

static ar_status query_event(CUevent event, bool wait, bool *reached, ar_error *error)
{
    CUresult result = wait ? ar_cu.cuEventSynchronize(event) : ar_cu.cuEventQuery(event);
    *reached = result == CUDA_SUCCESS;
    return result == CUDA_ERROR_NOT_READY
               ? AR_OK
               : ar_cuda_check(result, wait ? "cuEventSynchronize" : "cuEventQuery", error);
}

static ar_status query(ar_context *context, ar_marker *marker, bool wait, bool *reached,
                       ar_error *error)
{
    IN_CONTEXT(query_event((CUevent)marker, wait, reached, error));
}

static double seconds_between(ar_context *context, ar_marker *first, ar_marker *second)
{
    float milliseconds = 0;
    if (ar_cu.cuCtxPushCurrent(context->primary) != CUDA_SUCCESS)
        return 0;
    ar_cu.cuEventElapsedTime(&milliseconds, (CUevent)first, (CUevent)second);
    ar_cuda_leave();
    return 1e-3 * milliseconds;
}

static void unmark(ar_context *context, ar_marker *marker)
{
    if (ar_cu.cuCtxPushCurrent(context->primary) != CUDA_SUCCESS)
        return;
    ar_cu.cuEventDestroy((CUevent)marker);
    ar_cuda_leave();
}

/* Generated kernels make 16-byte accesses, which also covers what cuFFT needs. */
const ar_embedding ar_cuda_embedding = {
    .alignment = 16,
    .handles = handles,
    .check_memory = check_memory,
    .order = order,
    .allocate_pinned = allocate_pinned,
    .release_pinned = release_pinned,
    .is_pinned = is_pinned,
    .start_upload = start_upload,
    .start_download = start_download,
    .mark = mark,
    .query = query,
    .seconds_between = seconds_between,
    .unmark = unmark,
};
