/* Integers on the host that reach past both i64 and u64, so that bounds can be subtracted. */
#ifndef AR_OPS_CORE_WHOLE_H
#define AR_OPS_CORE_WHOLE_H

#include "unified/call/call.h"

__extension__ typedef __int128 ar_whole;

/* The value of an ar_int or ar_uint, or 0 on failure. `name` is the argument's. */
ar_whole ar_whole_argument(ar_call *call, ar_array scalar, const char *name);
/* An array of rank 0. The value is one of i64 or u64, and it is an error if `dtype` lacks it. */
ar_node *ar_fill_whole(ar_call *call, ar_device *device, ar_whole value, ar_dtype dtype);

#endif
