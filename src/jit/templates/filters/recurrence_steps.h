/* The steps of a recursive filter. Portable and generic (see common/portable.h): it needs a type
 * `number`, ZERO and MULTIPLY_ADD(a, b, c).
 *
 * `slots` numbers of a state are in use, at least the order. It is a constant where speed matters,
 * so that they stay in registers. */
#ifndef AR_JIT_TEMPLATES_FILTERS_RECURRENCE_STEPS_H
#define AR_JIT_TEMPLATES_FILTERS_RECURRENCE_STEPS_H

#include "jit/templates/filters/recurrence_problem.h"

/* Coefficients past the given ones are 0. */
INLINE void read_coefficients(number *to, GLOBAL const number *from, int64_t count, uint32_t slots)
{
    EACH(i, slots + 1)
        to[i] = i < count ? from[i] : ZERO;
}

/* Where a signal's first element lies, in an array with `length` for each. */
INLINE int64_t start_of(const ar_recurrence_problem *p, int64_t signal, int64_t length)
{
    return signal / p->inner * length * p->inner + signal % p->inner;
}

INLINE void read_state(number *state, GLOBAL const number *from, int64_t step, int64_t count,
                       uint32_t slots)
{
    EACH(i, slots)
        state[i] = i < count ? from[i * step] : ZERO;
}

INLINE void write_state(GLOBAL number *to, const number *state, int64_t step, int64_t count,
                        uint32_t slots)
{
    EACH(i, slots)
        if (i < count)
            to[i * step] = state[i];
}

/* Takes one input into the state, and gives its output. */
INLINE number advance(number *state, const number *forward, const number *feedback, number x,
                      uint32_t slots)
{
    number y = MULTIPLY_ADD(forward[0], x, state[0]);
    EACH(i, slots) {
        number later = i + 1 < slots ? state[i + 1] : ZERO;
        state[i] = MULTIPLY_ADD(feedback[i + 1], y, MULTIPLY_ADD(forward[i + 1], x, later));
    }
    return y;
}

#endif
