/* Hands a list of commands to a device. All of this needs the device's lock, and not the graph's.
 */
#ifndef AR_UNIFIED_DIRECT_SUBMIT_H
#define AR_UNIFIED_DIRECT_SUBMIT_H

#include "unified/device/programs.h"
#include "unified/direct/list.h"

/* What runs a device's commands. */
typedef struct {
    ar_cached_program *program;
    ar_memory *memories;
    int memory_capacity;
} ar_runner;

bool ar_can_run_commands(const ar_device *device);
/* Readies the program for a list. It runs nothing. */
ar_status ar_prepare_runner(ar_device *device, ar_runner *runner, const ar_list *list,
                            ar_error *error);
/* Once every entry of the list's table that has bytes has a buffer. */
ar_status ar_submit_commands(ar_device *device, ar_runner *runner, const ar_list *list,
                             ar_error *error);

#endif
