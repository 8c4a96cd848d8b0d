/* What each elementwise function should give, in plain scalar C. */
#ifndef TEST_SCALAR_REFERENCE_H
#define TEST_SCALAR_REFERENCE_H

#include "support/catalog.h"
#include "support/exact.h"

/* For operands of type `dtype`. A float result is not yet rounded to its type. */
exact scalar_reference(function_id id, ar_dtype dtype, exact a, exact b);

#endif
