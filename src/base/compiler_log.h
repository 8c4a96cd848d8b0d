/* What a compiler printed about a kernel that it refused. */
#ifndef AR_BASE_COMPILER_LOG_H
#define AR_BASE_COMPILER_LOG_H

#include "base/error.h"

/* Adds the log to the message, such that its first error survives if the end is cut off. The status
 * becomes AR_ERR_LIMIT if that error is about the device's resources, and else AR_ERR_COMPILE. */
ar_status ar_add_compiler_log(ar_error *error, const char *log);
bool ar_log_states_error(const char *log);

#endif
