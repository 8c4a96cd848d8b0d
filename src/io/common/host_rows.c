/* Putting the rows of a CSR matrix in order, in place and in linear time. */
#include "base/util.h"
#include "io/common/host.h"

#include <stdlib.h>
#include <string.h>

#define SHORT_ROW 48
#define RADIX_BITS 8
#define RADIX (1 << RADIX_BITS)

/* Entries that follow one another, with values of `bytes` each. */
typedef struct {
    int64_t *columns;
    char *values;
    size_t bytes;
} run;

static inline void move(run to, int64_t i, run from, int64_t j)
{
    char *target = to.values + (size_t)i * to.bytes, *value = from.values + (size_t)j * to.bytes;
    to.columns[i] = from.columns[j];
    /* A size that the compiler knows spares a call. */
    if (to.bytes == sizeof(ar_part))
        memcpy(target, value, sizeof(ar_part));
    else
        memcpy(target, value, to.bytes);
}

static void copy(run to, run from, int64_t length)
{
    memcpy(to.columns, from.columns, (size_t)length * sizeof *to.columns);
    memcpy(to.values, from.values, (size_t)length * to.bytes);
}

static void sort_by_digit(run row, int64_t length, int shift, run spare)
{
    int64_t starts[RADIX + 1] = {0};
    for (int64_t i = 0; i < length; i++)
        starts[(row.columns[i] >> shift & (RADIX - 1)) + 1]++;
    for (int digit = 0; digit < RADIX; digit++)
        starts[digit + 1] += starts[digit];
    for (int64_t i = 0; i < length; i++)
        move(spare, starts[row.columns[i] >> shift & (RADIX - 1)]++, row, i);
    copy(row, spare, length);
}

/* Counting has no branch to guess wrong, so it beats sorting by insertion. A column has at most 58
 * bits, which leaves room for its position to break ties. */
static void sort_by_rank(run row, int64_t length, run spare)
{
    uint64_t keys[SHORT_ROW + 3];
    for (int64_t i = 0; i < length; i++)
        keys[i] = (uint64_t)row.columns[i] << 6 | (uint64_t)i;
    keys[length] = keys[length + 1] = keys[length + 2] = UINT64_MAX;
    for (int64_t i = 0; i < length; i++) {
        uint64_t key = keys[i], rank = 0;
        for (const uint64_t *at = keys; at < keys + length; at += 4)
            rank = rank + (at[0] < key) + (at[1] < key) + (at[2] < key) + (at[3] < key);
        move(spare, (int64_t)rank, row, i);
    }
    copy(row, spare, length);
}

/* Stable, so that repeats add up in their order. */
static void sort_row(run row, int64_t length, run spare)
{
    int64_t differing = 0;
    if (length <= SHORT_ROW)
        sort_by_rank(row, length, spare);
    else
        for (int64_t i = 0; i < length; i++)
            differing |= row.columns[i] ^ row.columns[0];
    for (int shift = 0; differing; shift += RADIX_BITS, differing >>= RADIX_BITS)
        sort_by_digit(row, length, shift, spare);
}

static bool is_sorted(const int64_t *columns, int64_t length)
{
    for (int64_t i = 1; i < length; i++)
        if (columns[i - 1] > columns[i])
            return false;
    return true;
}

/* False if a 64-bit sum wrapped. */
static bool add_repeat(ar_host_array *matrix, int64_t to, int64_t from)
{
    ar_element sum = ar_read_element(matrix->values, matrix->dtype, to);
    ar_element term = ar_read_element(matrix->values, matrix->dtype, from);
    ar_part *first = &sum.part[0];
    bool wrapped = false;
    if (ar_dtype_is(matrix->dtype, AR_KINDS_INEXACT))
        for (int part = 0; part < 2; part++)
            sum.part[part].real += term.part[part].real;
    else if (ar_dtype_is(matrix->dtype, AR_KIND_SIGNED))
        wrapped = __builtin_add_overflow(first->whole, term.part[0].whole, &first->whole);
    else
        wrapped = __builtin_add_overflow(first->natural, term.part[0].natural, &first->natural);
    ar_write_element(matrix->values, matrix->dtype, to, sum);
    return !wrapped;
}

static ar_status order_rows(ar_host_array *matrix, run *spare, int64_t overflow[2], ar_error *error)
{
    run all = {matrix->columns, matrix->values, spare->bytes};
    for (int64_t row = 0, first = 0, kept = 0, room = 0; row < matrix->shape.dims[0]; row++) {
        int64_t end = matrix->pointers[row + 1], length = end - first;
        if (!is_sorted(all.columns + first, length)) {
            if (length > room && (!ar_host_resize(&spare->columns, length, sizeof(int64_t)) ||
                                  !ar_host_resize(&spare->values, length, spare->bytes)))
                return AR_FAIL_MEMORY(error);
            room = ar_max64(room, length);
            sort_row((run){all.columns + first, all.values + (size_t)first * all.bytes, all.bytes},
                     length, *spare);
        }
        for (int64_t i = first; i < end; i++) {
            if (i == first || all.columns[i] != all.columns[kept - 1]) {
                if (kept++ != i)
                    move(all, kept - 1, all, i);
            } else if (!add_repeat(matrix, kept - 1, i) && overflow) {
                overflow[0] = row;
                overflow[1] = all.columns[i];
                return AR_ERR_FORMAT;
            }
        }
        matrix->pointers[row + 1] = kept;
        first = end;
    }
    return AR_OK;
}

ar_status ar_host_order_rows(ar_host_array *matrix, int64_t overflow[2], ar_error *error)
{
    run spare = {.bytes = (size_t)ar_dtypes[matrix->dtype].size};
    ar_status status = order_rows(matrix, &spare, overflow, error);
    free(spare.columns);
    free(spare.values);
    return status;
}
