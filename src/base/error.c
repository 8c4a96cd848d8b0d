#include "base/error.h"

#include <stdio.h>
#include <string.h>

void ar_error_vformat(ar_error *error, ar_status status, const char *format, va_list arguments)
{
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
}

void ar_error_format(ar_error *error, ar_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ar_error_vformat(error, status, format, arguments);
    va_end(arguments);
}

void ar_error_prefix(ar_error *error, const char *prefix)
{
    char cause[sizeof error->message];
    memcpy(cause, error->message, strlen(error->message) + 1);
    ar_error_format(error, error->status, "%s: %s", prefix, cause);
}

void ar_error_append(ar_error *error, const char *format, ...)
{
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}
