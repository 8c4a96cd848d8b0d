#include "support/catalog.h"

typedef struct {
    const char *name;
    int kinds;
    enum { SAME, PART, INEXACT, INEXACT_PART, JOINED, TRUTH, BYTE } rule;
    ar_array (*unary)(ar_array);
    ar_array (*binary)(ar_array, ar_array);
} function;

static const function functions[] = {
#define UNARY(name, kinds, rule) {"ar_" #name, kinds, rule, ar_##name, NULL},
#define BINARY(name, kinds, rule) {"ar_" #name, kinds, rule, NULL, ar_##name},
#include "support/catalog.def"
};

int kind_of(ar_dtype dtype)
{
    if (dtype == AR_C64 || dtype == AR_C128)
        return COMPLEXES;
    return dtype == AR_BOOL ? BOOLS : dtype <= AR_U64 ? INTEGERS : FLOATS;
}

bool is_half(ar_dtype dtype)
{
    return dtype == AR_F16 || dtype == AR_BF16;
}

bool is_signed(ar_dtype dtype)
{
    return dtype >= AR_I8 && dtype <= AR_I64;
}

ar_dtype part_of(ar_dtype dtype)
{
    return dtype == AR_C64 ? AR_F32 : dtype == AR_C128 ? AR_F64 : dtype;
}

const char *function_name(function_id id)
{
    return functions[id].name;
}

ar_dtype result_dtype(function_id id, ar_dtype operands)
{
    if (!(functions[id].kinds & kind_of(operands)))
        return AR_NO_DTYPE;
    switch (functions[id].rule) {
    case PART:
        return part_of(operands);
    case INEXACT:
        return kind_of(operands) & (FLOATS | COMPLEXES) ? operands : AR_F64;
    case INEXACT_PART:
        return kind_of(operands) & BITS ? AR_F64 : part_of(operands);
    case JOINED:
        return operands == AR_F32 || is_half(operands) ? AR_C64 : AR_C128;
    case BYTE:
        return AR_U8;
    case TRUTH:
        return AR_BOOL;
    default:
        return operands;
    }
}

ar_array apply(function_id id, ar_array a, ar_array b)
{
    return functions[id].unary ? functions[id].unary(a) : functions[id].binary(a, b);
}
