/* Relatives of the gamma function. */
#include "ops/core/views.h"
#include "ops/special/gamma_series.h"

/* From here on, the series in 1 / x^2 hold. */
#define FAR 8

/* The positive root of digamma. */
#define ROOT 1.4616321449683622
#define ROOT_REST 9.549995429965697e-17

/* Negative numbers are reflected, and those below 1 moved up. */
static ar_node *digamma(ar_call *call, ar_node *x)
{
    ar_node *negative = OP2(LT, x, INT(0)), *z = IF(negative, SUB(INT(1), x), x);
    ar_node *low = OP2(LT, z, INT(1)), *near = OP2(LT, z, INT(FAR));
    ar_node *u = IF(low, ADD(z, INT(1)), IF(near, z, INT(1))), *w = IF(near, INT(FAR), z);
    double head = x->dtype == AR_F32 ? (double)(float)ROOT : ROOT;
    ar_node *offset = SUB(SUB(u, NUM(head)), NUM(ROOT - head + ROOT_REST));
    ar_node *close = MUL(ar_series_at(call, &digamma_near, OP1(LOG, u)), DIV(offset, u));
    ar_node *small = DIV(INT(1), w), *square = MUL(small, small);
    ar_node *far = SUB(OP1(LOG, w), ADD(MUL(small, NUM(0.5)),
                                        MUL(ar_series_at(call, &digamma_far, square), square)));
    ar_node *value = IF(low, SUB(close, DIV(INT(1), z)), IF(near, close, far));
    ar_node *part = IF(negative, SUB(x, OP1(ROUND, x)), NUM(0.25));
    ar_node *reflected = SUB(value, DIV(NUM(AR_PI), OP1(TAN, MUL(part, NUM(AR_PI)))));
    return IF(negative, IF(OP2(EQ, part, INT(0)), NUM(NOT_A_NUMBER), reflected), value);
}

AR_SPECIAL(ar_digamma, digamma(call, x))

/* lgamma(x) - ((x - 1/2) log(x) - x + log(2 pi) / 2), from FAR on. */
static ar_node *stirling_error(ar_call *call, ar_node *x)
{
    ar_node *small = DIV(INT(1), x);
    return MUL(ar_series_at(call, &stirling_rest, MUL(small, small)), small);
}

/* For a large b, lgamma(b) - lgamma(a + b) would cancel, so it is taken from Stirling's formula. */
static ar_node *log_beta(ar_call *call, ar_node *first, ar_node *second)
{
    ar_node *in_order = OP2(LE, first, second);
    ar_node *a = IF(in_order, first, second), *b = IF(in_order, second, first), *sum = ADD(a, b);
    ar_node *large = OP2(LE, INT(FAR), OP2(MIN, b, sum));
    ar_node *u = IF(large, b, INT(FAR)), *v = IF(large, sum, INT(FAR));
    ar_node *ratio = MUL(SUB(u, NUM(0.5)), OP1(LOG1P, DIV(IF(large, a, INT(0)), u)));
    ar_node *far = ADD(SUB(SUB(a, ratio), MUL(a, OP1(LOG, v))),
                       SUB(stirling_error(call, u), stirling_error(call, v)));
    ar_node *value = ADD(OP1(LGAMMA, a), IF(large, far, SUB(OP1(LGAMMA, b), OP1(LGAMMA, sum))));
    ar_node *vanishes = OP2(AND, OP2(EQ, b, NUM(INF)), OP2(LT, INT(0), a));
    /* Two poles above the line outweigh the one below it. */
    ar_node *poles = OP2(AND, OP2(LE, b, INT(0)),
                         OP2(AND, OP2(EQ, a, OP1(ROUND, a)), OP2(EQ, b, OP1(ROUND, b))));
    return IF(vanishes, NUM(-INF), IF(poles, NUM(INF), value));
}

ar_array ar_betaln(ar_array a, ar_array b)
{
    return ar_special(__func__, log_beta, AR_KINDS_ORDERED, a, &b);
}

/* x^a exp(-x) / gamma(a + 1). For a large `a` its logarithm's terms would cancel. */
static ar_node *poisson_term(ar_call *call, ar_node *a, ar_node *x)
{
    ar_node *near = OP2(LT, a, INT(FAR)), *u = IF(near, a, INT(1)), *v = IF(near, INT(FAR), a);
    ar_node *direct = SUB(SUB(MUL(u, OP1(LOG, x)), x), OP1(LGAMMA, ADD(u, INT(1))));
    ar_node *excess = DIV(SUB(x, v), v), *low = OP2(LT, excess, NUM(-0.5));
    ar_node *log_ratio = IF(low, OP1(LOG, DIV(x, v)), OP1(LOG1P, IF(low, INT(0), excess)));
    ar_node *far = SUB(MUL(v, SUB(log_ratio, excess)), stirling_error(call, v));
    return MUL(OP1(EXP, IF(near, direct, far)),
               IF(near, INT(1), MUL(OP1(RSQRT, v), NUM(1 / ar_square_root(2 * AR_PI)))));
}

