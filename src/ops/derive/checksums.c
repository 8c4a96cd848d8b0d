/* Whether a checkpoint's function has computed the same when it is called again.
 *
 * The values are compared, and not the work that was recorded, since that also depends on what has
 * been evaluated meanwhile. Sums may then round differently, so there is a tolerance. */
#include "base/util.h"
#include "ops/derive/derive.h"

#include <stdlib.h>

/* 2^32 over the golden ratio, as an i32. */
#define SCATTERING (-1640531535)

static bool has_floats(ar_array a)
{
    return !ar_is_sparse(a) && ar_dtype_is(ar_dtype_of(a), AR_KINDS_INEXACT) && ar_size(a) > 0;
}

/* The elements as constants, in one row of at least 32 bits. */
static ar_array row_of(ar_array a)
{
    a = ar_reshape(ar_unwatched(__func__, a, AR_ROLE("a"), false), AR_SHAPE(ar_size(a)));
    return ar_dtype_is_half(ar_dtype_of(a)) ? ar_astype(a, AR_F32) : a;
}

/* The weights lie all over -1 to 1, so that changes do not cancel, as those of a shift would. */
ar_array ar_checksum(ar_array a)
{
    if (!has_floats(a))
        return AR_NONE;
    ar_scope scope = ar_scope_begin();
    ar_array row = row_of(a);
    ar_array n = ar_add(ar_astype(ar_positions_beside(row, ar_size(a), 0, 1), AR_I32), ar_int(1));
    ar_array scattered = ar_astype(ar_mul(ar_mul(n, n), ar_int(SCATTERING)), AR_F32);
    ar_array terms = ar_mul(row, ar_mul(scattered, ar_num(0x1p-31)));
    return ar_scope_end(scope, ar_sum(terms, AR_ALL_AXES));
}

static double epsilon_of(ar_array a)
{
    return 2 / (double)ar_bit(ar_dtype_precision(ar_dtype_of(a)));
}

static ar_status add_length(ar_array a, double factor, double *sum)
{
    double length = 0;
    if (has_floats(a))
        AR_TRY(ar_to_double(ar_vector_norm(row_of(a), AR_ALL_AXES, 2), &length));
    *sum += factor * length;
    return AR_OK;
}

/* Half of an output's digits must agree. One that is what is left when terms cancel has no digit of
 * its own, so the rounding of the inputs is allowed too. */
static ar_status check_change(const char *function, const ar_operation *op, ar_array output,
                              ar_array change)
{
    double size = 0, allowed = 0;
    AR_TRY(ar_to_double(change, &size));
    if (size == 0)
        return AR_OK;
    AR_TRY(add_length(output, ar_square_root(epsilon_of(output)) / 4, &allowed));
    for (int i = 0; size > allowed && i < op->input_count; i++)
        if (has_floats(op->inputs[i]))
            AR_TRY(add_length(op->inputs[i], 4 * epsilon_of(op->inputs[i]), &allowed));
    ar_call call = ar_begin(function);
    if (size > allowed)
        ar_raise(&call, AR_ERR_ARGUMENT,
                 "the function gave other results when it was called again on the way back; "
                 "something that it reads has changed, so pass that to it as an array");
    return ar_finish_status(&call);
}

ar_status ar_check_repetition(const char *function, const ar_operation *op,
                              const ar_array *checksums)
{
    ar_array *changes = calloc((size_t)op->output_count, sizeof *changes);
    if (!changes)
        return ar_out_of_memory();
    for (int i = 0; i < op->output_count; i++)
        changes[i] = checksums[i].bits && has_floats(op->outputs[i])
                         ? ar_abs(ar_sub(ar_checksum(op->outputs[i]), checksums[i]))
                         : ar_num(0);
    ar_status status = ar_eval_many(op->output_count, changes);
    for (int i = 0; status == AR_OK && i < op->output_count; i++)
        status = check_change(function, op, op->outputs[i], changes[i]);
    free(changes);
    return status;
}
