/* The operators of Array. */
#include "array/selection.h"

static PyObject *apply_binary(ufunc *function, PyObject *left, PyObject *right)
{
    return apply_ufunc(function, (PyObject *[]){left, right});
}

/* As NumPy's "same_kind" casts go: to a type of the same kind, or of a later one. */
static int kind_order(ar_dtype dtype)
{
    static const int kinds[] = {AR_DTYPES_BOOL, AR_DTYPES_UNSIGNED_INTEGER,
                                AR_DTYPES_SIGNED_INTEGER, AR_DTYPES_REAL_FLOATING};
    int order = 0;
    while (order < 4 && !ar_isdtype(dtype, kinds[order]))
        order++;
    return order;
}

static bool check_fit(PyObject *target, PyObject *result)
{
    if (!same_shape(target, result))
        return PyErr_Format(PyExc_ValueError,
                            "an in-place operator cannot change the array's shape");
    return dtype_of(result) == dtype_of(target) ||
           kind_order(dtype_of(result)) <= kind_order(dtype_of(target)) ||
           PyErr_Format(PyExc_TypeError, "an in-place operator cannot store %s in an array of %s",
                        ar_dtype_name(dtype_of(result)), ar_dtype_name(dtype_of(target)));
}

/* As replace_array does. */
static int store(PyObject *target, PyObject *result, uint64_t writes)
{
    if (!check_fit(target, result))
        return -1;
    ar_dtype dtype = dtype_of(target);
    ar_array value = borrow_array(result), cast = AR_NONE;
    if (dtype_of(result) != dtype)
        RECORDING(cast = ar_astype(value, dtype));
    int outcome = replace_array(target, cast.bits ? cast : value, writes);
    if (cast.bits)
        ar_release(cast);
    end_borrowing(result, value);
    return outcome;
}

/* Left to an array of another library, such as a column of pandas, `a += b` would only bind the
 * name anew, and the write would be lost. */
static PyObject *apply_to_elements(ufunc *function, PyObject *array, PyObject *other)
{
    PyObject *result = apply_binary(function, array, other);
    if (result != Py_NotImplemented || !PyObject_HasAttrString(other, "__array__"))
        return result;
    Py_DECREF(result);
    PyObject *elements = call_converter("as_argument", other, array);
    result = elements ? apply_binary(function, array, elements) : NULL;
    Py_XDECREF(elements);
    return result;
}

/* A scalar is a value, so its name is bound to the result. If another thread writes to an array
 * meanwhile, the result is computed again. */
static PyObject *apply_in_place(ufunc *function, PyObject *array, PyObject *other)
{
    if (is_scalar(array))
        return Py_NewRef(Py_NotImplemented);
    int outcome = check_writable(array) ? 0 : -1;
    while (outcome == 0) {
        uint64_t writes = owner_of(array)->writes;
        PyObject *result = apply_to_elements(function, array, other);
        if (!result || result == Py_NotImplemented)
            return result;
        result = values_to_write(array, result);
        if (!result)
            return NULL;
        outcome = store(array, result, writes);
        Py_DECREF(result);
    }
    return outcome > 0 ? Py_NewRef(array) : NULL;
}

extern ufunc ufunc_pow, ufunc_multiply, ufunc_less, ufunc_less_equal, ufunc_equal, ufunc_not_equal,
    ufunc_greater, ufunc_greater_equal;

static PyObject *power(PyObject *left, PyObject *right, PyObject *modulus)
{
    return modulus == Py_None ? apply_binary(&ufunc_pow, left, right)
                              : Py_NewRef(Py_NotImplemented);
}

static PyObject *power_in_place(PyObject *left, PyObject *right, PyObject *modulus)
{
    return modulus == Py_None ? apply_in_place(&ufunc_pow, left, right)
                              : Py_NewRef(Py_NotImplemented);
}

static bool repeats(PyObject *sequence, PyObject *count)
{
    return (PyList_Check(sequence) || PyTuple_Check(sequence)) &&
           ar_isdtype(dtype_of(count), AR_DTYPES_INTEGRAL) && is_scalar(count);
}

/* [0] * n is Python's repetition where n is an integer scalar. */
static PyObject *multiply(PyObject *left, PyObject *right)
{
    if (repeats(left, right) || repeats(right, left))
        return Py_NewRef(Py_NotImplemented);
    return apply_binary(&ufunc_multiply, left, right);
}

static PyObject *multiply_in_place(PyObject *left, PyObject *right)
{
    return apply_in_place(&ufunc_multiply, left, right);
}

static PyObject *compare(PyObject *left, PyObject *right, int relation)
{
    static ufunc *const functions[] = {
        [Py_LT] = &ufunc_less,      [Py_LE] = &ufunc_less_equal, [Py_EQ] = &ufunc_equal,
        [Py_NE] = &ufunc_not_equal, [Py_GT] = &ufunc_greater,    [Py_GE] = &ufunc_greater_equal,
    };
    PyObject *result = apply_binary(functions[relation], left, right);
    if (result != Py_NotImplemented || (relation != Py_EQ && relation != Py_NE))
        return result;
    Py_DECREF(result);
    return call_helper("compare_with_object", Py_BuildValue("OOi", left, right, relation == Py_NE));
}

#define UNARY_OPERATORS(X)                                                                         \
    X(negative, negative)                                                                          \
    X(positive, positive)                                                                          \
    X(absolute, abs)                                                                               \
    X(invert, bitwise_invert)

#define BINARY_OPERATORS(X)                                                                        \
    X(add, add)                                                                                    \
    X(subtract, subtract)                                                                          \
    X(true_divide, divide)                                                                         \
    X(floor_divide, floor_divide)                                                                  \
    X(remainder, remainder)                                                                        \
    X(matrix_multiply, matmul)                                                                     \
    X(and, bitwise_and)                                                                            \
    X(or, bitwise_or)                                                                              \
    X(xor, bitwise_xor)                                                                            \
    X(lshift, bitwise_left_shift)                                                                  \
    X(rshift, bitwise_right_shift)

#define DEFINE_UNARY(slot, name)                                                                   \
    extern ufunc ufunc_##name;                                                                     \
    static PyObject *unary_##slot(PyObject *array)                                                 \
    {                                                                                              \
        return apply_ufunc(&ufunc_##name, &array);                                                 \
    }
UNARY_OPERATORS(DEFINE_UNARY)

#define DEFINE_BINARY(slot, name)                                                                  \
    extern ufunc ufunc_##name;                                                                     \
    static PyObject *binary_##slot(PyObject *left, PyObject *right)                                \
    {                                                                                              \
        return apply_binary(&ufunc_##name, left, right);                                           \
    }                                                                                              \
    static PyObject *in_place_##slot(PyObject *left, PyObject *right)                              \
    {                                                                                              \
        return apply_in_place(&ufunc_##name, left, right);                                         \
    }
BINARY_OPERATORS(DEFINE_BINARY)

#define UNARY_SLOT(slot, name) SLOT(Py_nb_##slot, unary_##slot),
#define BINARY_SLOTS(slot, name)                                                                   \
    SLOT(Py_nb_##slot, binary_##slot), SLOT(Py_nb_inplace_##slot, in_place_##slot),

const PyType_Slot operator_slots[] = {
    SLOT(Py_nb_power, power),         SLOT(Py_nb_inplace_power, power_in_place),
    SLOT(Py_nb_multiply, multiply),   SLOT(Py_nb_inplace_multiply, multiply_in_place),
    SLOT(Py_tp_richcompare, compare), UNARY_OPERATORS(UNARY_SLOT) BINARY_OPERATORS(BINARY_SLOTS){0},
};