/* The integral of u^a exp(-x (u - 1)) from u = 1 in the direction in which it falls: down to 0 with
 * u = exp(-s) if `gap`, a + 1 - x, is positive, and else up with u = 1 + s. With s = exp(t -
 * exp(-t)), in units of its width, the integrand dies doubly exponentially at both ends, and the
 * trapezoid rule in t is exact to rounding. */
static ar_node *tail_integral(ar_call *call, ar_node *a, ar_node *x, ar_node *gap)
{
    bool narrow = x->dtype == AR_F32;
    double step = narrow ? 0.25 : 0.125, first = narrow ? -2.75 : -3.5;
    int64_t dims[AR_MAX_RANK + 1] = {narrow ? 25 : 60};
    if (call->error || !ar_check_room_for_axes(call, gap->rank + 1))
        return NULL;
    for (int axis = 1; axis <= gap->rank; axis++)
        dims[axis] = 1;
    ar_node *k = AS(x->dtype, ar_positions(call, x->device, AR_I32, 0, gap->rank + 1, dims));
    ar_node *t = ADD(MUL(k, NUM(step)), NUM(first)), *decay = OP1(EXP, OP1(NEG, t));
    ar_node *nodes = OP1(EXP, SUB(t, decay)), *weights = MUL(nodes, ADD(decay, INT(1)));
    ar_node *falls_left = OP2(LT, INT(0), gap), *root = OP1(SQRT, x);
    ar_node *width = DIV(INT(1), ADD(IF(falls_left, gap, OP1(NEG, gap)), root));
    ar_node *s = MUL(nodes, width);
    ar_node *down = SUB(OP1(NEG, MUL(gap, s)), MUL(x, ADD(OP1(EXPM1, OP1(NEG, s)), s)));
    ar_node *up = SUB(MUL(a, OP1(LOG1P, s)), MUL(x, s));
    ar_node *terms = MUL(OP1(EXP, IF(falls_left, down, up)), weights);
    return terms ? MUL(ar_reduce(call, AR_OP_ADD, terms, 1, false), MUL(width, NUM(step))) : NULL;
}

/* For a tape: the start of the series at x = 0, if `a` is 1 or 2. For other orders a derivative is
 * 0 or infinite there, and 0 serves better, since the edge of a first bin stays at 0 in any case.
 */
static ar_node *start_at_zero(ar_call *call, ar_node *a, ar_node *given, ar_node *at_zero)
{
    ar_node *x = IF(at_zero, given, INT(0)), *half_square = MUL(MUL(x, x), NUM(0.5));
    return IF(OP2(EQ, a, INT(1)), SUB(x, half_square), IF(OP2(EQ, a, INT(2)), half_square, INT(0)));
}

/* P(a, x) is the Poisson term plus P(a + 1, x). Of that, the tail on the far side of x from the
 * mode is integrated. */
static ar_node *incomplete_gamma(ar_call *call, ar_node *a, ar_node *given)
{
    ar_node *at_zero = OP2(EQ, given, INT(0)), *at_end = OP2(EQ, given, NUM(INF));
    ar_node *x = IF(OP2(OR, at_zero, at_end), INT(1), given), *gap = ADD(SUB(a, x), INT(1));
    ar_node *term = poisson_term(call, a, x);
    ar_node *tail = MUL(MUL(term, x), call->error ? NULL : tail_integral(call, a, x, gap));
    ar_node *value = OP2(MIN, ADD(term, IF(OP2(LT, INT(0), gap), tail, SUB(INT(1), tail))), INT(1));
    ar_node *endless = OP2(EQ, a, NUM(INF)), *none = OP2(EQ, a, INT(0));
    value = IF(OP2(OR, at_zero, endless), INT(0), IF(OP2(OR, at_end, none), INT(1), value));
    if (call->journal)
        value = ADD(value, start_at_zero(call, a, given, at_zero));
    ar_node *unclear = OP2(OR, OP2(AND, none, at_zero), OP2(AND, endless, at_end));
    ar_node *valid = OP2(AND, OP2(LE, INT(0), OP2(MIN, a, given)), OP1(NOT, unclear));
    return IF(valid, value, NUM(NOT_A_NUMBER));
}

ar_array ar_gammainc(ar_array a, ar_array b)
{
    return ar_special(__func__, incomplete_gamma, AR_KINDS_ORDERED, a, &b);
}
