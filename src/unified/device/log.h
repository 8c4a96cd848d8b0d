/* AR_LOG: a line for each thing that is loaded, chosen or compiled. */
#ifndef AR_UNIFIED_DEVICE_LOG_H
#define AR_UNIFIED_DEVICE_LOG_H

#include "base/error.h"

/* Any thread may call it, with any lock. */
void ar_note(const char *format, ...) AR_PRINTF(1);

#endif
