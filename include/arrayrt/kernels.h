/* Your own kernels and elementwise functions, from one source in a subset of C that runs on every
 * backend. docs/kernels.md describes the subset.
 *
 *     static const char source[] =
 *         "void axpy(i64 i, T a, const T *x, const T *y, T *z) { z[i] = a * x[i] + y[i]; }";
 *     ar_array z;
 *     AR_RUN_KERNEL(source, "axpy", ar_size(x), ar_param_in(ar_num(2)),
 *                   ar_param_in(x), ar_param_in(y), ar_param_out(&z, ar_shape_of(x)));
 *
 * Like any op, these only record. The source is compiled when a result is evaluated, once for each
 * device and set of types and constants, so that is where a compile error shows. On the CPU they
 * need a C compiler. */
#ifndef ARRAYRT_KERNELS_H
#define ARRAYRT_KERNELS_H

#include <arrayrt/types.h>

typedef enum {
    AR_ARGUMENT_INPUT,
    AR_ARGUMENT_OUTPUT,
    AR_ARGUMENT_UPDATE,
    AR_ARGUMENT_TYPE,
    AR_ARGUMENT_CONSTANT,
} ar_argument_kind;

/* Made by the functions below. The first three kinds go with the parameters, in order; the others
 * may stand anywhere in the list. */
typedef struct {
    ar_argument_kind kind;
    ar_dtype dtype;
    ar_array array;
    ar_array *result;
    const char *name;
    int64_t value;
    ar_shape shape;
} ar_argument;

/* An array for a `const T *`, or a weak scalar for a `T`. It is converted if that loses nothing. */
AR_API ar_argument ar_param_in(ar_array a);
/* A new array for a `T *`. Elements that the kernel does not write are undefined. */
AR_API ar_argument ar_param_out(ar_array *result, ar_shape shape);
/* A new array for a `T *`, which starts with the elements of `a`. It takes over a's memory if
 * nothing else needs that. */
AR_API ar_argument ar_param_update(ar_array *result, ar_array a);
/* Gives a type to a name. A name that has none takes the common type of its inputs. */
AR_API ar_argument ar_param_type(const char *name, ar_dtype dtype);
/* Makes a name a constant, such as the length of a local array. Each value is a new kernel. */
AR_API ar_argument ar_param_constant(const char *name, int64_t value);

/* Calls the function `name` of `source` once for each index below `threads`, in no known order. Its
 * first parameter is that index. If `threads` is 0, outputs are zeros. On failure every result is
 * an error handle.
 *
 * Limits: 256 KiB of source, 2^36 threads, and 240 parameters or as many as the device takes (at
 * least 120, counting a complex scalar twice). */
AR_API_EFFECT ar_status ar_run_kernel(const char *source, const char *name, int64_t threads,
                                      int count, const ar_argument *arguments);
#define AR_RUN_KERNEL(source, name, threads, ...)                                                  \
    ar_run_kernel(source, name, threads, AR_STRUCTS_(ar_argument, __VA_ARGS__))

/* Applies the function `name` of `source` to each element of its inputs, which broadcast together.
 * It fuses with its neighbours like a built-in function. It takes 1 to 32 parameters. */
AR_API ar_array ar_map_function(const char *source, const char *name, int count,
                                const ar_argument *arguments);
#define AR_MAP_FUNCTION(source, name, ...)                                                         \
    ar_map_function(source, name, AR_STRUCTS_(ar_argument, __VA_ARGS__))

#endif
