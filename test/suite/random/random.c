/* Random numbers, against a Philox on the host. */
#include "support/catalog.h"
#include "support/exact.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A multiple of 4, so that GPU threads take vectors. */
enum { SIZE = 101 * 100 };

__extension__ typedef unsigned __int128 wide;

typedef struct {
    uint32_t word[4];
} block;

static block philox(uint64_t low, uint64_t high, uint64_t seed)
{
    block x = {{(uint32_t)low, (uint32_t)(low >> 32), (uint32_t)high, (uint32_t)(high >> 32)}};
    for (uint32_t round = 0; round < 10; round++) {
        uint64_t p = (uint64_t)0xD2511F53 * x.word[0], q = (uint64_t)0xCD9E8D57 * x.word[2];
        uint32_t first = (uint32_t)seed + round * 0x9E3779B9;
        uint32_t second = (uint32_t)(seed >> 32) + round * 0xBB67AE85;
        x = (block){{(uint32_t)(q >> 32) ^ x.word[1] ^ first, (uint32_t)q,
                     (uint32_t)(p >> 32) ^ x.word[3] ^ second, (uint32_t)p}};
    }
    return x;
}

static uint32_t word(ar_rng rng, uint64_t n)
{
    return philox(n / 4, rng.stream, rng.seed).word[n % 4];
}

static uint64_t long_word(ar_rng rng, uint64_t n)
{
    return word(rng, 2 * n) | (uint64_t)word(rng, 2 * n + 1) << 32;
}

