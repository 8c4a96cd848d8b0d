/* Index notation, against a loop over every combination of the letters. */
#include "support/catalog.h"
#include "support/harness.h"
#include "support/user_code.h"

#include <complex.h>
#include <stdlib.h>
#include <string.h>

#define MOST_OPERANDS 8
#define LETTERS 8

/* Of a, b, c, ... Small, so that every sum is exact in f32. */
static const int64_t extents[LETTERS] = {3, 4, 2, 9, 10, 11, 1, 0};

static ar_shape shape_for(const char *letters, size_t length)
{
    ar_shape shape = {(int)length, {0}};
    for (size_t i = 0; i < length; i++)
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the letters are from a to h
        shape.dims[i] = extents[letters[i] - 'a'];
    return shape;
}

static int64_t position(const char *letters, const int64_t *at)
{
    int64_t flat = 0;
    for (; *letters >= 'a'; letters++)
        flat = flat * extents[*letters - 'a'] + at[*letters - 'a'];
    return flat;
}

static double complex element(int operand, int64_t flat, int parts)
{
    return CMPLX((flat * (operand + 2) + operand) % 5 - 2, parts == 2 ? flat % 3 - 1 : 0);
}

static ar_array operand_for(const char *letters, int operand, ar_dtype dtype)
{
    ar_shape shape = shape_for(letters, strcspn(letters, ",-"));
    int parts = kind_of(dtype) == COMPLEXES ? 2 : 1;
    int64_t size = ar_size(ar_zeros(dtype, shape));
    double *values = calloc((size_t)size * 2 + 1, sizeof *values);
    for (int64_t i = 0; i < size * parts; i++)
        values[i] = i % parts ? cimag(element(operand, i / 2, 2))
                              : creal(element(operand, i / parts, parts));
    ar_array a = upload_doubles(values, dtype, shape);
    free(values);
    return a;
}

/* The next combination of the letters that are in the text. */
static bool advance(const char *text, int64_t *at)
{
    for (int letter = 0; letter < LETTERS; at[letter++] = 0)
        if (strchr(text, 'a' + letter) && ++at[letter] < extents[letter])
            return true;
    return false;
}

/* `text` has an arrow and no ellipsis. Gives the number of vendor routines that it took. */
static int check(const char *text, ar_dtype dtype)
{
    const char *terms[MOST_OPERANDS] = {text}, *result = strchr(text, '>') + 1;
    ar_array operands[MOST_OPERANDS];
    int count = 1, parts = kind_of(dtype) == COMPLEXES ? 2 : 1;
    for (const char *at = text; (at = strchr(at, ','));)
        terms[count++] = ++at;
    for (int i = 0; i < count; i++)
        operands[i] = operand_for(terms[i], i, dtype);
    uint64_t before = ar_get_stats().routine_calls;
    ar_array y = ar_einsum(text, count, operands);
    check_shape(y, shape_for(result, strlen(result)), text, __LINE__);
    assert_int_equal(ar_dtype_of(y), dtype);
    double *found = read_doubles(y);
    double complex *expected = calloc((size_t)ar_size(y) + 1, sizeof *expected);
    int64_t at[LETTERS] = {0};
    for (bool more = !strchr(text, 'h'); more; more = advance(text, at)) {
        double complex product = 1;
        for (int i = 0; i < count; i++)
            product *= element(i, position(terms[i], at), parts);
        expected[position(result, at)] += product;
    }
    for (int64_t i = 0; i < ar_size(y); i++)
        if (CMPLX(found[i * parts], parts == 2 ? found[2 * i + 1] : 0) != expected[i])
            fail_msg("%s in %s: element %d is %g, not %g", text, ar_dtype_name(dtype), (int)i,
                     found[i * parts], creal(expected[i]));
    free(found);
    free(expected);
    return (int)(ar_get_stats().routine_calls - before);
}

static void sums_that_fuse(void **state)
{
    (void)state;
    static const char *const texts[] = {"aa->",      "aba->ba",  "abc->ca", "a,b->ba",
                                        "ab,b->a",   "ab,ab->",  ",a->a",   "ag,gb->agb",
                                        "ah,hb->ab", "ah,b->hb", "abc,d->a"};
    for (int i = 0; i < COUNT(texts); i++)
        assert_int_equal(check(texts[i], AR_F32), 0);
}

static void pairs_that_are_matrix_products(void **state)
{
    (void)state;
    static const char *const texts[] = {"de,ef->df", "ed,fe->df", "ade,aef->adf", "aed,afe->adf",
                                        "dce,cefb->dfb"};
    for (int i = 0; i < COUNT(texts); i++) {
        uint64_t before = ar_get_stats().launches;
        assert_int_equal(check(texts[i], AR_F32), 1);
        assert_int_equal(ar_get_stats().launches - before, 1);
    }
    assert_int_equal(check("dac,fca->fd", AR_F32), 1);
    assert_int_equal(check("daee,efa->afd", AR_F32), 1);
}

