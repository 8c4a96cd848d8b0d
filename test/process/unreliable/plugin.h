/* A plugin that passes its work on to the one at the path in UNRELIABLE_INNER, and fails where a
 * test asks. It exports these controls as `unreliable`. */
#ifndef TEST_UNRELIABLE_PLUGIN_H
#define TEST_UNRELIABLE_PLUGIN_H

#include <arrayrt/backend.h>

typedef struct {
    int64_t countdown; /* the call that takes this from 1 to 0 fails; each launch counts as one */
    ar_status failure;
    /* Kernels that it refuses with AR_ERR_LIMIT: */
    const char *forbidden; /* when compiling, those with this in their source */
    size_t longest_source; /* likewise, if not 0 */
    int largest_group;     /* if not 0: when reserving or, with `refuses_late`, when launching */
    bool refuses_late;
    int refusals, replays;
    int64_t bytes_held;
    ar_target claimed; /* by the device, when it was opened */
} unreliable_controls;

#endif
