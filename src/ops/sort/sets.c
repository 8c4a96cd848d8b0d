/* Set functions. Once the elements are sorted, equal ones are neighbours. */
#include "ops/core/views.h"
#include "ops/index/gather.h"
#include "ops/reduce/scan.h"
#include "ops/sort/sort.h"

static ar_node *ascending(ar_call *call, ar_node *vector)
{
    return ar_sort_along(call, vector, 0, false, AR_SORTED_VALUES).values;
}

static ar_node *order_of_part(ar_call *call, ar_op part, ar_node *vector)
{
    return ar_sort_along(call, ar_apply(call, part, vector, NULL), 0, false, AR_SORTED_POSITIONS)
        .positions;
}

static ar_sorted sort_any_type(ar_call *call, ar_node *vector, int wanted)
{
    if (!vector || !ar_dtype_is(vector->dtype, AR_KIND_COMPLEX))
        return ar_sort_along(call, vector, 0, false, wanted);
    ar_node *first = order_of_part(call, AR_OP_IMAG, vector);
    ar_node *both = ar_gather(
        call, first, order_of_part(call, AR_OP_REAL, ar_gather(call, vector, first, 0)), 0);
    return (ar_sorted){ar_gather(call, vector, both, 0),
                       wanted & AR_SORTED_POSITIONS ? both : NULL};
}

/* `sorted` has the node's type, and is not empty. */
static ar_node *is_among(ar_call *call, ar_node *node, ar_node *sorted, ar_node *places)
{
    if (call->error)
        return NULL;
    places = ar_apply(call, AR_OP_MIN, places, ar_weak_int(call, sorted->size - 1));
    return ar_apply(call, AR_OP_EQ, ar_gather(call, sorted, places, 0), node);
}

static ar_node *is_in_real(ar_call *call, ar_node *node, ar_node *set)
{
    ar_node *sorted = ascending(call, set);
    return is_among(call, node, sorted, ar_search(call, sorted, node, false));
}

/* A number whose parts both occur in the set is named by their places there, in one i64. */
static ar_node *is_in_complex(ar_call *call, ar_node *node, ar_node *set)
{
    ar_node *known[2], *places[2], *set_places[2], *radix = ar_weak_int(call, set->size);
    for (int i = 0; i < 2; i++) {
        ar_node *part = ar_apply(call, i ? AR_OP_IMAG : AR_OP_REAL, node, NULL);
        ar_node *set_part = ar_apply(call, i ? AR_OP_IMAG : AR_OP_REAL, set, NULL);
        ar_node *sorted = ascending(call, set_part);
        places[i] = ar_search(call, sorted, part, false);
        set_places[i] = ar_search(call, sorted, set_part, false);
        known[i] = is_among(call, part, sorted, places[i]);
    }
    ar_node *names = ar_apply(call, AR_OP_MUL, places[0], radix);
    ar_node *set_names = ar_apply(call, AR_OP_MUL, set_places[0], radix);
    ar_node *named = is_in_real(call, ar_apply(call, AR_OP_ADD, names, places[1]),
                                ar_apply(call, AR_OP_ADD, set_names, set_places[1]));
    return ar_apply(call, AR_OP_AND, named, ar_apply(call, AR_OP_AND, known[0], known[1]));
}

/* Both have one type. */
static ar_node *is_in(ar_call *call, ar_node *node, ar_node *set)
{
    set = ar_as_vector(call, set);
    if (call->error)
        return NULL;
    if (!set->size)
        return ar_fill_int(call, node->device, 0, AR_BOOL, node->rank, node->dims);
    return (ar_dtype_is(node->dtype, AR_KIND_COMPLEX) ? is_in_complex : is_in_real)(call, node,
                                                                                    set);
}

ar_array ar_isin(ar_array a, ar_array set, bool invert)
{
    ar_call call = ar_begin(__func__);
    ar_node *pair[2];
    ar_node *found = ar_read_pair(&call, a, set, pair) ? is_in(&call, pair[0], pair[1]) : NULL;
    return ar_finish(&call, invert ? ar_apply(&call, AR_OP_NOT, found, NULL) : found);
}

/* The elements in order, cut into runs of equal ones. */
typedef struct {
    ar_sorted sorted;
    ar_selection heads; /* the first of each run */
} runs;

/* Evaluates. The sort's results are stored first, or they would be worked out again. */
static runs find_runs(ar_call *call, ar_node *node, bool with_positions)
{
    ar_sorted sorted = sort_any_type(call, ar_as_vector(call, node),
                                     AR_SORTED_VALUES | (with_positions ? AR_SORTED_POSITIONS : 0));
    if (!sorted.values ||
        !ar_realize(call, (ar_node *[]){sorted.values, sorted.positions}, 1 + with_positions))
        return (runs){0};
    int64_t size = sorted.values->size;
    ar_node *heads = ar_fill_int(call, sorted.values->device, 1, AR_BOOL, 1, &size);
    if (size > 1)
        heads = ar_update_slice(call, heads,
                                ar_apply(call, AR_OP_NE,
                                         ar_run_along(call, sorted.values, 0, 1, size - 1),
                                         ar_run_along(call, sorted.values, 0, 0, size - 1)),
                                (int64_t[]){1});
    return (runs){sorted, ar_count_true(call, heads)};
}

