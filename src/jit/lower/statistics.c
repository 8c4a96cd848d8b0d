/* The statistics: reductions of a graph that take several of a kernel's, and some arithmetic.
 *
 * Most have two forms. Where the kernel can go over the terms twice, a first pass finds their mean
 * or their largest, and a second takes plain sums, which threads and lanes combine cheaply.
 * Anywhere else a compound accumulator (jit/ir/compounds.h) takes them in one pass. */
#include "jit/lower/expand.h"

typedef struct {
    ar_draft *draft;
    int level;
    int present;  /* the condition for a term to count, or AR_NO_VALUE */
    int count;    /* of the terms that do, as a float */
    int degrees;  /* what a variance is divided by */
    bool root;    /* whether its root is wanted */
    int about;    /* the c of a SQUARES_ABOUT */
    bool bounded; /* no sum of squares of the terms can leave the range */
} sample;

/* A sum of squared deviations, which were divided by `scale` unless that is AR_NO_VALUE. */
typedef struct {
    int squares, scale;
} spread;

/* Gives a statistic of the term x. */
typedef int (*form)(const sample *s, int x);

static int total(const sample *s, int x)
{
    return ar_build_sum(s->draft, x, (int[]){AR_NO_VALUE, AR_NO_VALUE}, s->level);
}

static int reduce(const sample *s, ar_op combine, int x)
{
    return ar_build_reduce(s->draft, combine, (int[]){x, s->present, AR_NO_VALUE, AR_NO_VALUE},
                           s->level);
}

/* After a failure, any value will do. */
static int field(const sample *s, int first, int number)
{
    return s->draft->now.state == AR_DRAFT_OK ? first + number : 0;
}

static int if_present(const sample *s, int x)
{
    ar_draft *draft = s->draft;
    return s->present < 0 ? x : IF(s->present, x, LIKE(x, 0));
}

static int scaled(ar_draft *draft, int x, int scale)
{
    return scale < 0 ? x : MUL(x, scale);
}

/* As in fusion, the trial is the lowering itself, which is rolled back if it finds no stages. */
static int in_either_form(const sample *s, int x, form two_passes, form one_pass)
{
    ar_draft *draft = s->draft;
    ar_draft_mark before = draft->now;
    int16_t stage_level[AR_MAX_STAGES];
    int result = two_passes(s, x);
    if (draft->now.state != AR_DRAFT_OK || ar_assign_stages(draft, stage_level))
        return result;
    draft->now = before;
    return one_pass(s, x);
}

/* Of a power of two whose inverse is a normal number too. */
static int inverse_power(ar_draft *draft, int power)
{
    int bits = OP1(TO_BITS, power);
    return OP1(FROM_BITS,
               FROM(SUB, ar_is_single(draft, power) ? 254 * 0x1p23 : 2046 * 0x1p52, bits));
}

/* Such a power near a size, which may be infinite or NaN. */
static int power_near(ar_draft *draft, int size)
{
    bool single = ar_is_single(draft, size);
    double least = single ? 0x1p-126 : 0x1p-1022;
    int bits = WITH(AND, OP1(TO_BITS, size), single ? 255 * 0x1p23 : 2047 * 0x1p52);
    return WITH(MIN, WITH(MAX, OP1(FROM_BITS, bits), least), 1 / least);
}

/* Deviations from the mean would sum to 0. What those from another centre sum to takes its error
 * out of their squares (Chan, Golub and LeVeque). */
static int corrected(ar_draft *draft, int squares, int sum, int count)
{
    return WITH(MAX, SUB(squares, MUL(sum, DIV(sum, count))), 0);
}

/* The first pass also finds the scale, and a second sum in case the first overflows. */
static spread spread_in_two(const sample *s, int x)
{
    ar_draft *draft = s->draft;
    int terms = if_present(s, x), sum = total(s, terms), scale = AR_NO_VALUE;
    if (!s->bounded) {
        int lowered = total(s, WITH(MUL, terms, 0x1p-40)), sizes = total(s, ABS(terms));
        scale = power_near(draft, sizes);
        int unit = inverse_power(draft, scale);
        sum = IF(WITH(LT, sizes, INFINITY), MUL(sum, unit), MUL(lowered, WITH(MUL, unit, 0x1p40)));
        x = MUL(x, unit);
    }
    int deviation = if_present(s, SUB(x, DIV(sum, s->count)));
    int squares = total(s, MUL(deviation, deviation));
    return (spread){corrected(draft, squares, total(s, deviation), s->count), scale};
}

