/* The lazy selections are listed here, oldest first. They all have one mask, which is known by its
 * object and that object's count of writes. Each keeps a whole array alive, so there are only a
 * few: a selection by another mask settles them all. The GIL guards the list. */
#include "array/selection.h"

#include "array/numbers.h"

#define MOST_SELECTIONS 8

extern ufunc ufunc_matmul;

static struct {
    array_object *members[MOST_SELECTIONS]; /* borrowed */
    int count;
    PyObject *key;
    uint64_t key_writes;
    ar_array mask;
} lazy;

void forget_selection(array_object *array)
{
    int kept = 0;
    for (int i = 0; i < lazy.count; i++)
        if (lazy.members[i] != array)
            lazy.members[kept++] = lazy.members[i];
    lazy.count = kept;
    array->selects = false;
    if (kept)
        return;
    ar_release(lazy.mask);
    lazy.mask = AR_NONE;
    Py_CLEAR(lazy.key);
}

ar_array read_selection(array_object *array)
{
    uint64_t writes = array->writes;
    ar_array whole = ar_retain(array->handle), mask = ar_retain(lazy.mask), selected;
    RECORDING(selected = ar_slice(whole, AR_INDEX(AR_ARRAY(mask))));
    ar_release(whole);
    ar_release(mask);
    if (array->writes != writes)
        return in_place_of(selected, read_array(&array->base));
    if (ar_check(selected) == AR_OK && ar_assign(&array->handle, selected) == AR_OK) {
        array->writes++;
        forget_selection(array);
    }
    return selected;
}

bool settle_selection(PyObject *array)
{
    if (!as_array(array)->selects)
        return true;
    PyObject *value = wrap_array(read_array(array));
    Py_XDECREF(value);
    return value;
}

/* A failure is left to whoever uses that selection. */
static bool settle_oldest(void)
{
    PyObject *oldest = Py_NewRef(&lazy.members[0]->base);
    bool settled = settle_selection(oldest);
    Py_DECREF(oldest);
    PyErr_Clear();
    return settled;
}

static bool is_selection(PyObject *object)
{
    return is_array(object) && as_array(object)->selects;
}

static bool is_present_mask(PyObject *key)
{
    return key == lazy.key && owner_of(key)->writes == lazy.key_writes;
}

/* Whether the mask covers the first axes of an array on its device. Memory that other libraries may
 * change has to be read at once. */
static bool fits(ar_array array, ar_array mask)
{
    ar_shape whole = ar_shape_of(array), first = ar_shape_of(mask);
    return first.rank > 0 && first.rank <= whole.rank && size_of(&whole) > 0 &&
           memcmp(whole.dims, first.dims, (size_t)first.rank * sizeof *first.dims) == 0 &&
           !ar_is_changing(array) && !ar_is_changing(mask) &&
           ar_device_of(array) == ar_device_of(mask) &&
           strcmp(ar_backend_of(array), ar_backend_of(mask)) == 0;
}

/* Makes a selection of a new object that holds a whole array. It takes the object over. */
static PyObject *enlist(PyObject *whole, PyObject *key, uint64_t writes, ar_array mask)
{
    while (whole && lazy.count &&
           (lazy.count == MOST_SELECTIONS || lazy.key != key || lazy.key_writes != writes))
        if (!settle_oldest())
            Py_CLEAR(whole);
    if (!whole || (!lazy.count && ar_assign(&lazy.mask, mask) != AR_OK)) {
        Py_XDECREF(whole);
        PyErr_Clear();
        return NULL;
    }
    if (!lazy.count) {
        lazy.key = Py_NewRef(key);
        lazy.key_writes = writes;
    }
    as_array(whole)->selects = true;
    lazy.members[lazy.count++] = as_array(whole);
    return never_scalar(whole);
}

PyObject *select_lazily(PyObject *array, PyObject *key)
{
    if (!is_array(key) || dtype_of(key) != AR_BOOL || as_array(key)->selects ||
        ar_is_changing(owner_of(key)->handle))
        return NULL;
    uint64_t writes = owner_of(key)->writes;
    ar_array mask = read_array(key), values = read_array(array);
    PyObject *selection =
        fits(values, mask) ? enlist(wrap_array(ar_retain(values)), key, writes, mask) : NULL;
    ar_release(mask);
    ar_release(values);
    return selection;
}

static PyObject *whole_of(PyObject *selection)
{
    return wrap_array(ar_retain(as_array(selection)->handle));
}

/* Selections must agree in rank, and other arrays may reach only the axes after the mask's. */
static bool line_up(PyObject *const *objects, int count)
{
    int rank = 0, others = 0;
    for (int i = 0; i < count; i++) {
        if (!is_array(objects[i]) && !is_plain_number(objects[i]))
            return false;
        int own = is_array(objects[i]) ? rank_of(objects[i]) : 0;
        if (!is_selection(objects[i]))
            others = own > others ? own : others;
        else if (rank && rank != own)
            return false;
        else
            rank = own;
    }
    return rank && others <= rank - ar_ndim(lazy.mask);
}

/* An error may come from an element that is not selected, so the ordinary way is to decide. */
PyObject *apply_to_selections(ufunc *function, PyObject *const *objects, int count)
{
    if (!lazy.count || function == &ufunc_matmul || !line_up(objects, count))
        return NULL;
    PyObject *wholes[3] = {NULL}, *key = Py_NewRef(lazy.key), *selection = NULL;
    uint64_t writes = lazy.key_writes;
    ar_array mask = ar_retain(lazy.mask);
    bool ready = true;
    for (int i = 0; ready && i < count; i++) {
        wholes[i] = is_selection(objects[i]) ? whole_of(objects[i]) : Py_NewRef(objects[i]);
        ready = wholes[i];
    }
    PyObject *result = ready ? apply_ufunc(function, wholes) : NULL;
    if (result && is_array(result))
        selection = enlist(wrap_array(read_array(result)), key, writes, mask);
    if (!selection && PyErr_ExceptionMatches(PyExc_Exception))
        PyErr_Clear();
    for (int i = 0; i < count; i++)
        Py_XDECREF(wholes[i]);
    Py_XDECREF(result);
    Py_DECREF(key);
    ar_release(mask);
    return selection;
}

PyObject *values_to_write(PyObject *target, PyObject *result)
{
    if (is_selection(target) && is_selection(result))
        Py_SETREF(result, whole_of(result));
    else if (!settle_selection(target) || !settle_selection(result))
        Py_CLEAR(result);
    return result;
}

typedef struct {
    ar_array mask, values;
} masked_values;

static ar_array blend(ar_array old, const void *context)
{
    const masked_values *wanted = context;
    ar_shape shape = ar_shape_of(old);
    for (int axis = ar_ndim(wanted->mask); axis < shape.rank; axis++)
        shape.dims[axis] = 1;
    ar_array mask = ar_reshape(wanted->mask, shape);
    ar_array values = ar_set_slice(old, (ar_index){0}, wanted->values);
    values = in_place_of(values, ar_where(mask, values, old));
    ar_release(mask);
    return values;
}

int assign_selection(PyObject *array, PyObject *key, PyObject *value)
{
    if (!is_selection(value) || is_selection(array) || !is_present_mask(key) ||
        !same_shape(array, value) || drops_imaginary_part(dtype_of(value), dtype_of(array)))
        return 0;
    masked_values wanted = {ar_retain(lazy.mask), ar_retain(as_array(value)->handle)};
    bool done = update_array(array, blend, &wanted);
    ar_release(wanted.mask);
    ar_release(wanted.values);
    return done ? 1 : -1;
}
