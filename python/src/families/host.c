/* Copying between arrays and Python's buffers and numbers. */
#include "array/array.h"

FAMILY(host);

static bool fills(const Py_buffer *view, ar_dtype dtype, const ar_shape *shape)
{
    uint64_t bytes = ar_dtype_size(dtype);
    bool overflow = false;
    for (int axis = 0; axis < shape->rank; axis++)
        overflow |= __builtin_mul_overflow(bytes, shape->dims[axis], &bytes);
    if (bytes == (uint64_t)view->len && (!overflow || bytes == 0))
        return true;
    PyErr_Format(PyExc_ValueError, "%zd bytes are not the size of that shape and type", view->len);
    return false;
}

FUNCTION(from_buffer, OBJECT, DTYPE, SHAPE)
{
    Py_buffer view;
    if (PyObject_GetBuffer(in[0].object, &view, PyBUF_ANY_CONTIGUOUS) < 0)
        return NULL;
    ar_array result = AR_NONE;
    if (fills(&view, in[1].dtype, &in[2].shape))
        WITHOUT_GIL(result = ar_from_host(view.buf, in[1].dtype, in[2].shape));
    PyBuffer_Release(&view);
    return result.bits ? never_scalar(wrap_array(result)) : NULL;
}

FUNCTION(read_into, ARRAY, OBJECT)
{
    Py_buffer view;
    if (PyObject_GetBuffer(in[1].object, &view, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE) < 0)
        return NULL;
    ar_status status;
    WITHOUT_GIL(status = ar_to_host(in[0].array, view.buf, (size_t)view.len));
    PyObject *result = wrap_status(status);
    PyBuffer_Release(&view);
    return result;
}

typedef union {
    int64_t integer;
    uint64_t natural;
    float narrow[2];
    double wide[2];
} element;

static ar_status read_element(ar_array a, ar_dtype dtype, element *value)
{
    if (ar_isdtype(dtype, AR_DTYPES_REAL_FLOATING))
        return ar_to_double(a, value->wide);
    if (dtype == AR_U64 || ar_isdtype(dtype, AR_DTYPES_COMPLEX_FLOATING))
        return ar_to_host(a, value, ar_dtype_size(dtype));
    return ar_to_int64(a, &value->integer);
}

FUNCTION(item, ARRAY)
{
    if (ar_size(in[0].array) != 1)
        return PyErr_Format(PyExc_ValueError, "an array of %lld elements is not one number",
                            (long long)ar_size(in[0].array));
    ar_dtype dtype = ar_dtype_of(in[0].array);
    element value;
    ar_status status;
    WITHOUT_GIL(status = read_element(in[0].array, dtype, &value));
    if (status != AR_OK)
        return wrap_status(status);
    switch (dtype) {
    case AR_BOOL:
        return PyBool_FromLong(value.integer != 0);
    case AR_U64:
        return PyLong_FromUnsignedLongLong(value.natural);
    case AR_C64:
        return PyComplex_FromDoubles(value.narrow[0], value.narrow[1]);
    case AR_C128:
        return PyComplex_FromDoubles(value.wide[0], value.wide[1]);
    default:
        return ar_isdtype(dtype, AR_DTYPES_INTEGRAL) ? PyLong_FromLongLong(value.integer)
                                                     : PyFloat_FromDouble(value.wide[0]);
    }
}
