/* Arrays from the commonest lists: evenly nested, and of nothing but Python's floats and integers.
 * arrayrt._convert takes all others, and reports what is wrong with any. */
#include "array/array.h"

FAMILY(host);

typedef union {
    double real;
    int64_t integer;
} element;

typedef struct {
    ar_shape shape;
    bool floats;
    element *next;
} listing;

static bool is_list(PyObject *object)
{
    return PyList_CheckExact(object) || PyTuple_CheckExact(object);
}

/* It goes by the first item of each list. False for one that is empty, or nested too deep. */
static bool find_shape(PyObject *list, ar_shape *shape)
{
    for (shape->rank = 0; is_list(list); list = PySequence_Fast_GET_ITEM(list, 0)) {
        if (shape->rank == AR_MAX_RANK || !PySequence_Fast_GET_SIZE(list))
            return false;
        shape->dims[shape->rank++] = PySequence_Fast_GET_SIZE(list);
    }
    return shape->rank > 0 && (PyFloat_CheckExact(list) || PyLong_CheckExact(list));
}

static bool take_number(PyObject *number, listing *found)
{
    int overflow = 0;
    bool real = PyFloat_CheckExact(number);
    if (!real && !PyLong_CheckExact(number))
        return false;
    int64_t integer = real ? 0 : PyLong_AsLongLongAndOverflow(number, &overflow);
    if (!found->next)
        found->floats |= real;
    else if (found->floats)
        found->next++->real = real ? PyFloat_AS_DOUBLE(number) : (double)integer;
    else
        found->next++->integer = integer;
    return !overflow;
}

/* Without `next` it only checks the items, and notes whether any is a float. */
static bool take_items(PyObject *list, int axis, listing *found)
{
    if (axis == found->shape.rank)
        return take_number(list, found);
    if (!is_list(list) || PySequence_Fast_GET_SIZE(list) != found->shape.dims[axis])
        return false;
    for (Py_ssize_t i = 0; i < found->shape.dims[axis]; i++)
        if (!take_items(PySequence_Fast_GET_ITEM(list, i), axis + 1, found))
            return false;
    return true;
}

/* An array of f64 or i64, and with the flag always the first. None for any other object. */
FUNCTION(from_list, OBJECT, FLAG)
{
    listing found = {.floats = in[1].flag};
    if (!find_shape(in[0].object, &found.shape) || !take_items(in[0].object, 0, &found))
        Py_RETURN_NONE;
    element *elements = found.next = PyMem_New(element, (size_t)size_of(&found.shape));
    if (!elements)
        return PyErr_NoMemory();
    take_items(in[0].object, 0, &found);
    ar_array result;
    WITHOUT_GIL(result = ar_from_host(elements, found.floats ? AR_F64 : AR_I64, found.shape));
    PyMem_Free(elements);
    if (ar_check(result) != AR_ERR_TYPE)
        return wrap_array(result);
    ar_release(result); /* the device has no f64 */
    Py_RETURN_NONE;
}
