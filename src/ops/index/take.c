/* Reading and updating by one array of indices. */
#include "ops/core/bounds.h"
#include "ops/index/places.h"

/* Each of these checks its arguments, and fills in the places. */

static bool find_on_axis(ar_call *call, ar_node *node, ar_node *indices, int axis,
                         ar_places *places)
{
    bool negative;
    axis = call->error ? -1 : ar_resolve_axis(call, node, axis);
    if (!ar_check_indices(call, indices, node, axis, &negative) ||
        !ar_places_on_axis(call, node, indices, axis, places))
        return false;
    places->negative = negative;
    return true;
}

static bool find_along_axis(ar_call *call, ar_node *node, ar_node *indices, int axis,
                            ar_places *places)
{
    axis = call->error ? -1 : ar_resolve_axis(call, node, axis);
    if (axis < 0)
        return false;
    bool negative, fits = indices->rank == node->rank;
    for (int d = 0; fits && d < node->rank; d++)
        fits = d == axis || indices->dims[d] == node->dims[d] || indices->dims[d] == 1 ||
               node->dims[d] == 1;
    if (!fits)
        ar_raise(call, AR_ERR_SHAPE,
                 "indices of shape %s need the rank of shape %s, and to broadcast with it outside "
                 "axis %d",
                 AR_SHAPE_OF(indices), AR_SHAPE_OF(node), axis);
    if (!ar_check_indices(call, indices, node, axis, &negative) ||
        !ar_places_along_axis(call, node, indices, axis, places))
        return false;
    places->negative = negative;
    return true;
}

static bool find_flat(ar_call *call, ar_node *node, ar_node *indices, ar_places *places)
{
    bool negative;
    if (!ar_check_indices(call, indices, node, AR_FLATTENED, &negative))
        return false;
    *places = (ar_places){.rank = indices->rank,
                          .indices = indices,
                          .scale = 1,
                          .extent = node->size,
                          .negative = negative};
    for (int d = 0; d < indices->rank; d++)
        places->dims[d] = indices->dims[d];
    return true;
}

ar_array ar_take(ar_array a, ar_array indices, int axis)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a);
    ar_places places;
    bool found = find_on_axis(&call, node, ar_lookup_indices(&call, node, indices), axis, &places);
    return ar_finish(&call, found ? ar_read_places(&call, node, &places) : NULL);
}

ar_array ar_take_along_axis(ar_array a, ar_array indices, int axis)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a);
    ar_places places;
    bool found =
        find_along_axis(&call, node, ar_lookup_indices(&call, node, indices), axis, &places);
    return ar_finish(&call, found ? ar_read_places(&call, node, &places) : NULL);
}

ar_array ar_put(ar_array a, ar_array indices, ar_array values)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a), *picks = ar_lookup_indices(&call, node, indices);
    ar_node *given = ar_operand(&call, values);
    ar_places places;
    bool found = ar_make_bundle(&call, given, NULL, NULL) && find_flat(&call, node, picks, &places);
    return ar_finish(&call, found ? ar_write_places(&call, node, &places, given, false) : NULL);
}

ar_array ar_put_along_axis(ar_array a, ar_array indices, ar_array values, int axis)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a), *picks = ar_lookup_indices(&call, node, indices);
    ar_node *given = ar_operand(&call, values);
    ar_places places;
    bool found = ar_make_bundle(&call, given, NULL, NULL) &&
                 find_along_axis(&call, node, picks, axis, &places);
    return ar_finish(&call, found ? ar_write_places(&call, node, &places, given, false) : NULL);
}