/* The vectors that Philox's authors publish with Random123. */
static void the_known_answers(void **state)
{
    (void)state;
    const uint64_t asked[][3] = {{0, 0, 0},
                                 {UINT64_MAX, UINT64_MAX, UINT64_MAX},
                                 {0x85a308d3243f6a88, 0x0370734413198a2e, 0x299f31d0a4093822}};
    const block wanted[] = {{{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
                            {{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
                            {{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}}};
    for (int k = 0; k < COUNT(asked); k++) {
        block got[9];
        ar_rng rng = {.seed = asked[k][2], .stream = asked[k][1]};
        assert_ok(ar_to_host(ar_philox(rng, asked[k][0], COUNT(got)), got, sizeof got));
        assert_memory_equal(got, &wanted[k], sizeof *got);
        for (int i = 0; i < COUNT(got); i++) {
            block reference = philox(asked[k][0] + (uint64_t)i, rng.stream, rng.seed);
            assert_memory_equal(&got[i], &reference, sizeof reference);
        }
    }
}

static double uniform_reference(ar_rng rng, ar_dtype dtype, uint64_t n)
{
    if (part_of(dtype) != AR_F64)
        return ldexp(word(rng, n) >> (32 - digits_of(dtype)), -digits_of(dtype));
    return (word(rng, 2 * n) >> 5) * 0x1p-27 + (word(rng, 2 * n + 1) >> 6) * 0x1p-53;
}

static double normal_reference(ar_rng rng, ar_dtype dtype, uint64_t n)
{
    bool single = part_of(dtype) != AR_F64;
    uint64_t first = n - n % 2, words = single ? 1 : 2;
    double chance = single ? (float)(word(rng, first) >> 1) * 0x1p-31F + 0x1p-32F
                           : uniform_reference(rng, AR_F64, first) + 0x1p-53;
    double radius = sqrt((kind_of(dtype) == COMPLEXES ? -1 : -2) * log(chance));
    double angle = (uniform_reference(rng, single ? AR_F32 : AR_F64, first + 1) - 0.5) * acos(0);
    return (word(rng, first * words) % 2 ? -radius : radius) *
           ((word(rng, (first + 1) * words) ^ n) % 2 ? sin(angle) : cos(angle));
}

static void check_floats(ar_array (*draw)(ar_rng *, ar_dtype, ar_shape),
                         double (*reference)(ar_rng, ar_dtype, uint64_t), double ulps)
{
    ar_rng rng = ar_rng_seed(0xfedcba9876543210);
    assert_int_equal(rng.stream, 0);
    rng.stream = UINT32_MAX - 1;
    const ar_rng first = rng;
    ar_array drawn[LAST_DTYPE - AR_F32 + 1];
    for (int k = 0; k < COUNT(drawn); k++)
        drawn[k] = draw(&rng, AR_F32 + k, AR_SHAPE(101, SIZE / 101));
    assert_ok(ar_eval_many(COUNT(drawn), drawn));
    for (int k = 0; k < COUNT(drawn); k++) {
        ar_dtype dtype = AR_F32 + k;
        ar_rng own = {first.seed, first.stream + (uint64_t)k};
        assert_int_equal(ar_dtype_of(drawn[k]), dtype);
        double *values = read_doubles(drawn[k]);
        for (int i = 0; i < SIZE * (kind_of(dtype) == COMPLEXES ? 2 : 1); i++)
            assert_near(values[i], reference(own, dtype, (uint64_t)i),
                        ldexp(ulps, 1 - digits_of(dtype)));
        free(values);
    }
}

static void uniform_has_the_references_bits(void **state)
{
    (void)state;
    check_floats(ar_uniform, uniform_reference, 0);
}

static void normal_is_box_and_mullers(void **state)
{
    (void)state;
    check_floats(ar_normal, normal_reference, 4);
}

/* Kolmogorov's distance at 33 points, and the correlation within pairs, of values and of squares.
 */
static void normal_is_normal(void **state)
{
    (void)state;
    enum { MANY = 1 << 18 };
    ar_rng rng = ar_rng_seed(5);
    double *values = read_doubles(ar_normal(&rng, AR_F32, AR_SHAPE(MANY))), linked[2] = {0, 0};
    for (int quarter = -16; quarter <= 16; quarter++) {
        double below = 0;
        for (int i = 0; i < MANY; i++)
            below += values[i] < quarter / 4.0;
        assert_near(below / MANY, erfc(-quarter / 4.0 / sqrt(2)) / 2, 2 / sqrt(MANY));
    }
    for (int i = 0; i < MANY; i += 2) {
        linked[0] += values[i] * values[i + 1];
        linked[1] += (values[i] * values[i] - 1) * (values[i + 1] * values[i + 1] - 1) / 2;
    }
    for (int k = 0; k < 2; k++)
        assert_near(2 * linked[k] / MANY, 0, 6 / sqrt(MANY));
    free(values);
}

static void a_value_does_not_depend_on_how_it_is_read(void **state)
{
    (void)state;
    ar_rng rng = ar_rng_seed(7), before = rng;
    int64_t size = (int64_t)1 << 40;
    ar_array huge = ar_uniform(&rng, AR_F32, AR_SHAPE(size));
    assert_values(ar_slice(huge, AR_INDEX(AR_AT(-1))),
                  uniform_reference(before, AR_F32, (uint64_t)size - 1));
    /* Aligned, not aligned across a carry into the counter's high word, strided and reversed. */
    const int64_t walks[][2] = {{size / 2, 1}, {(4LL << 32) - 7, 1}, {5, 3}, {999, -1}};
    for (int k = 0; k < COUNT(walks); k++) {
        int64_t start = walks[k][0], step = walks[k][1];
        double *values =
            read_doubles(ar_slice(huge, AR_INDEX(AR_STEP(start, start + 100 * step, step))));
        for (int i = 0; i < 100; i++)
            assert_near(values[i], uniform_reference(before, AR_F32, start + i * step), 0);
        free(values);
    }
}

static void raw_bits(void **state)
{
    (void)state;
    ar_rng rng = ar_rng_seed(11);
    ar_array drawn[AR_U64 - AR_I8 + 1];
    for (int k = 0; k < COUNT(drawn); k++)
        drawn[k] = ar_random_bits(&rng, AR_I8 + k, AR_SHAPE(203));
    assert_ok(ar_eval_many(COUNT(drawn), drawn));
    for (int k = 0; k < COUNT(drawn); k++) {
        ar_rng own = {11, (uint64_t)k};
        exact *values = read_exact(drawn[k]);
        for (int i = 0; i < 203; i++)
            assert_true(values[i].re ==
                        wrapped((ar_dtype_size(AR_I8 + k) == 8 ? long_word(own, i) : word(own, i)),
                                AR_I8 + k));
        free(values);
    }
}

/* `count` is 0 for 2^64. */
static uint64_t below_reference(ar_rng rng, uint64_t count, uint64_t n)
{
    if (count <= UINT32_MAX)
        return count ? (uint64_t)((wide)long_word(rng, n) * count >> 64) : long_word(rng, n);
    wide spill = (wide)long_word(rng, 2 * n) * count >> 64;
    return (uint64_t)(((wide)long_word(rng, 2 * n + 1) * count + spill) >> 64);
}

static ar_array whole(long double value)
{
    return value < 0 ? ar_int((int64_t)value) : ar_uint((uint64_t)value);
}

/* Each type's whole range, and then its upper two thirds: where a remainder is most biased. */
static void integers_in_every_type(void **state)
{
    (void)state;
    for (int part = 0; part < 2; part++) {
        ar_rng rng = ar_rng_seed(13);
        ar_array drawn[AR_U64 - AR_I8 + 1];
        long double low[COUNT(drawn)], high[COUNT(drawn)];
        for (int k = 0; k < COUNT(drawn); k++) {
            high[k] = highest_of(AR_I8 + k);
            low[k] = lowest_of(AR_I8 + k) + part * floorl((high[k] - lowest_of(AR_I8 + k)) / 3);
            drawn[k] =
                ar_integers(&rng, whole(low[k]), whole(high[k]), AR_I8 + k, AR_SHAPE(SIZE), true);
        }
        assert_ok(ar_eval_many(COUNT(drawn), drawn));
        for (int k = 0; k < COUNT(drawn); k++) {
            ar_rng own = {13, (uint64_t)k};
            exact *values = read_exact(drawn[k]);
            double lower = 0;
            for (int i = 0; i < SIZE; i++) {
                uint64_t count = bits_of(high[k] - low[k]) + 1;
                assert_true(values[i].re == low[k] + below_reference(own, count, i));
                lower += values[i].re < (low[k] + high[k]) / 2;
            }
            assert_near(lower / SIZE, 0.5, 0.025);
            free(values);
        }
    }
    ar_rng rng = ar_rng_seed(1);
    assert_values(ar_integers(&rng, ar_int(127), ar_int(128), AR_I8, AR_SHAPE(3), false), 127, 127,
                  127);
}

static void permutations_sort_random_keys(void **state)
{
    (void)state;
    ar_rng rng = ar_rng_seed(17), again = rng, before = rng;
    double *order = read_doubles(ar_permutation(&rng, 100));
    for (int i = 0; i < 100; i++) {
        assert_in_range(order[i], 0, 99);
        assert_true(!i || long_word(before, (uint64_t)order[i - 1]) <
                              long_word(before, (uint64_t)order[i]));
    }
    ar_array rows = ar_reshape(ar_arange(AR_F32, 0, 200, 1), AR_SHAPE(100, 2));
    double *shuffled = read_doubles(ar_shuffle(&again, rows));
    for (int i = 0; i < 200; i++)
        assert_near(shuffled[i], 2 * order[i >> 1] + i % 2, 0);
    free(order);
    free(shuffled);
    assert_shape(ar_permutation(&rng, 0), 0);
    assert_shape(ar_shuffle(&rng, ar_zeros(AR_F32, AR_SHAPE(3, 0))), 3, 0);
    assert_error(ar_permutation(&rng, -1), AR_ERR_SHAPE, "ar_permutation", "negative");
    assert_error(ar_shuffle(&rng, ar_num(1)), AR_ERR_SHAPE, "ar_shuffle", "axis 0");
    assert_int_equal(rng.stream, 3);
}

static ar_array darts_inside(int64_t count)
{
    ar_rng rng = ar_rng_seed(3);
    ar_array x = ar_uniform(&rng, AR_F32, AR_SHAPE(count));
    ar_array y = ar_uniform(&rng, AR_F32, AR_SHAPE(count));
    return ar_sum(ar_less(ar_add(ar_square(x), ar_square(y)), ar_num(1)), AR_ALL_AXES);
}

/* The plan's text without its numbers. */
static char *outline(ar_array a)
{
    char *text = ar_explain(a, AR_EXPLAIN_TEXT), *end = text;
    assert_non_null(text);
    for (const char *next = text; *next; next++)
        if (*next < '0' || *next > '9')
            *end++ = *next;
    *end = '\0';
    return text;
}

static void an_estimate_of_pi_stores_no_array(void **state)
{
    (void)state;
    enum { DARTS = 4000000 };
    ar_array inside = darts_inside(DARTS);
    char *small = outline(inside), *large = outline(darts_inside(1000000000));
    assert_string_equal(small, large);
    free(small);
    free(large);
    ar_reset_peak();
    assert_in_range(launches_for(inside), 1, 2); /* some OpenCL devices add partial sums apart */
    assert_true(ar_get_stats().peak_bytes < DARTS / 8);
    assert_near(4 * read_double(inside) / DARTS, 2 * acos(0), 1e-3);
}

static void a_refused_draw_takes_no_stream(void **state)
{
    (void)state;
    ar_rng rng = ar_rng_seed(1);
    ar_shape two = AR_SHAPE(2);
    ar_array zero = ar_int(0);
    assert_error(ar_uniform(&rng, AR_I32, two), AR_ERR_TYPE, "ar_uniform", "i32");
    assert_error(ar_uniform(NULL, AR_F32, two), AR_ERR_ARGUMENT, "ar_uniform", "null");
    assert_error(ar_normal(&rng, AR_BOOL, two), AR_ERR_TYPE, "ar_normal", "bool");
    assert_error(ar_normal(&rng, AR_F32, AR_SHAPE(-1)), AR_ERR_SHAPE, "ar_normal", "negative");
    assert_error(ar_random_bits(&rng, AR_F32, two), AR_ERR_TYPE, "ar_random_bits", "f32");
    assert_error(ar_philox(rng, 0, -1), AR_ERR_SHAPE, "ar_philox", "negative");
    assert_error(ar_integers(&rng, zero, zero, AR_I8, two, false), AR_ERR_ARGUMENT, "no integer");
    assert_error(ar_integers(&rng, zero, ar_int(128), AR_I8, two, true), AR_ERR_TYPE, "128", "i8");
    assert_error(ar_integers(&rng, ar_int(-1), zero, AR_U8, two, true), AR_ERR_TYPE, "-1", "u8");
    assert_error(ar_integers(&rng, zero, ar_num(2), AR_I8, two, true), AR_ERR_TYPE, "high");
    assert_int_equal(rng.stream, 0);
    assert_shape(ar_normal(&rng, AR_F32, AR_SHAPE(0, 2)), 0, 2);
    assert_int_equal(ar_ndim(ar_normal(&rng, AR_F32, AR_SCALAR_SHAPE)), 0);
    assert_int_equal(rng.stream, 2);
}

static void the_upper_bound_is_never_drawn(void **state)
{
    (void)state;
    static const ar_dtype types[] = {AR_F16, AR_F32, AR_BF16, AR_F64, AR_C64};
    /* Only this and the next number lie below the bound. */
    static const double lows[] = {0x1p10, 0x1p23, 0x1p7, 0x1p52, 0x1p23};
    ar_rng rng = ar_rng_seed(1);
    for (int t = 0; t < (samples_kernels() ? 2 : COUNT(types)); t++) {
        ar_array high =
            t % 2 ? ar_full(ar_num(lows[t] + 2), AR_F64, AR_SHAPE(1)) : ar_num(lows[t] + 2);
        ar_array drawn = ar_uniform_between(&rng, ar_num(lows[t]), high, types[t], AR_SHAPE(4000));
        assert_int_equal(ar_dtype_of(drawn), types[t]);
        assert_int_equal(launches_for(drawn), 1);
        double *values = read_doubles(drawn), upper = 0;
        for (int i = 0; i < 4000; i++) {
            assert_true(values[i] == lows[t] || values[i] == lows[t] + 1);
            upper += values[i] - lows[t];
        }
        assert_near(upper / 4000, 0.5, 0.03);
        free(values);
    }
    ar_shape two = AR_SHAPE(2);
    assert_values(ar_uniform_between(&rng, ar_int(3), ar_int(3), AR_F16, two), 3, 3);
    uint64_t stream = rng.stream;
    assert_error(ar_uniform_between(&rng, ar_num(-6e4), ar_num(6e4), AR_F16, two), AR_ERR_ARGUMENT,
                 "finite in f16");
    assert_error(ar_uniform_between(&rng, ar_int(0), ar_complex(1, 1), AR_C64, two), AR_ERR_TYPE,
                 "c128");
    assert_error(ar_uniform_between(&rng, ar_int(0), ar_ones(AR_F32, AR_SHAPE(3)), AR_F32, two),
                 AR_ERR_SHAPE, "broadcast");
    assert_int_equal(rng.stream, stream);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_known_answers),
        TEST(uniform_has_the_references_bits),
        TEST(normal_is_box_and_mullers),
        TEST(normal_is_normal),
        TEST(a_value_does_not_depend_on_how_it_is_read),
        TEST(raw_bits),
        TEST(integers_in_every_type),
        TEST(permutations_sort_random_keys),
        TEST(an_estimate_of_pi_stores_no_array),
        TEST(a_refused_draw_takes_no_stream),
        TEST(the_upper_bound_is_never_drawn),
    };
    return RUN_TESTS(tests);
}
