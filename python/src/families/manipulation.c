/* Rearranging, joining and picking. The results are values, never views. */
#include "binding.h"

FAMILY(manipulation);

BIND(reshape, ar_reshape, ARRAY, SHAPE)
BIND(permute_dims, ar_permute_dims, ARRAY, AXES)
BIND(broadcast_to, ar_broadcast_to, ARRAY, SHAPE)
BIND(moveaxis, ar_moveaxis, ARRAY, AXES, AXES)
BIND(roll, ar_roll, ARRAY, AXES, SHAPE)
BIND(concat, ar_concat, ARRAYS, INT)
BIND(stack, ar_stack, ARRAYS, INT)
BIND(tile, ar_tile, ARRAY, SHAPE)
BIND(repeat, ar_repeat, ARRAY, ARRAY, INT)
BIND(take, ar_take, ARRAY, ARRAY, INT)
BIND(take_along_axis, ar_take_along_axis, ARRAY, ARRAY, INT)

FUNCTION(broadcast_shapes, SHAPE, SHAPE)
{
    ar_shape shape;
    ar_status status = ar_broadcast_shapes(2, (ar_shape[]){in[0].shape, in[1].shape}, &shape);
    return status == AR_OK ? wrap_shape(&shape) : wrap_status(status);
}
