#include "jit/templates/common/portable.h"

#define AR_PORTABLE(...) #__VA_ARGS__ "\n",
static const char *const folding[] = {
#include "jit/templates/filters/fold.def"
    NULL};

void ar_print_pieces(ar_text *out, const char *const *pieces)
{
    for (; *pieces; pieces++)
        ar_text_add(out, "%s", *pieces);
}

ar_text ar_begin_portable(const ar_target *target, int threads, const char *fields)
{
    ar_text out = ar_begin_source(target, threads);
    ar_text_add(&out,
                "#define int64_t i64\n#define uint64_t u64\n#define uint32_t u32\n"
                "enum { AR_PAD_CONSTANT = %d, AR_PAD_EDGE = %d, AR_PAD_REFLECT = %d,\n"
                "  AR_PAD_SYMMETRIC = %d, AR_PAD_WRAP = %d };\n"
                "typedef struct { %s } argument_list;\n",
                AR_PAD_CONSTANT, AR_PAD_EDGE, AR_PAD_REFLECT, AR_PAD_SYMMETRIC, AR_PAD_WRAP,
                fields);
    ar_print_pieces(&out, folding);
    return out;
}
