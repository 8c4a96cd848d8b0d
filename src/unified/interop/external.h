/* Wrapping outside memory, and sharing an array's. These follow the rules of unified/call/call.h.
 */
#ifndef AR_UNIFIED_INTEROP_EXTERNAL_H
#define AR_UNIFIED_INTEROP_EXTERNAL_H

#include "unified/call/layout.h"
#include "unified/device/stream.h"

#include <arrayrt/embed.h>

/* The node of a dense array, never a stand-in. */
ar_node *ar_lookup_shareable_as(ar_call *call, ar_array array, ar_role role);
#define ar_lookup_shareable(call, array) ar_lookup_shareable_as(call, array, AR_ROLE(#array))
bool ar_check_export_mode(ar_call *call, ar_export_mode mode);

/* Gives the memory to a leaf that is not empty, as a loan with no deleter. Lets go of the lock. */
struct ar_loan *ar_borrow(ar_call *call, ar_node *leaf, void *memory,
                          const ar_wrap_options *options);
/* Ends the call, with a handle to a leaf over the memory. */
ar_array ar_finish_wrapping(ar_call *call, ar_node *leaf, void *memory,
                            const ar_wrap_options *options);
/* The evaluated node that the handle of a dense array names from now on. Lets go of the lock. */
ar_node *ar_share(ar_call *call, ar_array array, bool writable);

/* write_into.c. `destination` is a changing leaf of the node's size. Lets go of the lock. */
bool ar_write_into(ar_call *call, ar_node *node, ar_node *destination);

#endif