static spread spread_in_one(const sample *s, int x)
{
    int moments = reduce(s, AR_OP_MOMENTS, x);
    return (spread){corrected(s->draft, field(s, moments, AR_MOMENTS_SQUARES),
                              field(s, moments, AR_MOMENTS_SUM),
                              field(s, moments, AR_MOMENTS_COUNT)),
                    inverse_power(s->draft, field(s, moments, AR_MOMENTS_UNIT))};
}

static int variance_of(const sample *s, spread found)
{
    ar_draft *draft = s->draft;
    int variance = DIV(found.squares, s->degrees);
    return scaled(draft, s->root ? OP1(SQRT, variance) : scaled(draft, variance, found.scale),
                  found.scale);
}

static int variance_in_two(const sample *s, int x)
{
    return variance_of(s, spread_in_two(s, x));
}

static int variance_in_one(const sample *s, int x)
{
    return variance_of(s, spread_in_one(s, x));
}

/* Each part of a complex number has a variance of its own. */
static int variance(sample *s, ar_value x, int correction)
{
    ar_draft *draft = s->draft;
    int degrees = correction < 0 ? s->count : SUB(s->count, correction);
    s->degrees = IF(FROM(LT, 0, degrees), degrees, LIKE(degrees, NAN));
    int re = in_either_form(s, x.re, variance_in_two, variance_in_one);
    if (x.im < 0)
        return re;
    int im = in_either_form(s, x.im, variance_in_two, variance_in_one);
    return s->root ? ar_hypotenuse(draft, re, im) : ADD(re, im);
}

static int squares_in_two(const sample *s, int x)
{
    ar_draft *draft = s->draft;
    int deviation = SUB(x, s->about);
    return total(s, MUL(deviation, deviation));
}

/* The squares about the mean, and those of the way from there to c. An infinite term has no mean.
 * It is then the sum too, whose square about c is what all the squares come to. */
static int squares_in_one(const sample *s, int x)
{
    ar_draft *draft = s->draft;
    spread own = spread_in_one(s, x);
    int moments = reduce(s, AR_OP_MOMENTS, x), count = field(s, moments, AR_MOMENTS_COUNT);
    int way = ADD(SUB(MUL(field(s, moments, AR_MOMENTS_CENTRE), own.scale), s->about),
                  MUL(DIV(field(s, moments, AR_MOMENTS_SUM), count), own.scale));
    int squares = ADD(MUL(MUL(own.squares, own.scale), own.scale), MUL(MUL(count, way), way));
    int special = SUB(total(s, x), s->about);
    return IF(IS_NAN(squares), MUL(special, special), squares);
}

/* The sum of |x + lift|^2 * factor^2. */
static int sum_of_squares(const sample *s, ar_value x, double lift, double factor)
{
    ar_draft *draft = s->draft;
    int parts[2] = {x.re, x.im};
    for (int i = 0; i < 2 && parts[i] >= 0; i++) {
        int part = lift ? WITH(ADD, parts[i], lift) : parts[i];
        part = factor == 1 ? part : WITH(MUL, part, factor);
        parts[i] = MUL(part, part);
    }
    return total(s, x.im < 0 ? parts[0] : ADD(parts[0], parts[1]));
}

/* One loop sums the squares at three scales, of which one is in range, as in Blue's algorithm. A
 * CPU is slow on subnormal numbers, so for ordinary data the other two hold none. In f64 they are 0
 * and infinity. In f32 a lift sees to that, which is negligible where squares overflow. */
static int norm(const sample *s, ar_value x)
{
    ar_draft *draft = s->draft;
    int plain = sum_of_squares(s, x, 0, 1);
    if (s->bounded)
        return OP1(SQRT, plain);
    bool single = ar_is_single(draft, plain);
    double factor = single ? 0x1p86 : 0x1p768;
    int raised = sum_of_squares(s, x, 0, factor);
    int lowered = sum_of_squares(s, x, single ? 0x1p24 : 0, 1 / factor);
    int large = WITH(EQ, plain, INFINITY), small = WITH(LT, plain, single ? 0x1p-80 : 0x1p-900);
    int scale = IF(large, LIKE(plain, factor), IF(small, LIKE(plain, 1 / factor), LIKE(plain, 1)));
    return MUL(OP1(SQRT, IF(large, lowered, IF(small, raised, plain))), scale);
}

static int exp_sum_in_two(const sample *s, int x)
{
    ar_draft *draft = s->draft;
    return total(s, OP1(EXP, SUB(x, reduce(s, AR_OP_MAX, x))));
}

