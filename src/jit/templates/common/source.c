#include "jit/templates/common/source.h"

#include "base/util.h"
#include "jit/emit/dialect.h"

#define CLEARING_THREADS 256

static const char unrolled_loops[] =
    "#define EACH(i, n) _Pragma(\"unroll\") for (u32 i = 0; i < (n); i++)\n";

/* For OpenCL on a CPU. PoCL puts barriers in a loop that all threads run alike, and then copies the
 * rest of the kernel for each branch around it, which takes many seconds. So this 0 is hidden. */
static const char plain_loops[] =
    "#define EACH(i, n) _Pragma(\"nounroll\") for (u32 i = THREAD / THREADS; i < (n); i++)\n";

static const char helpers[] =
    "#define SHARE(i, n) for (u32 i = THREAD; i < (n); i += THREADS)\n"
    "typedef struct { i64 bytes; u64 sign; i64 is_bool; } integer_format;\n"
    "#define BY_WIDTH(format, DO) \\\n"
    "  if (format.bytes == 1) { DO(u8) } else if (format.bytes == 2) { DO(u16) } \\\n"
    "  else if (format.bytes == 4) { DO(u32) } else { DO(u64) }\n"
    "#define EXTEND(bits, format) (sizeof(bits) == 1 && format.is_bool ? (bits) != 0 \\\n"
    "  : ((u64)(bits) ^ format.sign) - format.sign)\n"
    "INLINE u32 true_bits(GLOBAL const u8 *bytes, u32 n, i64 left) {\n"
    "  u32 bits = 0;\n"
    "  if (left >= n) {\n"
    "    EACH(i, 8) if (i < n / 4) {\n"
    "      u32 four = ((GLOBAL const u32 *)bytes)[i];\n"
    "      four = (((four & 0x7f7f7f7fu) + 0x7f7f7f7fu) | four) >> 7 & 0x01010101u;\n"
    "      bits |= four * 0x01020408u >> 24 << 4 * i;\n"
    "    }\n"
    "  } else {\n"
    "    for (int i = 0; i < left; i++) bits |= (u32)(bytes[i] != 0) << i;\n"
    "  }\n"
    "  return bits;\n"
    "}\n";

ar_text ar_begin_source(const ar_target *target, int threads)
{
    ar_text out = {0};
    ar_print_types(&out, target);
    ar_print_dialect(&out, target);
    bool on_cpu = target->coherent_groups && !target->has_ptx;
    ar_text_add(&out, "#define THREADS %d\n%s%s", threads, on_cpu ? plain_loops : unrolled_loops,
                helpers);
    return out;
}

void ar_add_clearing(ar_builder *builder, int buffer, int64_t bytes)
{
    int threads = (int)ar_min64(CLEARING_THREADS, builder->target->max_group_size);
    int64_t words = bytes / 4;
    ar_text out = ar_begin_source(builder->target, threads);
    ar_text_line(&out, "typedef struct { i64 words; } argument_list;");
    ar_open_kernel(&out, builder->target, threads, "GLOBAL u32 *out");
    ar_text_line(&out, "i64 at = (i64)GROUP * THREADS + THREAD;");
    ar_text_line(&out, "if (at < arguments.words) out[at] = 0;");
    ar_text_line(&out, "}");
    ar_add_source(builder, &out,
                  &(ar_pass){{"clear"},
                             AR_BUFFERS(buffer),
                             .arguments = &words,
                             .argument_bytes = sizeof words,
                             .groups = ar_ceil_div(words, threads),
                             .group_size = threads});
}
