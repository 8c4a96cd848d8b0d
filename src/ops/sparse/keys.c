/* Entries by their row-major positions. Sorting those, and adding up what is equal, puts any list
 * of entries into CSR form. */
#include "ops/index/gather.h"
#include "ops/index/places.h"
#include "ops/reduce/scan.h"
#include "ops/sort/sort.h"
#include "ops/sparse/sparse.h"

ar_node *ar_runs_of(ar_call *call, ar_node *pointers, int64_t count)
{
    if (call->error)
        return NULL;
    ar_node *places = ar_positions(call, pointers->device, pointers->dtype, 0, 1, &count);
    if (!places || !count)
        return places;
    ar_node *after = ar_cast(call, ar_search(call, pointers, places, true), pointers->dtype);
    return ar_apply(call, AR_OP_SUB, after, ar_weak_int(call, 1));
}

ar_node *ar_sparse_rows(ar_call *call, ar_node *sparse)
{
    return ar_runs_of(call, ar_sparse_pointers(sparse), ar_sparse_values(sparse)->size);
}

ar_node *ar_make_keys(ar_call *call, const int64_t dims[2], ar_node *rows, ar_node *columns)
{
    ar_dtype dtype = ar_position_dtype((dims[0] + 1) * dims[1]);
    ar_node *starts =
        ar_apply(call, AR_OP_MUL, ar_cast(call, rows, dtype), ar_weak_int(call, dims[1]));
    return ar_apply(call, AR_OP_ADD, starts, ar_cast(call, columns, dtype));
}

ar_node *ar_sparse_keys(ar_call *call, ar_node *sparse)
{
    return ar_make_keys(call, sparse->dims, ar_sparse_rows(call, sparse),
                        ar_sparse_columns(sparse));
}

ar_node *ar_pointers_into(ar_call *call, ar_node *sorted, int64_t count, int64_t step)
{
    int64_t length = count + 1;
    if (call->error)
        return NULL;
    if (!sorted->size)
        return ar_fill_int(call, sorted->device, 0, AR_I32, 1, &length);
    ar_node *numbers = ar_positions(call, sorted->device, sorted->dtype, 0, 1, &length);
    ar_node *firsts = ar_apply(call, AR_OP_MUL, numbers, ar_weak_int(call, step));
    return firsts ? ar_search(call, sorted, firsts, false) : NULL;
}

ar_node *ar_sparse_from_sorted(ar_call *call, const int64_t dims[2], ar_node *keys, ar_node *values)
{
    ar_node *columns = ar_apply(call, AR_OP_REM, keys, ar_weak_int(call, dims[1]));
    return ar_sparse_from_nodes(call, dims, ar_pointers_into(call, keys, dims[0], dims[1]), columns,
                                values);
}

/* Whether each key differs from the one before it or, with `ahead`, after it; true at that end. */
static ar_node *differs(ar_call *call, ar_node *keys, bool ahead)
{
    int64_t pairs = keys->size - 1, one = 1;
    ar_node *unlike = ar_apply(call, AR_OP_NE, ar_view(call, keys, 1, &pairs, &one, 0),
                               ar_view(call, keys, 1, &pairs, &one, 1));
    ar_node *truths = ar_fill_int(call, keys->device, 1, AR_BOOL, 1, &keys->size);
    return ar_update_slice(call, truths, unlike, (int64_t[]){!ahead});
}

/* By a scan, which is as quick for one long run as for many short ones. */
static void add_up_runs(ar_call *call, ar_node **keys, ar_node **values)
{
    ar_selection lasts = ar_count_true(call, differs(call, *keys, true));
    if (call->error || lasts.count == (*keys)->size)
        return;
    bool truths = (*values)->dtype == AR_BOOL;
    ar_node *sums = ar_scanned_runs(call, AR_OP_ADD, *values, differs(call, *keys, false), 0,
                                    truths ? AR_I32 : (*values)->dtype, false);
    *values = sums ? ar_selected(call, sums, lasts, 0) : NULL;
    *keys = ar_selected(call, *keys, lasts, 0);
}

void ar_add_up_by_key(ar_call *call, ar_node **keys, ar_node **values)
{
    if (call->error || (*keys)->size <= 1)
        return;
    ar_sorted sorted = ar_sort_along(call, *keys, 0, false, AR_SORTED_VALUES | AR_SORTED_POSITIONS);
    *keys = sorted.values;
    *values = ar_gather(call, *values, sorted.positions, 0);
    if (!call->error && ar_realize(call, (ar_node *[]){*keys, *values}, 2))
        add_up_runs(call, keys, values);
}

ar_node *ar_sparse_from_keys(ar_call *call, const int64_t dims[2], ar_node *keys, ar_node *values,
                             ar_dtype dtype)
{
    values = ar_widened(call, values, dtype);
    ar_add_up_by_key(call, &keys, &values);
    return ar_sparse_from_sorted(call, dims, keys, ar_cast(call, values, dtype));
}
