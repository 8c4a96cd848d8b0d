/* Evaluating into outside memory. */
#include "unified/eval/executor.h"
#include "unified/eval/flush.h"
#include "unified/interop/external.h"

typedef struct {
    ar_memory buffers[2];
    int64_t arguments[2]; /* see AR_ROUTINE_COPY */
} copy_job;

static ar_status run_copy(ar_device *device, void *job, ar_error *error)
{
    const copy_job *copy = job;
    ar_routine_call routine = {.name = AR_ROUTINE_COPY};
    ar_step step = {.routine = &routine, .name = {"copy"}};
    ar_cached_program *cached;
    AR_TRY(ar_acquire_program(device, &step, &cached, error));
    ar_launch launch = {.program = cached->program,
                        .buffers = copy->buffers,
                        .buffer_count = 2,
                        .arguments = copy->arguments,
                        .argument_bytes = sizeof copy->arguments};
    ar_status status = ar_run_step(device, &step, &launch, ar_get_debug(), error);
    ar_release_program(cached);
    device->stats.launches += status == AR_OK;
    device->stats.routine_calls += status == AR_OK;
    return status;
}

/* A source that may change might overlap the destination, so it is read whole first. */
bool ar_write_into(ar_call *call, ar_node *node, ar_node *destination)
{
    if (!ar_make_bundle(call, node, destination, NULL))
        return false;
    if (destination->buffer->ordered)
        call->ordered = destination->device;
    ar_flush_job flush = {.roots = &node, .count = 1};
    if (!call->reads_changing && !ar_skew_of(destination))
        flush.destination = destination->buffer;
    if (ar_node_pending(node) && !ar_work_on(call, node->device, ar_flush, &flush))
        return false;
    if (flush.written)
        return true;
    size_t offset;
    ar_memory place = ar_place_of(destination, 0, &offset);
    copy_job copy = {{node->buffer->memory, place}, {(int64_t)ar_bytes_of(node), (int64_t)offset}};
    return ar_work_on(call, node->device, run_copy, &copy);
}
