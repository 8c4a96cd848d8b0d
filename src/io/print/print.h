/* Arrays as text, laid out as NumPy's str() does. Nothing here touches a device or takes a lock. */
#ifndef AR_IO_PRINT_H
#define AR_IO_PRINT_H

#include "base/text.h"
#include "io/common/host.h"

#include <arrayrt/io.h>

/* So that a complex number fits an ar_label. */
#define AR_MOST_PRECISION 40

/* How the floats of an array, or one part of its complex numbers, are made to line up. */
typedef struct {
    ar_dtype dtype;
    bool scientific, with_plus;
    int precision;
    int left, right; /* characters before and after the point */
    int exponent_digits;
} ar_float_style;

typedef struct {
    ar_dtype dtype;
    int width; /* of an integer */
    ar_float_style part[2];
} ar_style;

/* elements.c. The options hold their values, with no 0 for a default. */
ar_style ar_choose_style(const void *values, ar_dtype dtype, int64_t count,
                         const ar_print_options *options);
ar_label ar_spell_element(const ar_style *style, ar_element value);
/* An array of rank 0 is spelled as a Python number, with all the digits that it needs. */
ar_label ar_spell_scalar(ar_dtype dtype, ar_element value);

/* layout.c. `shown` has the elements that appear, and `whole` is the array's own shape. */
void ar_lay_out_dense(ar_text *text, const ar_host_array *shown, const int64_t *whole,
                      const ar_print_options *options);

/* The entries of a sparse matrix that appear: all of them, or as many from each end. */
typedef struct {
    ar_dtype dtype;
    int64_t dims[2], stored, count;
    int64_t *rows, *columns;
    void *values;
} ar_shown_entries;

void ar_lay_out_sparse(ar_text *text, const ar_shown_entries *shown,
                       const ar_print_options *options);

#endif
