/* Python's and NumPy's numbers, as the library's weak scalars. */
#ifndef AR_PYTHON_NUMBERS_H
#define AR_PYTHON_NUMBERS_H

#include "binding.h"

/* Exactly an int, a float or a complex: what takes its type from the array that it meets. */
static inline bool is_weak_number(PyObject *object)
{
    return PyFloat_CheckExact(object) || PyLong_CheckExact(object) || PyComplex_CheckExact(object);
}

/* The type of a bool or of one of NumPy's scalars, else AR_NO_DTYPE. */
ar_dtype dtype_of_number(PyObject *object);

static inline bool is_plain_number(PyObject *object)
{
    return is_weak_number(object) || dtype_of_number(object);
}

/* A weak scalar that is to become `dtype`, which is AR_NO_DTYPE if that is not known. As in NumPy,
 * a float for an integer type is truncated, and raises if it is NaN or infinite. */
bool convert_number(PyObject *number, ar_dtype dtype, ar_array *handle);

#endif
