/* The derivatives of elementwise ops, from the formulas of derivatives.def. */
#include "ops/core/rules.h"

#define LOG_2 0.6931471805599453
#define LOG_10 2.302585092994046
#define TWO_BY_ROOT_PI 1.1283791670955126

static ar_array times(ar_array a, double factor)
{
    return ar_mul(a, ar_num(factor));
}

static ar_array plus(ar_array a, double term)
{
    return ar_add(a, ar_num(term));
}

static ar_array one_minus(ar_array a)
{
    return ar_sub(ar_num(1), a);
}

static ar_array zero_where(ar_array condition, ar_array a)
{
    return ar_where(condition, ar_num(0), a);
}

static ar_array nonzero(ar_array a)
{
    return ar_where(ar_equal(a, ar_num(0)), ar_num(1), a);
}

/* The slope of a^0 is 0 a^-1, which is NaN unless a has a reciprocal. Where it has one, an exponent
 * that an outer tape watches must stay, since the slope changes with it. */
static ar_array harmless_exponent(ar_array a, ar_array b)
{
    if (!ar_tapes_watching(b))
        return nonzero(b);
    return ar_where(ar_isfinite(ar_reciprocal(a)), b, nonzero(b));
}

/* For an operand of an extreme. */
static ar_array share(ar_array t, ar_array loses, ar_array a, ar_array b)
{
    return zero_where(loses, ar_where(ar_equal(a, b), times(t, 0.5), t));
}

static ar_array or_nan(ar_array condition, ar_array a)
{
    return ar_logical_or(condition, ar_isnan(a));
}

/* sqrt(1 - a^2), exact near 1, and with the branch cuts of asin. */
static ar_array cosine_of_asin(ar_array a)
{
    return ar_mul(ar_sqrt(one_minus(a)), ar_sqrt(plus(a, 1)));
}

static ar_array cosh_of_asinh(ar_array a)
{
    return ar_dtype_is(ar_dtype_of(a), AR_KIND_COMPLEX) ? ar_sqrt(plus(ar_square(a), 1))
                                                        : ar_hypot(a, ar_num(1));
}

/* a / (a^2 + b^2), with no overflow on the way. */
static ar_array over_squares(ar_array a, ar_array b)
{
    ar_array length = ar_hypot(a, b);
    return ar_div(ar_div(a, length), length);
}

/* a - b, but 0 for infinities of one sign. */
static ar_array gap(ar_array a, ar_array b)
{
    return zero_where(ar_logical_and(ar_equal(a, b), ar_isinf(a)), ar_sub(a, b));
}

static ar_array bell(ar_array a)
{
    return ar_exp(ar_negative(ar_square(a)));
}

/* A complex number's direction turns with the part of t that is across it. */
static ar_array turn_of_sign(ar_array t, ar_array a, ar_array y)
{
    if (!ar_dtype_is(ar_dtype_of(a), AR_KIND_COMPLEX))
        return AR_NONE;
    ar_array across = ar_div(ar_imag(ar_mul(ar_conj(y), t)), nonzero(ar_abs(a)));
    return ar_mul(ar_mul(ar_complex(0, 1), y), across);
}

static ar_array slope_of_power(ar_array a, const ar_operation *op)
{
    double exponent = (double)((const ar_power_attributes *)op->data)->halves / 2;
    return times(ar_pow(a, ar_num(exponent - 1)), exponent);
}

typedef ar_array formula(const ar_operation *op, ar_array t, ar_array a, ar_array b, ar_array y);

#define FORMULA(name, body)                                                                        \
    static ar_array name(const ar_operation *op, ar_array t, ar_array a, ar_array b, ar_array y)   \
    {                                                                                              \
        (void)op, (void)t, (void)a, (void)b, (void)y;                                              \
        return body;                                                                               \
    }
#define CONSTANT(op)
#define UNARY(op, needs, body) FORMULA(op##_by_a, body)
#define BINARY(op, needs, body, b_needs, b_body) FORMULA(op##_by_a, body) FORMULA(op##_by_b, b_body)
#include "ops/elementwise/derivatives.def"

FORMULA(where_true, ar_where(a, t, ar_num(0)))
FORMULA(where_false, zero_where(a, t))

typedef struct {
    ar_rule rule;
    formula *by[3];
} row;

static ar_linear_map forward, backward;

enum { NONE = 0, A = AR_NEEDS_A, B = AR_NEEDS_B, Y = AR_NEEDS_Y };

static const row rows[AR_OP_COUNT] = {
    [AR_OP_SELECT] = {{forward, backward, .needs = {NONE, A, A}}, {NULL, where_true, where_false}},
#define CONSTANT(op) [AR_OP_##op] = {.rule.is_constant = true},
#define UNARY(op, a_needs, body)                                                                   \
    [AR_OP_##op] = {{forward, backward, .needs = {a_needs}}, {op##_by_a}},
#define BINARY(op, a_needs, body, b_needs, b_body)                                                 \
    [AR_OP_##op] = {{forward, backward, .needs = {a_needs, b_needs}}, {op##_by_a, op##_by_b}},
#include "ops/elementwise/derivatives.def"
};

/* A formula is given only what its row says that it needs, so that a wrong row fails. */
static ar_array apply(const ar_operation *op, int input, ar_array t)
{
    int needs = op->rule->needs[input];
    return rows[op->op].by[input](op, t, needs & A ? op->inputs[0] : AR_NONE,
                                  needs & B ? op->inputs[1] : AR_NONE,
                                  needs & Y ? op->outputs[0] : AR_NONE);
}

static void forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    for (int i = 0; i < op->input_count; i++)
        if (given[i].bits)
            results[0] = ar_plus(results[0], apply(op, i, given[i]));
}

static ar_array conjugate(ar_array a)
{
    return a.bits && ar_dtype_is(ar_dtype_of(a), AR_KIND_COMPLEX) ? ar_conj(a) : a;
}

/* The adjoint of multiplying by a number is multiplying by its conjugate. The map of a complex sign
 * is no such product, but is its own adjoint. */
static void backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    for (int i = 0; i < op->input_count; i++)
        if (op->watched[i])
            results[i] = op->op == AR_OP_SIGN ? apply(op, i, given[0])
                                              : conjugate(apply(op, i, conjugate(given[0])));
}

const ar_rule *ar_elementwise_rule(ar_op op)
{
    return rows[op].rule.forward || rows[op].rule.is_constant ? &rows[op].rule : NULL;
}
