/* Reductions, scans and differences. */
#include "binding.h"

FAMILY(reductions);

BIND(sum, ar_sum_as, ARRAY, REDUCED, DTYPE)
BIND(prod, ar_prod_as, ARRAY, REDUCED, DTYPE)
BIND(mean, ar_mean, ARRAY, REDUCED)
BIND(min, ar_min, ARRAY, REDUCED)
BIND(max, ar_max, ARRAY, REDUCED)
BIND(argmin, ar_argmin, ARRAY, REDUCED)
BIND(argmax, ar_argmax, ARRAY, REDUCED)
BIND(all, ar_all, ARRAY, REDUCED)
BIND(any, ar_any, ARRAY, REDUCED)
BIND(count_nonzero, ar_count_nonzero, ARRAY, REDUCED)
BIND(var, ar_var, ARRAY, REDUCED, DOUBLE)
BIND(std, ar_std, ARRAY, REDUCED, DOUBLE)

BIND(cumulative_sum, ar_cumulative_sum, ARRAY, INT, DTYPE, FLAG)
BIND(cumulative_prod, ar_cumulative_prod, ARRAY, INT, DTYPE, FLAG)
BIND(diff, ar_diff, ARRAY, OPTIONAL_ARRAY, OPTIONAL_ARRAY, INT, INT64)
