/* Derivatives at zeros, ties and singular matrices, where the functions themselves are smooth. */
#include "support/derivatives.h"

#define FUNCTION(name, formula)                                                                    \
    static ar_array name(const void *context, const ar_array *x)                                   \
    {                                                                                              \
        (void)context;                                                                             \
        return formula;                                                                            \
    }

FUNCTION(power, ar_pow(x[0], x[1]))
FUNCTION(bessel, ar_add(ar_j0(x[0]), ar_mul(ar_i0(x[0]), ar_exp(ar_i1(x[0])))))
FUNCTION(determinant, ar_det(x[0]))
FUNCTION(covariances, ar_cov(x[0], 1, 1))
FUNCTION(trace_of_exponential, ar_sum(ar_exp(ar_eigvals(x[0])), AR_ALL_AXES))

static ar_array diagonal(double first, double second, double third)
{
    return ar_diag(upload_doubles((double[]){first, second, third}, AR_F64, AR_SHAPE(3)), 0);
}

static void smooth_functions_have_their_derivatives_everywhere(void **state)
{
    (void)state;
    ar_array zeros = ar_zeros(AR_F64, AR_SHAPE(3)), drawn = drawn_array(AR_F64, AR_SHAPE(3));
    const derivative_case cases[] = {
        {"exponent of 0", power, .count = 2, .x = {drawn, zeros}},
        {"Bessel at 0", bessel, .count = 1, .x = {zeros}},
        {"singular", determinant, .count = 1, .x = {diagonal(1, 1, 0)}},
        {"of rank 1", determinant, .count = 1, .x = {ar_outer(drawn, ar_sin(drawn))}},
        {"constant variable", covariances, .count = 1, .x = {diagonal(2, 1, 0)}},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        check_first_derivatives(&cases[i]);
        check_second_derivatives(&cases[i]);
    }
    check_first_derivatives(&(derivative_case){"tied eigenvalues", trace_of_exponential, .count = 1,
                                               .x = {diagonal(1, 2, 1)}});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(smooth_functions_have_their_derivatives_everywhere),
    };
    return RUN_TESTS(tests);
}
