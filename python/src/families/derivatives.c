/* Tapes, and the calls of Python's functions from rules and checkpoints. */
#include "array/array.h"

FAMILY(runtime);

/* The first exception of a callback, until the call of the library that ran it has returned. */
static _Thread_local struct {
    PyObject *type, *value, *traceback;
} raised;

bool check_unwatched(ar_array a)
{
    return !ar_tapes_watching(a) ||
           PyErr_Format(PyExc_TypeError,
                        "a value that is being differentiated cannot leave for NumPy, a Python "
                        "number, a file or shared memory, since its derivative would be lost; keep "
                        "to arrayrt's functions and arrays, or pass stop_gradient(x)");
}

static ar_tape tape_of(const argument *given)
{
    return (ar_tape){given->natural};
}

FUNCTION(tape_begin, FLAG)
{
    ar_tape tape = ar_tape_begin(in[0].flag ? AR_TAPE_FORWARD : AR_TAPE_REVERSE);
    return tape.bits ? PyLong_FromUnsignedLongLong(tape.bits) : wrap_status(ar_last_status());
}

FUNCTION(tape_stop, UINT64)
{
    return wrap_status(ar_tape_stop(tape_of(in)));
}

FUNCTION(tape_end, UINT64)
{
    return wrap_status(ar_tape_end(tape_of(in)));
}

FUNCTION(tapes_recording, NOTHING)
{
    return PyLong_FromLong(ar_tapes_recording());
}

FUNCTION(tape_clock, NOTHING)
{
    return PyLong_FromUnsignedLongLong(ar_tape_clock());
}

FUNCTION(tapes_watching, ARRAY)
{
    return PyLong_FromLong(ar_tapes_watching(in[0].array));
}

/* On a forward tape if it has a tangent. */
FUNCTION(watch, UINT64, ARRAY, OPTIONAL_ARRAY)
{
    ar_array x;
    RECORDING(x = in[2].array.bits ? ar_watch_along(tape_of(in), in[1].array, in[2].array)
                                   : ar_watch(tape_of(in), in[1].array));
    return wrap_array(x);
}

FUNCTION(tangent, UINT64, ARRAY)
{
    ar_array tangent;
    RECORDING(tangent = ar_tangent(tape_of(in), in[1].array));
    return wrap_array(tangent);
}

BIND(stop_gradient, ar_stop_gradient, ARRAY)

/* Gives the results, or raises what a callback or else the library did. It frees their list. */
static PyObject *finish(ar_status status, int count, ar_array *results)
{
    PyObject *tuple = status == AR_OK ? wrap_arrays(count, results) : wrap_status(status);
    for (int i = 0; status != AR_OK && i < count; i++)
        ar_release(results[i]);
    PyMem_Free(results);
    if (!raised.type)
        return tuple;
    Py_XDECREF(tuple);
    PyErr_Restore(raised.type, raised.value, raised.traceback);
    raised.type = NULL;
    return NULL;
}

static ar_array *new_results(int count)
{
    ar_array *results = PyMem_Calloc((size_t)count + 1, sizeof *results);
    return results ? results : (ar_array *)PyErr_NoMemory();
}

/* The tape, the outputs, as many cotangents, the variables, and whether to keep the tape. */
FUNCTION(pull_back, UINT64, ARRAYS, ARRAYS, ARRAYS, FLAG)
{
    if (in[1].list.count != in[2].list.count)
        return PyErr_Format(PyExc_ValueError, "each output needs a cotangent");
    ar_array *gradients = new_results(in[3].list.count);
    if (!gradients)
        return NULL;
    ar_status status;
    WITHOUT_GIL(status = ar_vjp(tape_of(in), in[1].list.count, in[1].list.items, in[2].list.items,
                                in[3].list.count, in[3].list.items, in[4].flag, gradients));
    return finish(status, in[3].list.count, gradients);
}

/* A function of one tuple of arrays for each list that C's callback is given. */
typedef struct {
    PyObject *function;
    int input_count, output_count;
} callback;

