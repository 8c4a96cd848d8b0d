/* Files. */
#ifndef ARRAYRT_IO_H
#define ARRAYRT_IO_H

#include <arrayrt/types.h>

/* Reads a Matrix Market file or pipe onto the selected device. A coordinate file gives a CSR matrix
 * and an array file a dense one: f64 for real and pattern fields, i64 for integer, u64 for
 * unsigned-integer, c128 for complex. Symmetric halves are filled in and repeated entries add up.
 * An error names file, line and cause.
 *
 * Limits: 2^58 elements; 1 MiB a line; and in a coordinate file 2^26 rows, or four for each entry
 * if that is more. */
AR_API ar_array ar_load(const char *path);

#endif
