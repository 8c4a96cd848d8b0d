/* Pairs a call's arguments with the parameters of a user's function, and settles their types. */
#ifndef AR_OPS_USER_BINDING_H
#define AR_OPS_USER_BINDING_H

#include "ops/core/invoke.h"
#include "ops/user/source.h"

#define AR_MAX_ARGUMENTS 1024

typedef struct {
    const ar_source *source;
    const ar_argument *arguments;
    int argument_count;
    ar_device *device;
    /* For each parameter from the first that takes an argument: */
    const ar_parameter *parameters;
    int count;
    const ar_argument *given[AR_MAX_PARAMETERS];
    ar_node *nodes[AR_MAX_PARAMETERS]; /* in the type that the code sees; null for a new output */
    ar_dtype dtypes[AR_MAX_PARAMETERS];
    bool weak[AR_MAX_PARAMETERS];
} ar_user_call;

/* The first `skipped` parameters take no argument. A weak scalar becomes a fresh SCALAR. */
bool ar_bind_arguments(ar_call *call, const ar_source *source, int skipped, int count,
                       const ar_argument *arguments, ar_user_call *bound);

/* The type that a word of the source names. */
ar_dtype ar_bound_type(ar_call *call, const ar_user_call *bound, const ar_token *word);

/* The type that a user's code sees in place of this one. */
ar_dtype ar_visible_type(ar_dtype dtype);

/* The translation, between the definitions of its types and constants and their removal. The names
 * of its functions end in `*suffix`, so that it can share a kernel with other sources. That comes
 * in as a hash of whatever else sets this use apart. */
void ar_print_bound_source(ar_text *out, const ar_user_call *bound, uint64_t *suffix);

#endif