/* A largest term that is not finite differs from itself by NaN. */
static int exp_sum_in_one(const sample *s, int x)
{
    ar_draft *draft = s->draft;
    int both = reduce(s, AR_OP_EXPONENTIALS, x), top = field(s, both, AR_EXPONENTIALS_TOP);
    int sum = WITH(ADD, field(s, both, AR_EXPONENTIALS_REST), 1);
    return ADD(sum, SUB(top, top));
}

/* The largest terms are counted apart, so that a small rest is not lost beside their ones. */
static int log_sum_exp_in_two(const sample *s, int x)
{
    ar_draft *draft = s->draft;
    int top = reduce(s, AR_OP_MAX, x), below = OP2(LT, x, top);
    int rest = total(s, IF(below, OP1(EXP, SUB(x, top)), LIKE(x, 0)));
    int tops = total(s, IF(below, LIKE(x, 0), LIKE(x, 1)));
    return ADD(top, OP1(LOG1P, ADD(rest, WITH(SUB, tops, 1))));
}

static int log_sum_exp_in_one(const sample *s, int x)
{
    ar_draft *draft = s->draft;
    int both = reduce(s, AR_OP_EXPONENTIALS, x);
    int rest = OP1(LOG1P, field(s, both, AR_EXPONENTIALS_REST));
    return ADD(field(s, both, AR_EXPONENTIALS_TOP), rest);
}

/* Their number is a position, and so an argument: one kernel serves every length. */
static void count_terms(sample *s, ar_value x, int64_t terms, bool skips_nan)
{
    ar_draft *draft = s->draft;
    ar_dtype counter = terms <= INT32_MAX ? AR_I32 : AR_I64;
    ar_position all = ar_fixed_position(terms);
    if (skips_nan) {
        s->present = OP2(EQ, x.re, x.re);
        s->present = x.im < 0 ? s->present : AND(s->present, OP2(EQ, x.im, x.im));
    }
    int count = skips_nan ? total(s, ar_build_cast(draft, counter, s->present))
                          : ar_build_position(draft, counter, &all);
    s->count = ar_build_cast(draft, ar_value_type(draft, x.re), count);
}

static int real_statistic(sample *s, int node, ar_value term, int second)
{
    const ar_graph *graph = s->draft->planner->graph;
    const ar_reduce_attributes *how = &ar_graph_attributes(graph, node)->reduce;
    int64_t terms = ar_graph_size(graph, graph->nodes[node].input[0]) / ar_graph_size(graph, node);
    switch (how->combine) {
    case AR_OP_NORM:
        return norm(s, term);
    case AR_OP_LOGSUMEXP:
        return in_either_form(s, term.re, log_sum_exp_in_two, log_sum_exp_in_one);
    case AR_OP_EXP_SUM:
        return in_either_form(s, term.re, exp_sum_in_two, exp_sum_in_one);
    case AR_OP_SQUARES_ABOUT:
        s->about = second;
        return in_either_form(s, term.re, squares_in_two, squares_in_one);
    default:
        s->root = how->combine == AR_OP_STD;
        count_terms(s, term, terms, how->skips_nan);
        return variance(s, term, second);
    }
}

static ar_value product(const sample *s, ar_value x)
{
    ar_draft *draft = s->draft;
    int factors = ar_build_reduce(draft, x.im < 0 ? AR_OP_FACTORS : AR_OP_COMPLEX_FACTORS,
                                  (int[]){x.re, x.im, AR_NO_VALUE, AR_NO_VALUE}, s->level);
    ar_value significand = {field(s, factors, AR_FACTORS_SIGNIFICAND),
                            x.im < 0 ? AR_NO_VALUE : field(s, factors, AR_FACTORS_IMAGINARY)};
    int exponent = ADD(field(s, factors, AR_FACTORS_HIGH), field(s, factors, AR_FACTORS_LOW));
    return ar_raise_significand(draft, significand, exponent);
}

ar_value ar_lower_statistic(ar_draft *draft, int node, ar_value term, int second, int level)
{
    const ar_graph *graph = draft->planner->graph;
    ar_dtype given = graph->nodes[graph->nodes[node].input[0]].dtype;
    sample s = {.draft = draft,
                .level = level,
                .present = AR_NO_VALUE,
                .bounded = !ar_squares_may_overflow(given)};
    term.re = ar_build_cast(draft, ar_dtypes[graph->nodes[node].dtype].compute, term.re);
    if (ar_graph_attributes(graph, node)->reduce.combine == AR_OP_PRODUCT)
        return product(&s, term);
    return (ar_value){real_statistic(&s, node, term, second), AR_NO_VALUE};
}
