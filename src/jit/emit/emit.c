/* Spells types, constants and parameters in generated source. */
#include "jit/emit/emit.h"

#include <inttypes.h>

const char *ar_type_name(ar_dtype dtype)
{
    return dtype == AR_BOOL ? "u8" : ar_dtypes[ar_dtypes[dtype].part].name;
}

void ar_print_typedefs(ar_text *out, bool with_f64)
{
    ar_text_add(out,
                "typedef signed char i8; typedef short i16; typedef int i32; typedef long i64;\n"
                "typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;\n"
                "typedef unsigned long u64; typedef float f32;%s\n",
                with_f64 ? " typedef double f64;" : "");
}

ar_label ar_constant_text(ar_dtype type, uint64_t bits)
{
    const char *cast = ar_dtype_is(type, AR_KIND_FLOAT) ? "as_" : "(";
    const char *close = ar_dtype_is(type, AR_KIND_FLOAT) ? "" : ")";
    if (ar_dtypes[type].size == 4)
        return ar_label_of("%s%s%s(0x%" PRIx32 "u)", cast, ar_type_name(type), close,
                           (uint32_t)bits);
    return ar_label_of("%s%s%s(0x%" PRIx64 "ul)", cast, ar_type_name(type), close, bits);
}

ar_label ar_ref_text(ar_ref ref)
{
    return ref < 0 ? ar_label_of("%d", -1 - ref) : ar_label_of("p%d", ref);
}

void ar_print_term(ar_text *out, const char *coordinate, ar_ref step)
{
    if (step == AR_LITERAL(1))
        ar_text_add(out, " + %s", coordinate);
    else if (step != AR_LITERAL(0))
        ar_text_add(out, " + %s * %s", coordinate, ar_ref_text(step).text);
}

void ar_print_indent(ar_text *out)
{
    ar_text_add(out, "%*s", 2 * out->depth, "");
}
