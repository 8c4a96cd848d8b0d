/* The base of the class arrayrt.ufunc. It takes the common calls to the function that does the work
 * without running any Python, and leaves all others to the method _call. */
#include "array/array.h"
#include "array/ufunc.h"

#include <structmember.h>

typedef struct {
    PyObject base;
    PyObject *function; /* of the operands alone */
    Py_ssize_t nin;
} ufunc_object;

/* The Array that the call has as `out`, if it has nothing else but its operands. Borrowed. */
static PyObject *only_out(PyObject *arguments, PyObject *options, Py_ssize_t nin)
{
    Py_ssize_t place = 0;
    PyObject *name, *out;
    if (PyTuple_GET_SIZE(arguments) > nin)
        out = PyTuple_GET_ITEM(arguments, nin);
    else if (!PyDict_Next(options, &place, &name, &out) ||
             PyUnicode_CompareWithASCIIString(name, "out") != 0)
        return NULL;
    return is_array(out) ? out : NULL;
}

static bool fits(PyObject *result, PyObject *out)
{
    return is_array(result) && dtype_of(result) == dtype_of(out) && same_shape(result, out);
}

/* Null without an exception if the call is not a common one. */
static PyObject *call_directly(const ufunc_object *self, PyObject *arguments, PyObject *options)
{
    Py_ssize_t count = PyTuple_GET_SIZE(arguments);
    Py_ssize_t extra = count - self->nin + (options ? PyDict_GET_SIZE(options) : 0);
    if (!self->function || count < self->nin)
        return NULL;
    PyObject *out = extra == 1 ? only_out(arguments, options, self->nin) : NULL;
    if (extra && !out)
        return NULL;
    PyObject *result = PyObject_Vectorcall(self->function, PySequence_Fast_ITEMS(arguments),
                                           (size_t)self->nin, NULL);
    /* An operand may be another library's array, which then gets its turn. */
    if (!result && PyErr_ExceptionMatches(PyExc_TypeError))
        PyErr_Clear();
    if (!result || !out)
        return result;
    bool stored = fits(result, out) && set_item(out, Py_Ellipsis, result) == 0;
    Py_DECREF(result);
    return stored ? Py_NewRef(out) : NULL;
}

static PyObject *call(PyObject *self, PyObject *arguments, PyObject *options)
{
    PyObject *result = call_directly((ufunc_object *)self, arguments, options);
    if (result || PyErr_Occurred())
        return result;
    PyObject *method = PyObject_GetAttrString(self, "_call");
    result = method ? PyObject_Call(method, arguments, options) : NULL;
    Py_XDECREF(method);
    return result;
}

static void deallocate(PyObject *self)
{
    PyTypeObject *type = Py_TYPE(self);
    Py_XDECREF(((ufunc_object *)self)->function);
    type->tp_free(self);
    Py_DECREF(type);
}

static PyMemberDef members[] = {
    {"_function", T_OBJECT_EX, offsetof(ufunc_object, function), 0, NULL},
    {"_nin", T_PYSSIZET, offsetof(ufunc_object, nin), 0, NULL},
    {0},
};

bool add_ufunc_type(PyObject *module)
{
    PyType_Slot slots[] = {
        {Py_tp_members, members}, SLOT(Py_tp_call, call), SLOT(Py_tp_dealloc, deallocate), {0}};
    PyType_Spec spec = {"arrayrt._core.UfuncBase", sizeof(ufunc_object), 0,
                        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
    PyObject *type = PyType_FromSpec(&spec);
    bool added = PyModule_AddObjectRef(module, "UfuncBase", type) == 0;
    Py_XDECREF(type);
    return added;
}
