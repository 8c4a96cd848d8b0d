/* The derivatives of each function of rules.def, with plain, strided and empty inputs. */
#include "support/derivatives.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_EMPTIED 14
#define INTEGERS(...) integers(AR_LIST_(int64_t, __VA_ARGS__))
#define EXACT sizeof(ar_solver_options), .rtol = 1e-14
#define FRAME(scaling, ...)                                                                        \
    &(ar_fft_options)                                                                              \
    {                                                                                              \
        sizeof(ar_fft_options), .norm = scaling, .lengths = AR_SHAPE(__VA_ARGS__)                  \
    }
#define CONVOLVE(...)                                                                              \
    &(ar_convolve_options)                                                                         \
    {                                                                                              \
        sizeof(ar_convolve_options), __VA_ARGS__                                                   \
    }

static ar_array integers(int count, const int64_t *values)
{
    return ar_from_host(values, AR_I64, AR_SHAPE(count));
}

static ar_array one_for_each(ar_array a, ar_array list)
{
    return ar_slice(list, AR_INDEX(AR_RANGE(0, ar_size(a))));
}

static ar_array centred(ar_array a)
{
    return ar_sub(a, ar_num(0.5));
}

static ar_array is_high(ar_array a)
{
    return ar_less(ar_num(0.5), ar_real(a));
}

static ar_array with_nan(ar_array a)
{
    return ar_set_slice(a, AR_INDEX(AR_ALL, AR_AT(1)), ar_num(NAN));
}

static ar_array product_of_columns(ar_array a)
{
    ar_array columns[2];
    ar_unstack(a, 1, 2, columns);
    return ar_mul(columns[0], columns[1]);
}

/* Each element is read past updates that are pending. */
static ar_array updated_by_elements(ar_array a)
{
    for (int i = 20; i < 24; i++) {
        ar_array before = ar_slice(a, AR_INDEX(AR_AT(30), AR_AT(i - 1)));
        a = ar_add_at(a, AR_INDEX(AR_AT(30), AR_AT(i)), ar_sin(before));
    }
    return ar_slice(a, AR_INDEX(AR_AT(30), AR_RANGE(18, 26)));
}

static ar_array weighted_histogram(ar_array weights)
{
    ar_histogram_options options = {sizeof options, .bins = 3, .weights = weights};
    return ar_histogram(one_for_each(weights, INTEGERS(0, 9, 1)), &options).counts;
}

/* Of shape (4, 4), with an empty row and a repeated entry. */
static ar_array sparse(ar_array values)
{
    return ar_csr_from_parts(INTEGERS(0, 2, 2, 5, 6), INTEGERS(3, 0, 1, 2, 1, 3), values,
                             AR_SHAPE(4, 4));
}

/* Of shape (2, 2), with up to three entries. */
static ar_array few_entries(ar_array values)
{
    return ar_csr_from_coo(one_for_each(values, INTEGERS(1, 0, 1)),
                           one_for_each(values, INTEGERS(1, 1, 0)), values, AR_SHAPE(2, 2));
}

/* Well conditioned, with eigenvalues and singular values that lie apart. */
static ar_array regular(ar_array a)
{
    int64_t rows = ar_dim(a, -2), columns = ar_dim(a, -1);
    return ar_add(
        a, ar_mul(ar_eye(AR_F64, rows, columns, 0), ar_arange(AR_F64, 2, 2 + (double)columns, 1)));
}

static ar_array shuffled(ar_array a)
{
    return ar_roll(regular(a), AR_AXES(-2), AR_SHAPE(1));
}

static ar_array definite(ar_array a)
{
    return regular(ar_matmul(a, ar_conj(ar_transpose(a))));
}

static ar_array stable(ar_array feedback)
{
    return ar_add_at(feedback, AR_INDEX(AR_AT(0)), ar_int(3));
}

static ar_array both_factors(ar_qr_result f)
{
    return ar_matmul(ar_sin(f.q), f.r);
}

static ar_array both_parts(ar_lfilter_result f, int axis)
{
    return AR_CONCAT(axis, f.values, f.state);
}

/* These two do not depend on the phase of a vector. */
static ar_array reweighted_svd(ar_svd_result f)
{
    return ar_matmul(ar_mul(f.u, ar_expand_dims(ar_cos(f.s), AR_AXES(-2))), f.vh);
}

static ar_array exponential(ar_eig_result f)
{
    ar_array scaled =
        ar_mul(f.eigenvectors, ar_expand_dims(ar_exp(ar_negative(f.eigenvalues)), AR_AXES(-2)));
    return ar_matmul(scaled, ar_conj(ar_matrix_transpose(f.eigenvectors)));
}

static ar_array all_of(ar_lstsq_result f)
{
    return ar_mul(ar_add(f.x, f.residuals), ar_sum(f.s, AR_ALL_AXES));
}

