/* Bessel functions of order 0 and 1: a series in x near 0, and far from it one in 1 / x. */
#include "ops/core/rules.h"
#include "ops/special/bessel_series.h"

/* Where the two meet, for J, Y and I, and for K. */
#define FAR 8
#define K_FAR 2

#define SERIES_OF(order, first, second, x) ar_series_at(call, (order) ? &(second) : &(first), x)

/* A function of order 1 is odd, so its series lacks a factor of x. */
static ar_node *times_power(ar_call *call, ar_node *series, ar_node *x, int order)
{
    return order ? MUL(series, x) : series;
}

/* J, or for the second kind Y, of an x from FAR on. The phase is x less an odd multiple of pi / 4,
 * whose sine and cosine come from those of x itself, so that a large x is not rounded. */
static ar_node *oscillating(ar_call *call, ar_node *x, int order, bool second_kind)
{
    ar_node *small = DIV(INT(1), x), *square = MUL(small, small);
    ar_node *p = SERIES_OF(order, p0_far, p1_far, square);
    ar_node *q = MUL(SERIES_OF(order, q0_far, q1_far, square), small);
    ar_node *sine = OP1(SIN, x), *cosine = OP1(COS, x);
    ar_node *along = ADD(sine, cosine), *across = SUB(sine, cosine);
    for (int quarter = 0; quarter < order + second_kind; quarter++) {
        ar_node *turned = OP1(NEG, along);
        along = across;
        across = turned;
    }
    return MUL(SUB(MUL(p, along), MUL(q, across)),
               MUL(OP1(RSQRT, x), NUM(1 / ar_square_root(AR_PI))));
}

static ar_node *j_near(ar_call *call, ar_node *x, int order)
{
    return times_power(call, SERIES_OF(order, j0_near, j1_near, MUL(x, x)), x, order);
}

static ar_node *with_sign_of(ar_call *call, ar_node *value, ar_node *x, int order)
{
    return order ? IF(OP2(LT, x, INT(0)), OP1(NEG, value), value) : value;
}

static ar_node *first_kind(ar_call *call, ar_node *x, int order)
{
    ar_node *size = OP1(ABS, x), *near = OP2(LE, size, INT(FAR));
    ar_node *far = oscillating(call, IF(near, INT(FAR), size), order, false);
    ar_node *value =
        IF(near, j_near(call, IF(near, x, INT(0)), order), with_sign_of(call, far, x, order));
    return order ? value
                 : ar_with_derivatives_of(call, IF(OP2(EQ, x, INT(0)), INT(1), value), value);
}

static ar_node *second_kind(ar_call *call, ar_node *x, int order)
{
    ar_node *near = OP2(LE, x, INT(FAR)), *z = IF(near, x, INT(1));
    ar_node *singular = MUL(OP1(LOG, z), j_near(call, z, order));
    singular = order ? SUB(singular, DIV(INT(1), z)) : singular;
    ar_node *smooth = times_power(call, SERIES_OF(order, y0_near, y1_near, MUL(z, z)), z, order);
    ar_node *value = IF(near, ADD(smooth, MUL(singular, NUM(2 / AR_PI))),
                        oscillating(call, IF(near, INT(FAR), x), order, true));
    return IF(OP2(EQ, x, INT(0)), NUM(-INF), value);
}

static ar_node *scaled_i(ar_call *call, ar_node *x, int order)
{
    ar_node *size = OP1(ABS, x), *near = OP2(LE, size, INT(FAR));
    ar_node *z = IF(near, size, INT(0)), *w = IF(near, INT(FAR), size);
    ar_node *low = SERIES_OF(order, i0_near, i1_near, z);
    ar_node *high = MUL(SERIES_OF(order, i0_far, i1_far, DIV(INT(1), w)), OP1(RSQRT, w));
    if (order)
        return IF(near, MUL(low, DIV(x, ADD(z, INT(1)))), with_sign_of(call, high, x, order));
    return IF(OP2(EQ, x, INT(0)), INT(1), IF(near, low, high));
}

/* Both factors have a kink at 0, so there a tape is given the start of Taylor's series. */
static ar_node *modified_i(ar_call *call, ar_node *x, int order)
{
    ar_node *value = MUL(scaled_i(call, x, order), OP1(EXP, OP1(ABS, x)));
    if (!call->journal)
        return value;
    ar_node *at_zero = OP2(EQ, x, INT(0)), *half = MUL(IF(at_zero, x, INT(0)), NUM(0.5));
    ar_node *square = MUL(half, half), *next = MUL(square, NUM(order ? 1.0 / 6 : 0.25));
    ar_node *series = ADD(MUL(MUL(square, NUM(order ? 0.5 : 1)), ADD(next, INT(1))), INT(1));
    return IF(at_zero, times_power(call, series, half, order), value);
}

static ar_node *modified_k(ar_call *call, ar_node *x, int order)
{
    ar_node *near = OP2(LE, x, INT(K_FAR)), *z = IF(near, x, INT(1)), *w = IF(near, INT(K_FAR), x);
    ar_node *square = MUL(z, z), *smooth = SERIES_OF(order, k0_near, k1_near, square);
    ar_node *singular =
        MUL(OP1(LOG, MUL(z, NUM(0.5))), SERIES_OF(order, i0_small, i1_small, square));
    ar_node *low = order ? ADD(DIV(smooth, z), MUL(singular, z)) : SUB(smooth, singular);
    ar_node *high = MUL(MUL(SERIES_OF(order, k0_far, k1_far, DIV(INT(1), w)), OP1(RSQRT, w)),
                        OP1(EXP, OP1(NEG, w)));
    return IF(OP2(EQ, x, INT(0)), NUM(INF), IF(near, low, high));
}

AR_SPECIAL(ar_j0, first_kind(call, x, 0))
AR_SPECIAL(ar_j1, first_kind(call, x, 1))
AR_SPECIAL(ar_y0, second_kind(call, x, 0))
AR_SPECIAL(ar_y1, second_kind(call, x, 1))
AR_SPECIAL(ar_i0, modified_i(call, x, 0))
AR_SPECIAL(ar_i1, modified_i(call, x, 1))
AR_SPECIAL(ar_i0e, scaled_i(call, x, 0))
AR_SPECIAL(ar_i1e, scaled_i(call, x, 1))
AR_SPECIAL(ar_k0, modified_k(call, x, 0))
AR_SPECIAL(ar_k1, modified_k(call, x, 1))
