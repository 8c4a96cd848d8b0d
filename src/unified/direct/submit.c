#include "unified/direct/submit.h"

#include "base/util.h"
#include "unified/device/timeline.h"

static ar_routine_call routine = {.name = AR_ROUTINE_COMMANDS};
static const ar_step step = {.routine = &routine, .name = {"small steps"}};

bool ar_can_run_commands(const ar_device *device)
{
    return ar_find_routine(device, AR_ROUTINE_COMMANDS);
}

ar_status ar_prepare_runner(ar_device *device, ar_runner *runner, const ar_list *list,
                            ar_error *error)
{
    if (!AR_RESERVE(runner->memories, runner->memory_capacity, list->storage.table_count))
        return AR_FAIL_MEMORY(error);
    return runner->program ? AR_OK : ar_acquire_program(device, &step, &runner->program, error);
}

static ar_status launch(ar_device *device, const ar_launch *work, ar_error *error)
{
    double start;
    AR_TRY(ar_begin_work(device, &start, error));
    ar_remember_launches(device, &step, 1);
    AR_TRY(device->backend->run(device->context, work, 1, error));
    device->stats.launches++;
    return ar_end_work(device, start, "launch", step.name.text, error);
}

ar_status ar_submit_commands(ar_device *device, ar_runner *runner, const ar_list *list,
                             ar_error *error)
{
    const ar_storage *storage = &list->storage;
    for (int i = 0; i < storage->table_count; i++)
        runner->memories[i] = storage->table[i].buffer ? storage->table[i].buffer->memory : NULL;
    return launch(device,
                  &(ar_launch){.program = runner->program->program,
                               .buffers = runner->memories,
                               .buffer_count = storage->table_count,
                               .arguments = list->commands,
                               .argument_bytes = (size_t)list->count * sizeof(ar_command)},
                  error);
}
