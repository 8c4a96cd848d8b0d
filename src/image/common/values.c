#include "image/common/values.h"

#include "image/common/call.h"

#include <float.h>
#include <math.h>
#include <string.h>

ar_dtype ar_image_widest_float(ar_array a)
{
    ar_device_info info;
    bool lacks = ar_device_of(a) >= 0 &&
                 ar_get_device_info(ar_backend_of(a), ar_device_of(a), &info) == AR_OK &&
                 !info.has_f64;
    return lacks ? AR_F32 : AR_F64;
}

ar_dtype ar_image_float_type(ar_array a)
{
    ar_dtype dtype = ar_dtype_of(a);
    if (ar_isdtype(dtype, AR_DTYPES_REAL_FLOATING))
        return dtype == AR_F64 ? AR_F64 : AR_F32;
    return ar_image_widest_float(a);
}

double ar_image_epsilon(ar_array a)
{
    return ar_dtype_of(a) == AR_F32 ? FLT_EPSILON : DBL_EPSILON;
}

double ar_image_white(ar_dtype dtype)
{
    ar_integer_info info;
    bool is_integer = ar_isdtype(dtype, AR_DTYPES_INTEGRAL) && ar_iinfo(dtype, &info) == AR_OK;
    return is_integer ? (double)info.max : 1;
}

static ar_array scaled(ar_array a)
{
    double white = ar_image_white(ar_dtype_of(a));
    ar_array values = ar_astype(a, ar_image_float_type(a));
    if (white == 1)
        return values;
    values = ar_mul(values, ar_num(1 / white));
    bool is_signed = ar_isdtype(ar_dtype_of(a), AR_DTYPES_SIGNED_INTEGER);
    return is_signed ? ar_maximum(values, ar_num(-1)) : values;
}

ar_array ar_image_as_float(ar_array a)
{
    ar_image_call call = ar_image_begin(__func__);
    return ar_image_finish(&call, ar_image_operand(&call, a, "the image", 0) ? scaled(a) : AR_NONE);
}

ar_array ar_image_beside(ar_array like, ar_array a)
{
    bool is_there = ar_device_of(like) < 0 || (ar_device_of(like) == ar_device_of(a) &&
                                               strcmp(ar_backend_of(like), ar_backend_of(a)) == 0);
    return is_there ? a : ar_to_device(a, ar_backend_of(like), ar_device_of(like));
}

ar_array ar_image_scalar(ar_array like, double value)
{
    return ar_image_beside(like, ar_full(ar_num(value), ar_dtype_of(like), AR_SCALAR_SHAPE));
}

ar_axes ar_image_last_axes(int count, bool keep)
{
    ar_axes axes = {.count = count, .keep = keep};
    for (int i = 0; i < count; i++)
        axes.axes[i] = i - count;
    return axes;
}

ar_array ar_image_positions(ar_array like, ar_dtype dtype, int64_t count, int later_axes)
{
    ar_array positions = ar_image_beside(like, ar_arange(AR_I32, 0, (double)count, 1));
    return ar_expand_dims(ar_astype(positions, dtype), ar_image_last_axes(later_axes, false));
}

ar_array ar_image_pad(ar_array a, ar_shape before, ar_shape after, ar_pad_mode boundary,
                      double value)
{
    ar_shape all_before = {.rank = ar_ndim(a)}, all_after = all_before;
    for (int i = 0, axis = all_before.rank - before.rank; axis >= 0 && i < before.rank; i++) {
        all_before.dims[axis + i] = before.dims[i];
        all_after.dims[axis + i] = after.dims[i];
    }
    if (boundary == AR_PAD_CONSTANT && value != 0)
        return ar_pad_with(a, ar_num(value), all_before, all_after);
    return ar_pad(a, all_before, all_after, boundary);
}

ar_array ar_image_finite_extreme(ar_array a, ar_axes axes, bool greatest)
{
    ar_array finite = ar_where(ar_isfinite(a), a, ar_num(greatest ? -INFINITY : INFINITY));
    return (greatest ? ar_max : ar_min)(finite, axes);
}

static void pass_on(void *context, const ar_array *inputs, const ar_array *outputs,
                    const ar_array *given, ar_array *results)
{
    (void)context, (void)inputs, (void)outputs;
    results[0] = given[0];
}

ar_array ar_image_with_derivatives_of(ar_array value, ar_array model)
{
    if (!ar_tapes_watching(model))
        return value;
    ar_custom_rule rule = {sizeof rule, .backward = pass_on, .forward = pass_on,
                           .ignores_values = true};
    value = ar_stop_gradient(value);
    ar_attach_rule(1, &model, 1, &value, &rule, &value);
    return value;
}
