/* Files. */
#ifndef ARRAYRT_IO_H
#define ARRAYRT_IO_H

#include <arrayrt/types.h>

/* Reads a Matrix Market file onto the selected device. A coordinate file gives a CSR matrix and an
 * array file a dense one: f64 for real and pattern fields, i64 for integer, c128 for complex.
 * Symmetric halves are filled in and repeated entries add up. An error names file, line and cause.
 */
AR_API ar_array ar_load(const char *path);

#endif
