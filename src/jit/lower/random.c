/* RANDOM nodes as instructions. An element takes one, two or four words of a Philox stream, and
 * finds its block by shifting its position right. Neighbours share a block: see emit_philox.c, and
 * is_shifted in schedule_gpu.c. */
#include "jit/lower/expand.h"

#define QUARTER_TURN 1.57079632679489661923

typedef struct {
    int seed, stream;
    int position;    /* of the element, as a u32 or u64 */
    int first_block; /* or AR_NO_VALUE for 0 */
} source;

static int shift_right(ar_draft *draft, int value, int bits)
{
    return bits ? WITH(SHR, value, bits) : value;
}

static int has_bit(ar_draft *draft, int value, int bit)
{
    int low = ar_build_cast(draft, AR_U32, value);
    int masked = AND(low, ar_build_const(draft, AR_U32, (uint64_t)1 << bit));
    return OP2(NE, masked, ar_build_const(draft, AR_U32, 0));
}

/* The low and high words of a u32 or u64. */
static void words_of(ar_draft *draft, int value, int *words)
{
    words[0] = ar_build_cast(draft, AR_U32, value);
    words[1] = ar_value_type(draft, value) == AR_U32
                   ? ar_build_const(draft, AR_U32, 0)
                   : ar_build_cast(draft, AR_U32, shift_right(draft, value, 32));
}

/* A u32 of one word, or a u64 of two, the low one first. */
static int whole_of(ar_draft *draft, ar_dtype type, const int *words)
{
    if (type == AR_U32)
        return words[0];
    int high = ar_build_cast(draft, AR_U64, words[1]);
    high = WITH(SHL, high, 32);
    return OR(high, ar_build_cast(draft, AR_U64, words[0]));
}

/* Item number position >> `shift` of a stream that is cut into items of `count` words. */
static void take_words(ar_draft *draft, const source *from, int shift, int count, int words[4])
{
    int number[2], bit = shift + 2 - count / 2, block = shift_right(draft, from->position, bit);
    if (from->first_block >= 0)
        block = ADD(ar_build_cast(draft, AR_U64, block), from->first_block);
    words_of(draft, block, number);
    for (int i = 0; i < 4; i++)
        words[i] = ar_build_philox(draft, number, from->stream, from->seed, i);
    for (int half = 2; half >= count; half /= 2) {
        int upper = has_bit(draft, from->position, --bit);
        for (int i = 0; i < half; i++)
            words[i] = IF(upper, words[half + i], words[i]);
    }
}

/* The top `bits` bits of a word, times 2^-scale. */
static int fraction(ar_draft *draft, ar_dtype type, int word, int bits, int scale)
{
    int whole = ar_build_cast(draft, AR_I32, shift_right(draft, word, 32 - bits));
    whole = ar_build_cast(draft, type, whole);
    return WITH(MUL, whole, 1.0 / (double)((uint64_t)1 << scale));
}

/* On [0, 1), with as many bits as the type holds: from one word, or two for f64. */
static int uniform_of(ar_draft *draft, ar_dtype type, const int *words)
{
    int bits = ar_dtype_precision(type);
    if (type != AR_F64)
        return fraction(draft, AR_F32, words[0], bits, bits);
    int high = fraction(draft, type, words[0], 27, 27);
    return ADD(high, fraction(draft, type, words[1], 26, 53));
}

static ar_value uniform(ar_draft *draft, const source *from, ar_dtype type, int parts)
{
    int words[4], each = type == AR_F64 ? 2 : 1;
    take_words(draft, from, 0, each * parts, words);
    int re = uniform_of(draft, type, words);
    return (ar_value){re, parts == 2 ? uniform_of(draft, type, words + each) : AR_NO_VALUE};
}

/* The middle of one of 2^52 equal steps. For f32 there are 2^31, so that numbers near 0, which
 * tails come from, are finer than the type's spacing near 1. */
static int open_uniform(ar_draft *draft, const source *from, ar_dtype type)
{
    int words[4];
    take_words(draft, from, 0, ar_dtypes[type].size / 4, words);
    int high = type == AR_F32 ? fraction(draft, type, words[0], 31, 31)
                              : fraction(draft, type, words[0], 26, 26);
    if (type == AR_F32) {
        int middle = WITH(ADD, high, 0x1p-32);
        return WITH(MIN, middle, 1 - 0x1p-24);
    }
    int start = ADD(high, fraction(draft, type, words[1], 26, 52));
    return WITH(ADD, start, 0x1p-53);
}

/* The Taylor series of cos(x) if `odd` is 0, and of sin(x) / x if it is 1. Up to an eighth of a
 * turn it is good to the last place, in a third of the work of a routine that takes any angle. */
