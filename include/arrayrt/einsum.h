/* Index notation. */
#ifndef ARRAYRT_EINSUM_H
#define ARRAYRT_EINSUM_H

#include <arrayrt/types.h>

/* NumPy's einsum: AR_EINSUM("bij,bjk->bik", a, b). A letter names an axis, and "..." the axes that
 * are left, which broadcast; so does an extent of 1. A letter repeated within an operand takes the
 * diagonal, and one that is not in the result is summed over. Without "->" the result has the
 * "..." axes and then the letters that appear once, in the order of ASCII.
 *
 * Operands are contracted in pairs, in the order that takes the least arithmetic (for more than
 * six, one good pair at a time). A pair that is a matrix product of floats goes to ar_matmul's
 * routine, and any other is a sum that fuses. The result has the common type: integers wrap, bools
 * give whether any product is true, and f16 and bf16 are worked on as f32 and rounded once.
 *
 * Limits: 64 different axes in all, and 32 in any pair. */
AR_API ar_array ar_einsum(const char *subscripts, int count, const ar_array *operands);
#define AR_EINSUM(subscripts, ...) ar_einsum(subscripts, AR_STRUCTS_(ar_array, __VA_ARGS__))

#endif
