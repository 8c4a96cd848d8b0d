/* Functions of probabilities: the normal distribution, its inverse, and logarithms of odds. */
#include "ops/special/normal_series.h"

/* erfinv(y), given also `rest`, which is 1 - |y| without its rounding. */
static ar_node *inverse_error(ar_call *call, ar_node *y, ar_node *rest)
{
    ar_node *near = OP2(LE, NUM(0.25), rest), *z = IF(near, y, INT(0));
    ar_node *root = OP1(SQRT, OP1(NEG, OP1(LOG, IF(near, NUM(0.25), rest))));
    ar_node *far = MUL(ar_series_at(call, &erfinv_far, OP1(LOG, root)), root);
    far = IF(OP2(EQ, rest, INT(0)), NUM(INF), far);
    return IF(near, MUL(ar_series_at(call, &erfinv_near, MUL(z, z)), z), OP2(COPYSIGN, far, y));
}

static ar_node *normal_quantile(ar_call *call, ar_node *p)
{
    ar_node *twice = MUL(p, INT(2));
    return MUL(inverse_error(call, SUB(twice, INT(1)), OP2(MIN, twice, SUB(INT(2), twice))),
               NUM(AR_ROOT_2));
}

/* Near a half the odds are near 1, and their logarithm would lose digits. */
static ar_node *log_odds(ar_call *call, ar_node *p)
{
    ar_node *low = OP2(LT, p, NUM(0.25)), *rest = SUB(INT(1), p);
    ar_node *excess = DIV(SUB(MUL(p, INT(2)), INT(1)), rest);
    return IF(low, OP1(LOG, DIV(p, rest)), OP1(LOG1P, IF(low, INT(0), excess)));
}

AR_SPECIAL(ar_erfinv, inverse_error(call, x, SUB(INT(1), OP1(ABS, x))))
AR_SPECIAL(ar_ndtri, normal_quantile(call, x))
AR_SPECIAL(ar_ndtr, MUL(OP1(ERFC, MUL(x, NUM(-1 / AR_ROOT_2))), NUM(0.5)))
AR_SPECIAL(ar_logit, log_odds(call, x))

/* The logarithm is replaced only where it would spoil the 0, so that `a` keeps its derivative. */
static ar_node *times_log(ar_call *call, ar_node *a, ar_node *b)
{
    ar_node *spoils = OP2(AND, OP1(NOT, OP1(ISFINITE, OP1(LOG, b))), OP2(EQ, b, b));
    return MUL(a, OP1(LOG, IF(OP2(AND, OP2(EQ, a, INT(0)), spoils), INT(1), b)));
}

ar_array ar_xlogy(ar_array a, ar_array b)
{
    return ar_special(__func__, times_log, AR_KINDS_ORDERED | AR_KIND_COMPLEX, a, &b);
}
