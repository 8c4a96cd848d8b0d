/* Scans, the largest elements, and sorting, scanning and reducing by key. */
#include "binding.h"

FAMILY(keyed);

BIND(top_k, ar_top_k, ARRAY, INT, INT64, FLAG)
BIND(sort_by_key, ar_sort_by_key, ARRAY, ARRAY, INT, FLAG)
BIND(scan, ar_scan, ARRAY, INT, INT, FLAG)
BIND(scan_by_key, ar_scan_by_key, ARRAY, ARRAY, INT, INT, FLAG)
BIND(reduce_by_key, ar_reduce_by_key, ARRAY, ARRAY, INT, INT)
