/* An event is the stream that it was last recorded on. */
#include "events.h"
#include "driver.h"

#include <stdlib.h>
#include <string.h>

#ifdef cuEventElapsedTime
#undef cuEventElapsedTime
#endif

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */

#define NEED_CONTEXT()                                                                             \
    if (fake_cuda_may_wait() != CUDA_SUCCESS)                                                      \
    return fake_cuda_may_wait()

fake_events_state fake_events;

static _Thread_local struct {
    void *to;
    const void *from;
    size_t bytes;
} deferred;

static void make_deferred_copy(void)
{
    if (deferred.bytes)
        memcpy(deferred.to, deferred.from, deferred.bytes);
    deferred.bytes = 0;
}

static CUresult start_copy(void *to, const void *from, size_t bytes)
{
    NEED_CONTEXT();
    if (++fake_events.copies == fake_events.failing_copy)
        return fake_events.copy_error;
    make_deferred_copy();
    deferred.to = to;
    deferred.from = from;
    deferred.bytes = bytes;
    if (!fake_events.defers_copies)
        make_deferred_copy();
    return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream)
{
    return start_copy(fake_host_pointer(to), from, bytes);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    return start_copy(to, fake_host_pointer(from), bytes);
}

CUresult cuStreamSynchronize(CUstream stream)
{
    make_deferred_copy();
    return fake_cuda_may_wait();
}

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    NEED_CONTEXT();
    CUstream *recorded_on = calloc(1, sizeof *recorded_on);
    *event = (CUevent)recorded_on;
    fake_events.alive += *event != NULL;
    return *event ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuEventDestroy(CUevent event)
{
    free(event);
    fake_events.alive--;
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    NEED_CONTEXT();
    *(CUstream *)event = stream;
    return CUDA_SUCCESS;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    NEED_CONTEXT();
    fake_events.waiter = stream;
    fake_events.awaited = *(CUstream *)event;
    if (fake_events.wait_count < (int)(sizeof fake_events.waits / sizeof *fake_events.waits)) {
        int next = fake_events.wait_count++;
        fake_events.waits[next].waiter = stream;
        fake_events.waits[next].awaited = fake_events.awaited;
        fake_events.waits[next].launches = fake_cuda.launches;
    }
    return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event)
{
    NEED_CONTEXT();
    return fake_events.busy ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event)
{
    make_deferred_copy();
    fake_events.busy = false;
    return cuEventQuery(event);
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    *milliseconds = 0.001F;
    return cuEventQuery(end);
}

CUresult cuMemAllocHost(void **pointer, size_t bytes)
{
    if (fake_events.most_pinned && fake_events.pinned >= fake_events.most_pinned)
        return CUDA_ERROR_OUT_OF_MEMORY;
    CUdeviceptr address = 0;
    CUresult result = cuMemAlloc(&address, bytes);
    *pointer = fake_host_pointer(address);
    fake_events.pinned += result == CUDA_SUCCESS;
    return result;
}

CUresult cuMemFreeHost(void *pointer)
{
    fake_events.pinned--;
    return cuMemFree((CUdeviceptr)pointer);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *names, void **values,
                                CUdeviceptr address)
{
    NEED_CONTEXT();
    for (unsigned i = 0; i < count && address - fake_events.start < fake_events.size; i++)
        if (names[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
            *(unsigned *)values[i] = CU_MEMORYTYPE_DEVICE;
        else if (names[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
            *(int *)values[i] = fake_events.owner;
        else if (names[i] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
            *(CUdeviceptr *)values[i] = fake_events.start;
        else if (names[i] == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
            *(size_t *)values[i] = fake_events.size;
    return CUDA_SUCCESS;
}

/* NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */
