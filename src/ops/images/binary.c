/* Binary morphology. */
#include "ops/images/spread.h"

#include <stdlib.h>

/* From the bits of an image that is not empty to those of the result. */
typedef ar_node *morphing(ar_call *call, ar_spreading *how, ar_node *words);

static ar_node *dilate(ar_call *call, ar_spreading *how, ar_node *words)
{
    ar_reflect_footprint(&how->structure);
    words = ar_spread(call, how, words);
    ar_reflect_footprint(&how->structure);
    return words;
}

static ar_node *erode(ar_call *call, ar_spreading *how, ar_node *words)
{
    ar_spreading opposite = *how;
    opposite.border = !how->border;
    words = ar_spread(call, &opposite, ar_apply(call, AR_OP_NOT, words, NULL));
    return ar_apply(call, AR_OP_NOT, words, NULL);
}

static ar_node *open_up(ar_call *call, ar_spreading *how, ar_node *words)
{
    return dilate(call, how, erode(call, how, words));
}

static ar_node *close_up(ar_call *call, ar_spreading *how, ar_node *words)
{
    return erode(call, how, dilate(call, how, words));
}

static ar_node *propagate(ar_call *call, ar_spreading *how, ar_node *words)
{
    how->iterations = -1;
    return dilate(call, how, words);
}

static ar_node *fill(ar_call *call, ar_spreading *how, ar_node *words)
{
    ar_node *nothing = ar_fill_int(call, words->device, 0, AR_U32, words->rank, words->dims);
    how->mask = ar_apply(call, AR_OP_NOT, words, NULL);
    how->border = true;
    return ar_apply(call, AR_OP_NOT, propagate(call, how, nothing), NULL);
}

static ar_node *read_mask(ar_call *call, const ar_image *image, const ar_node *node, ar_array mask)
{
    ar_node *given = ar_dense(call, mask);
    if (!given || !ar_check_together(call, "the arrays", node->device, given->device))
        return NULL;
    if (!ar_have_one_shape(given, node))
        return ar_raise(call, AR_ERR_SHAPE, "the mask has shape %s, but the array %s",
                        AR_SHAPE_OF(given), AR_SHAPE_OF(node));
    return node->size ? ar_pack_bits(call, ar_as_image(call, image, given)) : NULL;
}

static ar_node *morphed(ar_call *call, ar_spreading *how, morphing *morph)
{
    ar_node *node = how->image.node;
    ar_node *words = node->size ? ar_pack_bits(call, node) : NULL;
    node = words ? ar_unpack_bits(call, &how->image, morph(call, how, words))
                 : ar_cast(call, node, AR_BOOL);
    return ar_from_image(call, &how->image, node);
}

static ar_array binary(const char *name, morphing *morph, ar_array a, ar_array structure,
                       const ar_axes *axes, const ar_binary_options *given)
{
    ar_call call = ar_begin(name);
    ar_binary_options options = {0};
    ar_spreading how = {0};
    ar_node *node = ar_dense(&call, a), *result = NULL;
    if (ar_read_image(&call, node, axes, &how.image) &&
        ar_read_options(&call, &options, sizeof options, given) && options.mask.bits)
        how.mask = read_mask(&call, &how.image, node, options.mask);
    how.border = options.border_value;
    how.iterations = options.iterations ? options.iterations : 1;
    if (!call.error &&
        ar_read_footprint(&call, &how.image, structure, &options.origin, &how.structure))
        result = morphed(&call, &how, morph);
    free(how.structure.cells);
    return ar_finish(&call, result);
}

#define BINARY(name, morph)                                                                        \
    ar_array name(ar_array a, ar_array structure, ar_axes axes, const ar_binary_options *options)  \
    {                                                                                              \
        return binary(__func__, morph, a, structure, &axes, options);                              \
    }

BINARY(ar_binary_erosion, erode)
BINARY(ar_binary_dilation, dilate)
BINARY(ar_binary_opening, open_up)
BINARY(ar_binary_closing, close_up)
BINARY(ar_binary_propagation, propagate)
BINARY(ar_binary_fill_holes, fill)

static ar_node *find_none(ar_call *call, ar_spreading *how, ar_node *words)
{
    return ar_apply(call, AR_OP_NOT, ar_spread(call, how, words), NULL);
}

ar_array ar_binary_hit_or_miss(ar_array a, ar_array hits, ar_array misses, ar_axes axes,
                               ar_shape hit_origin, ar_shape miss_origin)
{
    ar_call call = ar_begin(__func__);
    ar_image image;
    ar_read_image(&call, ar_dense(&call, a), &axes, &image);
    ar_spreading hit = {image, .iterations = 1}, miss = {image, .iterations = 1};
    ar_footprint *others = &miss.structure;
    ar_node *result = NULL;
    if (!call.error && ar_read_footprint(&call, &hit.image, hits, &hit_origin, &hit.structure) &&
        ar_read_footprint_as(&call, &hit.image, misses.bits ? misses : hits, AR_ROLE("misses"),
                             &miss_origin, others)) {
        for (int64_t i = 0; !misses.bits && i < others->size; i++) {
            others->cells[i] = !others->cells[i];
            others->count += others->cells[i] ? 1 : -1;
        }
        result = morphed(&call, &hit, erode);
        result = ar_apply(&call, AR_OP_AND, result, morphed(&call, &miss, find_none));
    }
    free(hit.structure.cells);
    free(others->cells);
    return ar_finish(&call, result);
}
