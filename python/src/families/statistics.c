/* Statistics beyond the standard's: quantiles, those that leave out NaN, and counting by bin. */
#include "binding.h"

FAMILY(statistics);

BIND(median, ar_median, ARRAY, REDUCED)
BIND(nanmedian, ar_nanmedian, ARRAY, REDUCED)
BIND(quantile, ar_quantile, ARRAY, ARRAY, REDUCED, INT)
BIND(nanquantile, ar_nanquantile, ARRAY, ARRAY, REDUCED, INT)

BIND(nansum, ar_nansum, ARRAY, REDUCED)
BIND(nanprod, ar_nanprod, ARRAY, REDUCED)
BIND(nanmean, ar_nanmean, ARRAY, REDUCED)
BIND(nanmin, ar_nanmin, ARRAY, REDUCED)
BIND(nanmax, ar_nanmax, ARRAY, REDUCED)
BIND(nanargmin, ar_nanargmin, ARRAY, REDUCED)
BIND(nanargmax, ar_nanargmax, ARRAY, REDUCED)
BIND(nanvar, ar_nanvar, ARRAY, REDUCED, DOUBLE)
BIND(nanstd, ar_nanstd, ARRAY, REDUCED, DOUBLE)

BIND(average, ar_average, ARRAY, OPTIONAL_ARRAY, REDUCED)
BIND(cov, ar_cov, ARRAY, INT, DOUBLE)
BIND(corrcoef, ar_corrcoef, ARRAY, INT)
BIND(interp, ar_interp, ARRAY, ARRAY, ARRAY, OPTIONAL_ARRAY, OPTIONAL_ARRAY)

static ar_histogram_result count_in_bins(ar_array a, ar_array weights, ar_array edges, int64_t bins,
                                         bool has_range, double low, double high)
{
    ar_histogram_options options = {sizeof options, bins, has_range, {low, high}, edges, weights};
    return ar_histogram(a, &options);
}

static ar_array count_in_cells(int count, const ar_array *both, ar_array weights)
{
    return ar_histogramdd(count / 2, both, both + count / 2, weights);
}

BIND(histogramdd, count_in_cells, ARRAYS, OPTIONAL_ARRAY)
BIND(histogram, count_in_bins, ARRAY, OPTIONAL_ARRAY, OPTIONAL_ARRAY, INT64, FLAG, DOUBLE, DOUBLE)
BIND(bincount, ar_bincount, ARRAY, OPTIONAL_ARRAY, INT64)
