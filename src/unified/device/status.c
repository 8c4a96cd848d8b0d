/* Each thread's last error, and the names of statuses. */
#include "base/text.h"
#include "base/util.h"
#include "unified/device/device.h"

#include <arrayrt/error.h>

static _Thread_local char last_error[sizeof(ar_error)];
static _Thread_local ar_status last_status;

const char *ar_last_error(void)
{
    return last_error;
}

ar_status ar_last_status(void)
{
    return last_status;
}

void ar_set_last_error(ar_status status, const char *message)
{
    last_status = status;
    ar_copy_string(last_error, sizeof last_error, message);
}

ar_status ar_report(const char *function, ar_status status, ar_error *error)
{
    if (status != AR_OK) {
        ar_error_prefix(error, function);
        ar_set_last_error(status, error->message);
    }
    return status;
}

const char *ar_status_name(ar_status status)
{
    static const char *const names[] = {"AR_OK",          "AR_ERR_ARGUMENT",    "AR_ERR_SHAPE",
                                        "AR_ERR_TYPE",    "AR_ERR_INDEX",       "AR_ERR_STALE",
                                        "AR_ERR_BACKEND", "AR_ERR_DEVICE",      "AR_ERR_MEMORY",
                                        "AR_ERR_COMPILE", "AR_ERR_RUNTIME",     "AR_ERR_IO",
                                        "AR_ERR_FORMAT",  "AR_ERR_UNSUPPORTED", "AR_ERR_FAULT",
                                        "AR_ERR_LIMIT",   "AR_ERR_LINALG"};
    return (unsigned)status < (unsigned)AR_COUNT(names) ? names[status] : "invalid";
}
