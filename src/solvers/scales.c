/* Lengths of any size, and the powers of two that keep a method's squares in range. */
#include "solvers/solver.h"

#include <float.h>
#include <string.h>

static ar_status read_length(const ar_solver *solver, ar_array v, double *length)
{
    return ar_to_double(ar_sqrt(ar_solver_real_inner(solver, v, v)), length);
}

/* If the squares leave the type's range, it is measured again at another scale. */
ar_status ar_solver_measure(const ar_solver *solver, ar_array v, double *length)
{
    bool narrow = solver->real.bits == 32;
    double least = narrow ? 0x1p-40 : 0x1p-400, factor = narrow ? 0x1p90 : 0x1p600;
    ar_status status = read_length(solver, v, length);
    if (status != AR_OK || (*length >= least && *length <= DBL_MAX))
        return status;
    factor = *length < least ? factor : 1 / factor;
    status = read_length(solver, ar_mul(v, ar_num(factor)), length);
    *length /= factor;
    return status;
}

double ar_solver_scale_for(const ar_solver *solver, double length)
{
    double least = solver->real.smallest_normal;
    length = length < least ? least : length > 1 / least ? 1 / least : length;
    uint64_t bits;
    memcpy(&bits, &length, sizeof bits);
    bits &= UINT64_MAX << (DBL_MANT_DIG - 1);
    memcpy(&length, &bits, sizeof bits);
    return length;
}

typedef ar_array (*linear_map)(const ar_solver *solver, ar_array x);

/* The factor for a map that is given `v`, of a length near 1. If the result leaves the type's range
 * it is measured again, with a factor that brings it back. */
static ar_status gauge(ar_solver *solver, linear_map map, ar_array v, double *factor)
{
    bool narrow = solver->real.bits == 32;
    double moderate = narrow ? 0x1p20 : 0x1p200, leap = narrow ? 0x1p32 : 0x1p256, gain;
    ar_status status = ar_solver_measure(solver, map(solver, v), &gain);
    if (status == AR_OK && !(gain > 0 && gain <= DBL_MAX)) {
        *factor = gain == 0 ? leap : 1 / leap;
        status = ar_solver_measure(solver, map(solver, v), &gain);
    }
    if (status != AR_OK || !(gain > 0 && gain <= DBL_MAX)) {
        *factor = 1;
    } else if (gain > moderate || gain < 1 / moderate) {
        while (gain > 2 || gain < 0.5) {
            double step = gain > 2 ? 0.5 : 2;
            *factor *= step;
            gain *= step * step;
        }
    }
    return status;
}

static ar_status normalise(const ar_solver *solver, ar_array *v)
{
    double length = 1;
    ar_status status = ar_solver_measure(solver, *v, &length);
    *v = ar_mul(*v, ar_num(1 / ar_solver_scale_for(solver, length)));
    return status;
}

ar_status ar_solver_gauge(ar_solver *solver)
{
    ar_scope scope = ar_scope_begin();
    ar_array v = solver->b;
    solver->gauged = true;
    ar_status status = normalise(solver, &v);
    if (status == AR_OK && (solver->options.preconditioner || solver->options.jacobi))
        status = gauge(solver, ar_solver_precondition, v, &solver->preconditioner_factor);
    if (status == AR_OK)
        status = gauge(solver, ar_solver_product, v, &solver->matrix_factor);
    ar_scope_end(scope, AR_NONE);
    return status;
}