static ar_node *first_of_each(ar_call *call, const runs *found, ar_node *vector)
{
    return ar_selected(call, vector, found->heads, 0);
}

static ar_node *run_lengths(ar_call *call, const runs *found)
{
    ar_node *starts = ar_true_positions(call, found->heads);
    if (!found->heads.mask || !starts || !starts->size)
        return starts;
    ar_node *ends =
        ar_fill_int(call, starts->device, found->heads.mask->size, AR_I64, 1, &starts->size);
    ends = ar_update_slice(call, ends, ar_run_along(call, starts, 0, 1, starts->size - 1),
                           (int64_t[]){0});
    return ar_apply(call, AR_OP_SUB, ends, starts);
}

/* The number of each element's run, in the elements' own order and shape. */
static ar_node *run_numbers(ar_call *call, const runs *found, const ar_shape *shape)
{
    ar_node *numbers = ar_scanned(call, AR_OP_ADD, found->heads.mask, 0, AR_I32, false);
    numbers = ar_apply(call, AR_OP_SUB, numbers, ar_weak_int(call, 1));
    if (!numbers)
        return NULL;
    ar_node *blank = ar_fill_int(call, numbers->device, 0, AR_I32, 1, &numbers->size);
    numbers = ar_scatter(call, blank, found->sorted.positions, numbers, 0, AR_SCATTER_SET_DISTINCT);
    return ar_reshaped(call, ar_cast(call, numbers, AR_I64), shape->rank, shape->dims);
}

/* Fills in `values`, and those of the others that are not null. */
static void unique(const char *function, ar_array a, ar_array *values, ar_array *indices,
                   ar_array *inverse, ar_array *counts)
{
    ar_call call = ar_begin(function);
    ar_node *node = ar_dense(&call, a);
    ar_shape shape = node ? ar_node_shape(node) : AR_SCALAR_SHAPE;
    runs found = find_runs(&call, node, indices || inverse);
    ar_node *results[4] = {first_of_each(&call, &found, found.sorted.values)};
    ar_array *places[4] = {values};
    int count = 1;
    if (indices) {
        results[count] = first_of_each(&call, &found, found.sorted.positions);
        places[count++] = indices;
    }
    if (inverse) {
        results[count] = run_numbers(&call, &found, &shape);
        places[count++] = inverse;
    }
    if (counts) {
        results[count] = run_lengths(&call, &found);
        places[count++] = counts;
    }
    ar_finish_all(&call, count, results, places);
}

ar_unique_all_result ar_unique_all(ar_array a)
{
    ar_unique_all_result all;
    unique(__func__, a, &all.values, &all.indices, &all.inverse_indices, &all.counts);
    return all;
}

ar_unique_counts_result ar_unique_counts(ar_array a)
{
    ar_unique_counts_result result;
    unique(__func__, a, &result.values, NULL, NULL, &result.counts);
    return result;
}

ar_unique_inverse_result ar_unique_inverse(ar_array a)
{
    ar_unique_inverse_result result;
    unique(__func__, a, &result.values, NULL, &result.inverse_indices, NULL);
    return result;
}

static ar_node *distinct(ar_call *call, ar_node *node)
{
    runs found = find_runs(call, node, false);
    return first_of_each(call, &found, found.sorted.values);
}

ar_array ar_unique_values(ar_array a)
{
    ar_call call = ar_begin(__func__);
    return ar_finish(&call, distinct(&call, ar_dense(&call, a)));
}

ar_array ar_union1d(ar_array a, ar_array b)
{
    ar_call call = ar_begin(__func__);
    ar_node *pair[2];
    ar_read_pair(&call, a, b, pair);
    for (int i = 0; i < 2; i++)
        pair[i] = ar_as_vector(&call, pair[i]);
    return ar_finish(&call, distinct(&call, ar_join(&call, 2, pair, 0)));
}

ar_array ar_intersect1d(ar_array a, ar_array b)
{
    ar_call call = ar_begin(__func__);
    ar_node *pair[2];
    if (!ar_read_pair(&call, a, b, pair) || !ar_make_bundle(&call, pair[0], pair[1], NULL))
        return ar_finish(&call, NULL);
    ar_node *candidates = distinct(&call, pair[0]);
    ar_realize(&call, &candidates, 1);
    ar_selection shared = ar_count_true(&call, is_in(&call, candidates, pair[1]));
    return ar_finish(&call, ar_selected(&call, candidates, shared, 0));
}
