/* Filling in an ar_error. */
#ifndef AR_BASE_ERROR_H
#define AR_BASE_ERROR_H

#include <arrayrt/backend.h>
#include <stdarg.h>

#define AR_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

/* Returns from the calling function if the status is a failure. */
#define AR_TRY(call)                                                                               \
    do {                                                                                           \
        ar_status tried_ = (call);                                                                 \
        if (tried_ != AR_OK)                                                                       \
            return tried_;                                                                         \
    } while (0)

void ar_error_vformat(ar_error *error, ar_status status, const char *format, va_list arguments);
void ar_error_format(ar_error *error, ar_status status, const char *format, ...) AR_PRINTF(3);

/* Sets the error and gives `status`, a constant, so that a failure is one statement. */
#define AR_FAIL(error, status, ...) (ar_error_format(error, status, __VA_ARGS__), status)
#define AR_FAIL_MEMORY(error) AR_FAIL(error, AR_ERR_MEMORY, "out of host memory")

/* Puts "<prefix>: " before the message. */
void ar_error_prefix(ar_error *error, const char *prefix);
void ar_error_append(ar_error *error, const char *format, ...) AR_PRINTF(2);

#endif