/* At places within the array and on both sides of it. */
static ar_array sampled(ar_array a, ar_array places, int order, ar_pad_mode mode, bool as_grid)
{
    ar_interpolate_options options = {sizeof options, .value = 2, .grid_boundary = as_grid};
    places = ar_add(ar_mul(ar_pow(centred(ar_real(places)), ar_int(3)), ar_int(200)), ar_num(1.3));
    return ar_map_coordinates(a, places, order, mode, &options);
}

static ar_array multiply(void *matrix, ar_array x)
{
    return ar_matmul(*(ar_array *)matrix, x);
}

static ar_array precondition(void *matrix, ar_array x)
{
    return ar_div(x, ar_abs(ar_diagonal(*(ar_array *)matrix)));
}

static ar_array by_callbacks(ar_array (*solve)(ar_array, ar_array, const ar_solver_options *,
                                               ar_solver_report *),
                             ar_array a, ar_array b)
{
    ar_solver_options options = {EXACT, .context = &a, .matvec = multiply,
                                 .preconditioner = precondition};
    return solve(AR_NONE, b, &options, NULL);
}

#define UNARY(name, kinds) RULE(name, kinds, "n,2", ar_##name(a))
#define BINARY(name, kinds) RULE(name, kinds, "n,1,2 4,1", ar_##name(a, b))

#define RULE(name, kinds, shapes, formula)                                                         \
    static ar_array name##_case(const void *context, const ar_array *x)                            \
    {                                                                                              \
        ar_array a = x[0], b = x[1], c = x[2];                                                     \
        (void)context, (void)b, (void)c;                                                           \
        return formula;                                                                            \
    }
#include "rules.def"

typedef struct {
    const char *name, *shapes;
    enum { REAL, ANY } kinds;
    ar_array (*function)(const void *context, const ar_array *x);
} rule;

static rule rules[] = {
#define RULE(name, kinds, shapes, formula) {#name, shapes, kinds, name##_case},
#include "rules.def"
};

/* Leaves `*text` after the shape. An extent of `emptied` becomes 0. */
static ar_shape next_shape(const char **text, int64_t n, int64_t emptied)
{
    ar_shape shape = {0};
    for (char *end; **text && **text != ' '; *text = end + (end == *text)) {
        int64_t extent = strtol(*text, &end, 10);
        if (end != *text || **text == 'n')
            shape.dims[shape.rank++] = end == *text ? n : extent == emptied ? 0 : extent;
    }
    *text += **text == ' ';
    return shape;
}

/* A view that runs backwards through every other element of an array, with its axes reversed. */
static ar_array strided_array(ar_dtype dtype, ar_shape shape)
{
    ar_layout layout = {shape, .offset = 0};
    int64_t size = 2;
    for (int axis = 0; axis < shape.rank; size *= shape.dims[axis++])
        layout.strides[axis] = -size;
    layout.offset = size - 1;
    return ar_as_strided(drawn_array(dtype, AR_SHAPE(size)), &layout);
}

static derivative_case case_of(const rule *r, ar_dtype dtype, int64_t n, int64_t emptied,
                               ar_array (*make)(ar_dtype, ar_shape))
{
    derivative_case made = {r->name, r->function, .count = 0};
    for (const char *text = r->shapes; *text;)
        made.x[made.count++] = make(dtype, next_shape(&text, n, emptied));
    return made;
}

static const rule *current;

static int open_rule(void **state)
{
    current = *state;
    return open_test_scope(state);
}

static bool is_defined(ar_array value)
{
    double nans;
    return ar_to_double(ar_sum(ar_isnan(value), AR_ALL_AXES), &nans) == AR_OK && nans == 0;
}

/* With no `n` to empty, each extent is emptied in turn, where the function still has a value. */
static void check_emptied(ar_dtype dtype)
{
    for (int64_t extent = 1; extent <= MOST_EMPTIED; extent++) {
        derivative_case empty = case_of(current, dtype, 0, extent, drawn_array);
        bool any = false;
        for (int i = 0; i < empty.count; i++)
            any |= ar_size(empty.x[i]) == 0;
        if (any && is_defined(current->function(NULL, empty.x)))
            check_first_derivatives(&empty);
    }
}

static void check_rule(void **state)
{
    (void)state;
    for (int complex = 0; complex <= (current->kinds == ANY); complex++) {
        ar_dtype dtype = complex ? AR_C128 : AR_F64;
        derivative_case plain = case_of(current, dtype, 3, 0, drawn_array);
        check_first_derivatives(&plain);
        if (!is_interpreted() && !is_long_run())
            continue;
        derivative_case strided = case_of(current, dtype, 3, 0, strided_array),
                        empty = case_of(current, dtype, 0, 0, drawn_array);
        check_second_derivatives(&strided);
        if (strchr(current->shapes, 'n'))
            check_first_derivatives(&empty);
        else
            check_emptied(dtype);
    }
}

int main(void)
{
    struct CMUnitTest tests[COUNT(rules)];
    for (int i = 0; i < COUNT(rules); i++)
        tests[i] =
            (struct CMUnitTest){rules[i].name, check_rule, open_rule, close_test_scope, &rules[i]};
    return RUN_TESTS(tests);
}
