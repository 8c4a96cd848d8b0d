/* How an array is extended past its ends. Portable (see common/portable.h); a kernel gets the modes
 * from ar_define_pad_modes. */
#ifndef AR_JIT_TEMPLATES_FILTERS_FOLD_H
#define AR_JIT_TEMPLATES_FILTERS_FOLD_H

#include <arrayrt/manipulation.h>

/* Where a position along an extended axis reads the array, or -1 for the constant. */
INLINE int64_t fold_index(int64_t at, int64_t length, int64_t mode)
{
    if (at >= 0 && at < length)
        return at;
    if (mode == AR_PAD_CONSTANT)
        return -1;
    if (mode == AR_PAD_EDGE || length <= 1)
        return at < 0 ? 0 : length - 1;
    int64_t period = mode == AR_PAD_WRAP ? length : 2 * (length - (mode == AR_PAD_REFLECT));
    if (at < -period || at >= period)
        at %= period; /* NOLINT(clang-analyzer-core.DivideZero): length is 2 or more */
    if (at < 0)
        at += period;
    return at < length ? at : period - (mode == AR_PAD_SYMMETRIC) - at;
}

#endif
