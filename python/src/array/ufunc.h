/* Functions whose operands are promoted as NumPy's ufunc of the same name does it. For each pair of
 * types arrayrt._ufuncs.loops is asked once, and its answer is kept. */
#ifndef AR_PYTHON_UFUNC_H
#define AR_PYTHON_UFUNC_H

#include "binding.h"

typedef struct {
    const char *name;
    /* One of these is set. The first operand of `selects` is a condition, and is not promoted. */
    ar_array (*unary)(ar_array);
    ar_array (*binary)(ar_array, ar_array);
    ar_array (*selects)(ar_array, ar_array, ar_array);
    struct loop *loops;
} ufunc;

/* Gives NotImplemented if an operand is of a foreign type. */
PyObject *apply_ufunc(ufunc *function, PyObject *const *objects);
/* The same, but that raises. */
PyObject *call_ufunc(ufunc *function, PyObject *const *objects);
/* Calls a function of arrayrt._ufuncs.loops. It takes over the tuple, and passes on a null one. */
PyObject *call_helper(const char *name, PyObject *arguments);

/* ufunc_type.c */
bool add_ufunc_type(PyObject *module);

/* Each defines ufunc_NAME, and binds it. */
#define UNARY(name, function) UFUNC_(name, unary, function, OBJECT)
#define BINARY(name, function) UFUNC_(name, binary, function, OBJECT, OBJECT)

#define UFUNC_(label, member, function, ...)                                                       \
    ufunc ufunc_##label = {.name = #label, .member = (function)};                                  \
    DEFINE_(label, "Calls " #function ".", __VA_ARGS__)                                            \
    {                                                                                              \
        return call_ufunc(&ufunc_##label, (PyObject *[]){EACH_(PASS_, __VA_ARGS__)});              \
    }

#endif
