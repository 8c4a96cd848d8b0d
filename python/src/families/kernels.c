/* Users' kernels and elementwise functions. Python lists the arguments as pairs of a kind and a
 * detail, and passes the arrays of the inputs and updates apart, in order. */
#include "binding.h"

FAMILY(kernels);

typedef struct {
    int count, result_count;
    ar_argument *arguments;
    ar_array *results;
} argument_list;

static bool read_definition(int kind, PyObject *detail, ar_argument *to)
{
    const char *name;
    PyObject *object;
    argument value;
    bool is_type = kind == AR_ARGUMENT_TYPE;
    if (!PyArg_ParseTuple(detail, "sO", &name, &object) ||
        !convert_argument(is_type ? KIND_DTYPE : KIND_INT64, &object, NULL, &value))
        return false;
    *to = is_type ? ar_param_type(name, value.dtype) : ar_param_constant(name, value.integer);
    return true;
}

static bool read_argument(PyObject *pair, const argument *arrays, int *used, argument_list *list)
{
    int kind;
    PyObject *detail;
    argument shape;
    ar_argument *to = &list->arguments[list->count++];
    if (!PyArg_ParseTuple(pair, "iO", &kind, &detail))
        return false;
    if (kind == AR_ARGUMENT_OUTPUT) {
        if (!convert_argument(KIND_SHAPE, &detail, NULL, &shape))
            return false;
        *to = ar_param_out(&list->results[list->result_count++], shape.shape);
        return true;
    }
    if (kind != AR_ARGUMENT_INPUT && kind != AR_ARGUMENT_UPDATE)
        return read_definition(kind, detail, to);
    ar_array a = *used < arrays->list.count ? arrays->list.items[(*used)++] : AR_NONE;
    *to = kind == AR_ARGUMENT_INPUT ? ar_param_in(a)
                                    : ar_param_update(&list->results[list->result_count++], a);
    return true;
}

/* The list needs free_list either way. Its names belong to `pairs`. */
static bool read_list(const argument *arrays, PyObject *pairs, argument_list *list)
{
    Py_ssize_t count = PyTuple_Size(pairs);
    *list = (argument_list){0};
    if (count < 0)
        return false;
    list->arguments = count <= INT_MAX ? PyMem_New(ar_argument, count) : NULL;
    list->results = PyMem_Calloc((size_t)count, sizeof *list->results);
    if (!list->arguments || !list->results)
        return PyErr_NoMemory();
    for (int used = 0; list->count < count;)
        if (!read_argument(PyTuple_GET_ITEM(pairs, list->count), arrays, &used, list))
            return false;
    return true;
}

static PyObject *free_list(argument_list *list, PyObject *outcome)
{
    PyMem_Free(list->arguments);
    PyMem_Free(list->results);
    return outcome;
}

FUNCTION(run_kernel, TEXT, TEXT, INT64, ARRAYS, OBJECT)
{
    argument_list list;
    if (!read_list(&in[3], in[4].object, &list))
        return free_list(&list, NULL);
    ar_status status;
    WITHOUT_GIL(
        status = ar_run_kernel(in[0].text, in[1].text, in[2].integer, list.count, list.arguments));
    bool has_handles = status == AR_OK || list.result_count;
    return free_list(&list, has_handles ? wrap_arrays(list.result_count, list.results)
                                        : wrap_status(status));
}

FUNCTION(map_function, TEXT, TEXT, ARRAYS, OBJECT)
{
    argument_list list;
    if (!read_list(&in[2], in[3].object, &list))
        return free_list(&list, NULL);
    ar_array result;
    WITHOUT_GIL(result = ar_map_function(in[0].text, in[1].text, list.count, list.arguments));
    return free_list(&list, wrap_array(result));
}
