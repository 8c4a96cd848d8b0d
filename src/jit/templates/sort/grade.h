/* The grade of a key. Portable and generic (see common/portable.h): `word` is an unsigned type that
 * holds a key. */
#ifndef AR_JIT_TEMPLATES_SORT_GRADE_H
#define AR_JIT_TEMPLATES_SORT_GRADE_H

#include "jit/templates/sort/order.h"

/* A float's grade lies as far from the middle of the range as its magnitude says, on the side of
 * its sign. Both zeros have one grade. So have all NaNs: the one after infinity's. */
INLINE word grade_of(ar_order order, word x)
{
    word sign = (word)order.sign, infinity = (word)order.infinity, magnitude = x & ~sign;
    word offset = magnitude > infinity ? infinity + 1 : x & sign ? 0 - magnitude : magnitude;
    return (sign + offset) ^ (word)order.flip;
}

#endif