static callback *new_callback(PyObject *function, int input_count, int output_count)
{
    callback *made = PyMem_Malloc(sizeof *made);
    if (made)
        *made = (callback){Py_NewRef(function), input_count, output_count};
    return made ? made : (callback *)PyErr_NoMemory();
}

static void release(void *context)
{
    PyGILState_STATE state = PyGILState_Ensure();
    Py_DECREF(((callback *)context)->function);
    PyMem_Free(context);
    PyGILState_Release(state);
}

static PyObject *as_tuple(int count, const ar_array *arrays)
{
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *array = wrap_array(ar_retain(arrays[i]));
        if (array)
            PyTuple_SET_ITEM(tuple, i, array);
        else
            Py_CLEAR(tuple);
    }
    return tuple;
}

/* Takes over what a function returned, and gives its arrays to the callback's scope. */
static void hand_over(PyObject *returned, int count, ar_array *results)
{
    argument given;
    if (returned && convert_argument(KIND_ARRAYS, &returned, NULL, &given)) {
        if (given.list.count != count)
            PyErr_Format(PyExc_ValueError, "expected %d arrays, not %d", count, given.list.count);
        for (int i = 0; i < count && i < given.list.count; i++)
            results[i] = ar_scope_end(ar_scope_begin(), given.list.items[i]);
        release_argument(KIND_ARRAYS, &given);
    }
    Py_XDECREF(returned);
    if (!PyErr_Occurred())
        return;
    if (raised.type)
        PyErr_Clear();
    else
        PyErr_Fetch(&raised.type, &raised.value, &raised.traceback);
    if (count)
        results[0] = ar_fail(AR_ERR_RUNTIME, "a callback raised an exception");
}

static void backward(void *context, const ar_array *inputs, const ar_array *outputs,
                     const ar_array *cotangents, ar_array *results)
{
    (void)outputs;
    const callback *user = context;
    PyGILState_STATE state = PyGILState_Ensure();
    hand_over(PyObject_CallFunction(user->function, "NN", as_tuple(user->input_count, inputs),
                                    as_tuple(user->output_count, cotangents)),
              user->input_count, results);
    PyGILState_Release(state);
}

/* The inputs, the outputs, backward(inputs, cotangents), and whether that ignores the inputs. */
FUNCTION(attach_rule, ARRAYS, ARRAYS, OBJECT, FLAG)
{
    int inputs = in[0].list.count, outputs = in[1].list.count;
    ar_array *results = new_results(outputs);
    ar_custom_rule rule = {sizeof rule,
                           results ? new_callback(in[2].object, inputs, outputs) : NULL, backward,
                           .release = release, .ignores_values = in[3].flag};
    if (!rule.context)
        return PyMem_Free(results), NULL;
    ar_status status;
    WITHOUT_GIL(status = ar_attach_rule(inputs, in[0].list.items, outputs, in[1].list.items, &rule,
                                        results));
    return finish(status, outputs, results);
}

static void run_stage(void *context, int64_t step, const ar_array *inputs, ar_array *results)
{
    (void)step;
    const callback *user = context;
    PyGILState_STATE state = PyGILState_Ensure();
    hand_over(PyObject_CallFunction(user->function, "(N)", as_tuple(user->input_count, inputs)),
              user->output_count, results);
    PyGILState_Release(state);
}

/* The inputs, function(inputs), how many arrays that gives, and the clock before its first call. */
FUNCTION(checkpoint, ARRAYS, OBJECT, INT, UINT64)
{
    int inputs = in[0].list.count, outputs = (int)in[2].integer;
    ar_array *results = new_results(outputs);
    ar_stage stage = {sizeof stage, results ? new_callback(in[1].object, inputs, outputs) : NULL,
                      run_stage, release, in[3].natural};
    if (!stage.context)
        return PyMem_Free(results), NULL;
    ar_status status;
    WITHOUT_GIL(status = ar_checkpoint(inputs, in[0].list.items, &stage, outputs, results));
    return finish(status, outputs, results);
}