static int wave(ar_draft *draft, int squared, int odd)
{
    int terms = ar_value_type(draft, squared) == AR_F32 ? 5 : 9;
    double coefficients[9] = {1};
    for (int k = 1; k < terms; k++)
        coefficients[k] = -coefficients[k - 1] / ((2 * k + odd - 1) * (2 * k + odd));
    int sum = LIKE(squared, coefficients[terms - 1]);
    for (int k = terms - 2; k >= 0; k--) {
        sum = MUL(sum, squared);
        sum = WITH(ADD, sum, coefficients[k]);
    }
    return sum;
}

/* Box and Muller's transform gives a pair: neighbours, or the parts of a complex number. Its angle
 * covers a quarter of a turn, and two spare bits reflect that onto the other three. */
static ar_value normal(ar_draft *draft, const source *from, ar_dtype type, int parts)
{
    int words[4], each = ar_dtypes[type].size / 4;
    take_words(draft, from, parts == 1, 2 * each, words);
    /* On (0, 1], and finer near 0 than ar_uniform, since the tails come from there. */
    int chance =
        type == AR_F32 ? fraction(draft, type, words[0], 31, 31) : uniform_of(draft, type, words);
    int logarithm = OP1(LOG, WITH(ADD, chance, type == AR_F32 ? 0x1p-32 : 0x1p-53));
    int radius = OP1(SQRT, WITH(MUL, logarithm, -2.0 / parts));
    int negated = has_bit(draft, words[0], 0);
    radius = IF(negated, OP1(NEG, radius), radius);
    int angle = uniform_of(draft, type, words + each);
    angle = WITH(SUB, angle, 0.5);
    angle = WITH(MUL, angle, QUARTER_TURN);
    int squared = MUL(angle, angle), x = MUL(radius, wave(draft, squared, 0));
    int y = MUL(radius, MUL(angle, wave(draft, squared, 1)));
    int swapped = has_bit(draft, words[each], 0);
    ar_value pair = {IF(swapped, y, x), AR_NO_VALUE};
    pair.im = IF(swapped, x, y);
    if (parts == 2)
        return pair;
    return (ar_value){IF(has_bit(draft, from->position, 0), pair.im, pair.re), AR_NO_VALUE};
}

/* The upper half of the product of two u32 or two u64. */
static int multiply_high(ar_draft *draft, int a, int b)
{
    if (ar_value_type(draft, a) == AR_U32)
        return OP2(MUL_HIGH, a, b);
    int mask = ar_build_const(draft, AR_U64, UINT32_MAX);
    int a_low = AND(a, mask), a_high = shift_right(draft, a, 32);
    int b_low = AND(b, mask), b_high = shift_right(draft, b, 32);
    int carry = shift_right(draft, MUL(a_low, b_low), 32);
    int first = ADD(MUL(a_high, b_low), carry);
    carry = AND(first, mask);
    int second = shift_right(draft, ADD(MUL(a_low, b_high), carry), 32);
    first = ADD(shift_right(draft, first, 32), second);
    return ADD(MUL(a_high, b_high), first);
}

/* floor(bound * r), for a random fraction r with twice the bits of the bound's type. No element
 * can draw again, so the spare bits are what hides the bias. */
static int below(ar_draft *draft, const source *from, ar_dtype type, int bound)
{
    int words[4], each = ar_dtypes[type].size / 4;
    take_words(draft, from, 0, 2 * each, words);
    int spill = multiply_high(draft, whole_of(draft, type, words), bound);
    int high = whole_of(draft, type, words + each);
    int middle = ADD(MUL(high, bound), spill);
    int carry = ar_build_cast(draft, type, OP2(LT, middle, spill));
    return ADD(multiply_high(draft, high, bound), carry);
}

ar_value ar_lower_random(ar_draft *draft, int node, int position, const int inputs[3])
{
    const ar_graph *graph = draft->planner->graph;
    ar_dtype dtype = graph->nodes[node].dtype, type = ar_dtypes[dtype].part;
    ar_dtype natural = draft->planner->facts[node].size <= INT32_MAX ? AR_U32 : AR_U64;
    ar_position at = draft->positions[position];
    source from = {inputs[0], inputs[1], ar_build_position(draft, natural, &at), AR_NO_VALUE};
    int words[4];
    switch (ar_graph_attributes(graph, node)->random.draw) {
    case AR_DRAW_UNIFORM:
        return uniform(draft, &from, type, ar_dtype_parts(dtype));
    case AR_DRAW_NORMAL:
        return normal(draft, &from, type, ar_dtype_parts(dtype));
    case AR_DRAW_OPEN:
        return (ar_value){open_uniform(draft, &from, type), AR_NO_VALUE};
    case AR_DRAW_BELOW:
        return (ar_value){below(draft, &from, type, inputs[2]), AR_NO_VALUE};
    default:
        from.first_block = inputs[2];
        take_words(draft, &from, 0, ar_dtypes[type].size / 4, words);
        return (ar_value){whole_of(draft, type, words), AR_NO_VALUE};
    }
}