static void in_every_type(void **state)
{
    (void)state;
    for (EACH_DTYPE(dtype))
        if (is_signed(dtype) || kind_of(dtype) >= FLOATS)
            check("ab,b,a->", dtype);
    ar_array bytes = ramp(AR_U8, 200, 2), truth = ramp(AR_BOOL, 0, 2);
    assert_values(AR_EINSUM("i,i", bytes, bytes), (200 * 200 + 201 * 201) % 256);
    assert_values(AR_EINSUM("i,j->j", ar_ones(AR_BOOL, AR_SHAPE(256)), truth), 0, 1);
    ar_array t = ar_ones(AR_BOOL, AR_SHAPE(1 << 16)), none = ar_ones(AR_BOOL, AR_SHAPE(0));
    assert_values(AR_EINSUM("a,b,c,d->", t, t, t, t), 1);
    assert_values(AR_EINSUM("i,i", none, none), 0);
    assert_int_equal(ar_dtype_of(AR_EINSUM(",i->i", ar_int(2), bytes)), AR_U8);
}

static void random_equations(void **state)
{
    (void)state;
    uint64_t bits = 1;
    for (int round = 0; round < (runs_user_code() ? 3 : 600); round++) {
        char text[64] = "", *next = text;
        for (int left = 1 + round % MOST_OPERANDS; left > 0; *next++ = --left ? ',' : '-')
            for (int axis = (int)((bits = bits * 6364136223846793005u + 1) >> 62); axis > 0; axis--)
                *next++ = "abcdgabc"[bits >> (30 + 3 * axis) & 7];
        *next++ = '>';
        for (int k = 0; k < 5; k++)
            if (strchr(text, "dbgac"[k]) && bits >> (20 + k) & 1)
                *next++ = "dbgac"[k];
        check(text, round % 2 ? AR_F64 : AR_C128);
    }
}

static void ellipses_and_implicit_results(void **state)
{
    (void)state;
    ar_array a = ar_reshape(ramp(AR_I32, 0, 6), AR_SHAPE(2, 1, 3)),
             b = ar_reshape(ramp(AR_I32, 0, 6), AR_SHAPE(2, 3));
    ar_array dots = AR_EINSUM("...i, ...i", a, b);
    assert_shape(dots, 2, 2);
    assert_values(dots, 5, 14, 14, 50);
    assert_shape(AR_EINSUM("i...->...i", a), 1, 3, 2);
    assert_shape(AR_EINSUM("bA", b), 3, 2);
    assert_shape(AR_EINSUM("z...a", a), 1, 3, 2);
    assert_shape(AR_EINSUM("ijk,jl->il", a, b), 2, 3);
    assert_shape(AR_EINSUM("...ij->j", b), 3);
}

/* In the order written, this chain would make a matrix of 2^34 elements. */
static void chooses_the_order(void **state)
{
    (void)state;
    int64_t n = 1 << 17;
    ar_array tall = ar_ones(AR_F32, AR_SHAPE(n, 2)), ones = ar_ones(AR_F32, AR_SHAPE(n));
    ar_reset_peak();
    assert_true(read_element(AR_EINSUM("ij,kj,k->i", tall, tall, ones), n - 1) == 2.0 * (double)n);
    assert_true(ar_get_stats().peak_bytes < 64 * (uint64_t)n);
}

static void takes_hundreds_of_operands(void **state)
{
    (void)state;
    enum { MANY = 300 };
    char text[2 * MANY];
    ar_array operands[MANY], x = ramp(AR_I64, -1, 3);
    for (size_t i = 0; i < MANY; i++) {
        operands[i] = x;
        text[2 * i] = 'i';
        text[2 * i + 1] = i + 1 < MANY ? ',' : '\0';
    }
    assert_values(ar_einsum(text, MANY, operands), 2);
}

static void refuses_what_does_not_fit(void **state)
{
    (void)state;
    ar_array a = ar_zeros(AR_F32, AR_SHAPE(2, 3));
    assert_error(AR_EINSUM("ij,jk", a, a), AR_ERR_SHAPE, "j has extent 2", "operand 1", "3 before");
    assert_error(AR_EINSUM("ii", a), AR_ERR_SHAPE, "i has extent 3");
    assert_error(AR_EINSUM("ii", ar_zeros(AR_F32, AR_SHAPE(1, 3))), AR_ERR_SHAPE, "i has extent 3");
    assert_error(AR_EINSUM("ijk", a), AR_ERR_SHAPE, "(2, 3)", "3 letters");
    assert_error(AR_EINSUM("i", a), AR_ERR_SHAPE, "1 letters");
    assert_error(AR_EINSUM("ij,jk", a), AR_ERR_ARGUMENT, "2 operands");
    assert_error(AR_EINSUM("ij->k", a), AR_ERR_ARGUMENT, "k is in the result but in no operand");
    assert_error(AR_EINSUM("ij->ii", a), AR_ERR_ARGUMENT, "twice");
    assert_error(AR_EINSUM("ij->i,j", a), AR_ERR_ARGUMENT, "follows");
    assert_error(AR_EINSUM("...j->j", a), AR_ERR_ARGUMENT, "needs one too");
    assert_error(AR_EINSUM("i..j", a), AR_ERR_ARGUMENT, "..j");
    assert_error(AR_EINSUM("i1", a), AR_ERR_ARGUMENT, "no sense");
    assert_error(AR_EINSUM(NULL, a), AR_ERR_ARGUMENT, "subscripts");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(sums_that_fuse),
        TEST(pairs_that_are_matrix_products),
        TEST(in_every_type),
        TEST(random_equations),
        TEST(ellipses_and_implicit_results),
        TEST(chooses_the_order),
        TEST(takes_hundreds_of_operands),
        TEST(refuses_what_does_not_fit),
    };
    return RUN_TESTS(tests);
}
