/* Casts. */
#include "binding.h"

FAMILY(dtypes);

FUNCTION(astype, ARRAY, DTYPE)
{
    ar_array result;
    WITHOUT_GIL(result = ar_astype(in[0].array, in[1].dtype));
    return of_same_kind(in[0].object, wrap_array(result));
}
