/* Errors. A failed op returns an error handle, and an op that is given one passes it on, so calls
 * nest and are checked once. The library never aborts, exits or prints. */
#ifndef ARRAYRT_ERROR_H
#define ARRAYRT_ERROR_H

#include <arrayrt/types.h>

/* The message of the last call in this thread that returned a failing status, or "". It lasts until
 * the next such call. */
AR_API const char *ar_last_error(void);
/* The status that goes with that message, or AR_OK: for calls that fail by returning null or a
 * negative number. */
AR_API ar_status ar_last_status(void);

/* "AR_ERR_SHAPE" and so on. */
AR_API const char *ar_status_name(ar_status status);

/* Whether `a` was recorded without error. Evaluates nothing and never waits. */
AR_API ar_status ar_check(ar_array a);

/* An error handle with a printf-style message, for your own array functions to return. */
AR_API ar_array ar_fail(ar_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
