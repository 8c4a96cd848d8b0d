/* The adjugate, which is the derivative of a determinant. */
#include "ops/dense/derivatives.h"

#include <float.h>

static ar_array largest_size(ar_array a)
{
    return ar_max(ar_abs(a), AR_AXES(-2, -1));
}

/* Whether det(a) times the inverse will do. The determinant must not have left the range. The
 * derivative of that product is a difference, which loses as many digits as the condition has. */
static bool inverse_will_do(ar_array a, ar_array inverse, ar_array det)
{
    bool narrow = ar_dtypes[ar_dtype_of(a)].part == AR_F32;
    double least = narrow ? FLT_MIN : DBL_MIN, most = narrow ? 0x1p9 : 0x1p20, any;
    ar_array unsound = ar_logical_or(ar_less(ar_abs(det), ar_num(least)), ar_isinf(det));
    if (ar_tapes_watching(a)) {
        ar_array condition = ar_mul(largest_size(a), largest_size(inverse));
        unsound = ar_logical_or(unsound, ar_less(ar_num(most), condition));
    }
    return ar_to_double(ar_any(unsound, AR_ALL_AXES), &any) == AR_OK && any == 0;
}

/* Of matrices that are diagonal but for rounding, with the right first derivative and no division.
 * Element (i, j) has the product of the diagonal without its elements i and j. */
static ar_array of_nearly_diagonal(ar_array b)
{
    ar_array rows =
        ar_with_diagonal(ar_expand_dims(ar_linalg_diagonal(b, 0), AR_AXES(-2)), ar_int(1));
    return ar_mul(ar_with_diagonal(ar_negative(b), ar_int(1)), ar_product_of_others(rows));
}

/* The singular vectors are held constant, since they have no derivative where values tie. */
static ar_array by_singular_vectors(ar_array a)
{
    if (ar_tapes_watching(a) > 1)
        return ar_fail(AR_ERR_UNSUPPORTED,
                       "ar_det: has only two derivatives where a matrix is nearly singular, or its "
                       "determinant is out of range");
    ar_svd_result f = ar_svd(ar_where(ar_isfinite(a), ar_stop_gradient(a), ar_int(0)), false);
    ar_array uh = ar_adjoint_of(f.u), v = ar_adjoint_of(f.vh);
    ar_array inner = of_nearly_diagonal(ar_matmul(uh, ar_matmul(a, v)));
    ar_array turn = ar_for_each_matrix(ar_mul(ar_det(f.u), ar_det(f.vh)));
    return ar_mul(turn, ar_matmul(v, ar_matmul(inner, uh)));
}

ar_array ar_adjugate(ar_array a, ar_array det)
{
    ar_array inverse = ar_inv(a);
    ar_status status = ar_check(inverse);
    if (status == AR_ERR_LINALG || (status == AR_OK && !inverse_will_do(a, inverse, det)))
        return by_singular_vectors(a);
    return ar_mul(inverse, ar_for_each_matrix(det));
}
