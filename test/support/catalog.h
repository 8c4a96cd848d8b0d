/* The element types and the elementwise functions, for tests that go through all of them. */
#ifndef TEST_CATALOG_H
#define TEST_CATALOG_H

#include <arrayrt.h>

#define LAST_DTYPE AR_BF16
/* The head of a loop: for (EACH_DTYPE(dtype)). */
#define EACH_DTYPE(dtype)                                                                          \
    ar_dtype dtype = AR_BOOL;                                                                      \
    (dtype) <= LAST_DTYPE;                                                                         \
    (dtype)++

enum { BOOLS = 1, INTEGERS = 2, FLOATS = 4, COMPLEXES = 8 };
enum { REALS = INTEGERS | FLOATS, NUMBERS = REALS | COMPLEXES };
enum { BITS = BOOLS | INTEGERS, ORDERED = BOOLS | REALS, ALL_KINDS = BOOLS | NUMBERS };

int kind_of(ar_dtype dtype);
bool is_signed(ar_dtype dtype);
bool is_half(ar_dtype dtype);
/* f32 for c64, f64 for c128, else the type itself. */
ar_dtype part_of(ar_dtype dtype);

typedef enum {
#define UNARY(name, kinds, rule) FN_##name,
#define BINARY UNARY
#include "support/catalog.def"
    FUNCTION_COUNT
} function_id;
#define EACH_FUNCTION(id)                                                                          \
    function_id id = 0;                                                                            \
    (id) < FUNCTION_COUNT;                                                                         \
    (id)++

const char *function_name(function_id id);
/* The type that it gives for operands of one type, or AR_NO_DTYPE if it refuses them. */
ar_dtype result_dtype(function_id id, ar_dtype operands);
/* A unary function ignores `b`. */
ar_array apply(function_id id, ar_array a, ar_array b);

#endif
