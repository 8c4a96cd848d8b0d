/* The types and helpers at the head of a CPU kernel. A vector helper that the processor has no
 * instruction for falls back on the scalar definition, lane by lane. */
#include "jit/emit/cpu/cpu.h"
#include "jit/ir/user.h"

static const char scalar_helpers[] =
    "#define INLINE static inline __attribute__((always_inline))\n"
    "#define TG(g, x, ...) _Generic(x, float: __builtin_##g##f, double: __builtin_##g)(x, "
    "##__VA_ARGS__)\n"
    "#define fabs(x) TG(fabs, x)\n#define floor(x) TG(floor, x)\n#define ceil(x) TG(ceil, x)\n"
    "#define trunc(x) TG(trunc, x)\n#define rint(x) TG(rint, x)\n#define sqrt(x) TG(sqrt, x)\n"
    "#define fmod(x, y) TG(fmod, x, y)\n#define copysign(x, y) TG(copysign, x, y)\n"
    "INLINE f32 as_f32(u32 x) { return (union { u32 u; f32 f; }){x}.f; }\n"
    "INLINE f64 as_f64(u64 x) { return (union { u64 u; f64 f; }){x}.f; }\n"
    "typedef void (*routine)(void);\n"
    "#define SCALAR_FLOAT(T) \\\n"
    "  typedef T n##T __attribute__((vector_size(NATIVE))); \\\n"
    "  INLINE n##T call_##T(routine f, n##T a, n##T b) { return ((n##T (*)(n##T, n##T))f)(a, b); } "
    "\\\n"
    "  INLINE T math_##T(routine f, T a, T b) { return call_##T(f, a - (n##T){0}, b - "
    "(n##T){0})[0]; } \\\n"
    "  INLINE T fma_##T(T a, T b, T c) { return NATIVE == 32 ? TG(fma, a, b, c) : a * b + c; }\n"
    "SCALAR_FLOAT(f32) SCALAR_FLOAT(f64)\n";

/* T is the element type and I the integer type of its size. */
static const char vector_helpers[] =
    "#define LANES _Pragma(\"GCC unroll 8\") for (int l = 0; l < W; l++)\n"
    "#define CONVERT __builtin_convertvector\n"
    "#ifdef __clang__\n"
    "#define SHUFFLE(I, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)\n"
    "#else\n"
    "#define SHUFFLE(I, a, b, ...) __builtin_shuffle(a, b, (v##I){__VA_ARGS__})\n"
    "#endif\n"
    "#define VECTOR(T) typedef T v##T __attribute__((vector_size(W * sizeof(T)))); \\\n"
    "  typedef T loose_##T __attribute__((vector_size(W * sizeof(T)), aligned(1), may_alias)); \\\n"
    "  INLINE v##T splat_##T(T x) { return x - (v##T){0}; } \\\n"
    "  INLINE v##T load_##T(const T *p) { return *(const loose_##T *)p; } \\\n"
    "  INLINE void store_##T(T *p, v##T x) { *(loose_##T *)p = x; }\n"
    "VECTOR(i8) VECTOR(u8) VECTOR(i16) VECTOR(u16) VECTOR(i32) VECTOR(u32) VECTOR(i64) "
    "VECTOR(u64)\n"
    "VECTOR(f32) VECTOR(f64)\n"
    "#define COMPUTE(T, I) typedef v##I mask_##T; \\\n"
    "  INLINE v##T blend_##T(v##I m, v##T a, v##T b) { return (v##T)(m & (v##I)a | ~m & (v##I)b); "
    "}\n"
    "COMPUTE(i32, i32) COMPUTE(u32, i32) COMPUTE(f32, i32)\n"
    "COMPUTE(i64, i64) COMPUTE(u64, i64) COMPUTE(f64, i64)\n"
    "#define MASKED_BY_LANE(T) \\\n"
    "  INLINE v##T load_some_##T(const T *p, vi32 m) { v##T x = {0}; LANES if (m[l]) x[l] = p[l]; "
    "return x; } \\\n"
    "  INLINE void store_some_##T(T *p, v##T x, vi32 m) { LANES if (m[l]) p[l] = x[l]; } \\\n"
    "  INLINE void stream_##T(T *p, v##T x) { store_##T(p, x); }\n"
    "#define MASKED_BY_AVX(T, I, s) \\\n"
    "  INLINE v##T load_some_##T(const T *p, vi32 m) { v##T x; __asm__ volatile(\"vmaskmovp\" s \" "
    "%1, %2, %0\" \\\n"
    "    : \"=x\"(x) : \"m\"(*(const loose_##T *)p), \"x\"(CONVERT(m, v##I))); return x; } \\\n"
    "  INLINE void store_some_##T(T *p, v##T x, vi32 m) { __asm__ volatile(\"vmaskmovp\" s \" %1, "
    "%2, %0\" \\\n"
    "    : \"+m\"(*(loose_##T *)p) : \"x\"(x), \"x\"(CONVERT(m, v##I))); } \\\n"
    "  INLINE void stream_##T(T *p, v##T x) { if ((u64)p % sizeof x) store_##T(p, x); \\\n"
    "    else __asm__ volatile(\"vmovntps %1, %0\" : \"=m\"(*(loose_##T *)p) : \"x\"(x)); }\n"
    "MASKED_BY_LANE(i8) MASKED_BY_LANE(u8) MASKED_BY_LANE(i16) MASKED_BY_LANE(u16)\n"
    "#define VECTOR_MATH(T) INLINE v##T vmath_##T(routine f, v##T a, v##T b) { \\\n"
    "  union { n##T part[2]; v##T all; } x = {{1 - (n##T){0}}}, y = x, r; x.all = a; y.all = b; "
    "\\\n"
    "  r.part[0] = call_##T(f, x.part[0], y.part[0]); \\\n"
    "  if (sizeof a > NATIVE) r.part[1] = call_##T(f, x.part[1], y.part[1]); \\\n"
    "  return r.all; }\n"
    "VECTOR_MATH(f32) VECTOR_MATH(f64)\n";

/* Whether a vector of this type is one AVX register. */
static bool has_avx(const ar_cpu_writer *writer, ar_dtype type)
{
    return writer->target->vector_bytes == 32 && writer->width * ar_dtypes[type].size <= 32;
}

static char avx_suffix(ar_dtype type)
{
    return ar_dtypes[type].size == 4 ? 's' : 'd';
}

static void print_type_helpers(const ar_cpu_writer *writer)
{
    static const ar_dtype types[] = {AR_I32, AR_U32, AR_F32, AR_I64, AR_U64, AR_F64};
    ar_text_line(writer->out, "INLINE int any_lane(vi32 m) { int any = 0; %s return any; }",
                 has_avx(writer, AR_I32) && writer->width > 2
                     ? "__asm__(\"vptest %1, %1\" : \"=@ccnz\"(any) : \"x\"(m));"
                     : "LANES any |= m[l];");
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        const char *name = ar_type_name(types[i]);
        bool avx = has_avx(writer, types[i]);
        if (avx)
            ar_text_line(writer->out, "MASKED_BY_AVX(%s, i%d, \"%c\")", name,
                         8 * ar_dtypes[types[i]].size, avx_suffix(types[i]));
        else
            ar_text_line(writer->out, "MASKED_BY_LANE(%s)", name);
        if (!ar_dtype_is(types[i], AR_KIND_FLOAT))
            continue;
        ar_text_add(writer->out, "INLINE v%s vfma_%s(v%s a, v%s b, v%s c) { ", name, name, name,
                    name, name);
        if (avx)
            ar_text_add(writer->out,
                        "__asm__(\"vfmadd231p%c %%2, %%1, %%0\" : \"+x\"(c) : \"x\"(a), \"x\"(b));",
                        avx_suffix(types[i]));
        else
            ar_text_add(writer->out, "LANES c[l] = fma_%s(a[l], b[l], c[l]);", name);
        ar_text_add(writer->out, " return c; }\n");
    }
}

/* An expression that sets r from the vectors a and b, or null. */
static const char *vector_form(ar_op op, ar_dtype type)
{
    static const char *const any_type[AR_SCALAR_OP_COUNT] = {
        [AR_OP_ADD] = "a + b",
        [AR_OP_SUB] = "a - b",
        [AR_OP_MUL] = "a * b",
        [AR_OP_DIV] = "a / b",
        [AR_OP_NEG] = "-a",
        [AR_OP_AND] = "a & b",
        [AR_OP_OR] = "a | b",
        [AR_OP_XOR] = "a ^ b",
        [AR_OP_SHL] = "a << b",
        [AR_OP_SHR] = "a >> b",
        [AR_OP_MIN] = "BLEND((a < b) | (a != a), a, b)",
        [AR_OP_MAX] = "BLEND((a > b) | (a != a), a, b)",
        [AR_OP_FMIN] = "BLEND((a < b) | (b != b), a, b)",
        [AR_OP_FMAX] = "BLEND((a > b) | (b != b), a, b)",
        [AR_OP_EQ] = "-CONVERT(a == b, vi32)",
        [AR_OP_NE] = "-CONVERT(a != b, vi32)",
        [AR_OP_LT] = "-CONVERT(a < b, vi32)",
        [AR_OP_LE] = "-CONVERT(a <= b, vi32)",
    };
    if (op == AR_OP_ABS)
        return ar_dtype_is(type, AR_KIND_FLOAT) ? "BLEND((M)-(V){0}, (V){0}, a)"
                                                : "BLEND(a < 0, -a, a)";
    return op == AR_OP_COPYSIGN ? "BLEND((M)-(V){0}, b, a)" : any_type[op];
}

/* The immediate operand that makes vroundps this op, or 0. */
static int rounding_mode(ar_op op)
{
    static const int modes[AR_OP_COUNT] = {
        [AR_OP_ROUND] = 8, [AR_OP_FLOOR] = 9, [AR_OP_CEIL] = 10, [AR_OP_TRUNC] = 11};
    return modes[op];
}

static void print_vector_function(const ar_cpu_writer *writer, ar_op op, ar_dtype type,
                                  ar_dtype result)
{
    ar_text *out = writer->out;
    const char *name = ar_type_name(type), *to = ar_type_name(result);
    ar_word scalar = ar_function_name(op, type, result);
    bool binary = ar_ops[op].arity == 2;
    ar_text_add(out, "#undef BLEND\n#define BLEND blend_%s\nINLINE v%s v%s(v%s a", name, to,
                scalar.text, name);
    if (binary)
        ar_text_add(out, ", v%s b", name);
    ar_text_add(out, ") { typedef v%s V; typedef mask_%s M; v%s r; ", name, name, to);
    bool saturates = ar_dtype_is(type, AR_KIND_FLOAT) && !ar_dtype_is(result, AR_KIND_FLOAT);
    if (op == AR_OP_CAST && !saturates) {
        ar_text_add(out, "r = CONVERT(a, v%s);", to);
    } else if (op == AR_OP_CAST && result == AR_I32) {
        /* The least i32 is exact in either float type; anything from 2^31 up is too large. */
        ar_text_add(
            out,
            "M over = a >= 0x1p31f; a = BLEND(a < -0x1p31f, -0x1p31f - (V){0}, a); "
            "r = CONVERT((V)((M)a & (a == a) & ~over), vi32) | CONVERT(over, vi32) & 0x7fffffff;");
    } else if (op != AR_OP_CAST && vector_form(op, type)) {
        ar_text_add(out, "r = %s;", vector_form(op, type));
    } else if (rounding_mode(op) && has_avx(writer, type)) {
        ar_text_add(out, "__asm__(\"vroundp%c $%d, %%1, %%0\" : \"=x\"(r) : \"x\"(a));",
                    avx_suffix(type), rounding_mode(op));
    } else if (op == AR_OP_SQRT && has_avx(writer, type)) {
        ar_text_add(out, "__asm__(\"vsqrtp%c %%1, %%0\" : \"=x\"(r) : \"x\"(a));",
                    avx_suffix(type));
    } else if (op == AR_OP_MUL_HIGH && has_avx(writer, type)) {
        ar_text_add(out, "typedef u64 P __attribute__((vector_size(sizeof a))); P even, odd; "
                         "__asm__(\"vpmuludq %%2, %%1, %%0\" : \"=x\"(even) : \"x\"(a), \"x\"(b)); "
                         "__asm__(\"vpmuludq %%2, %%1, %%0\" : \"=x\"(odd) : \"x\"((P)a >> 32), "
                         "\"x\"((P)b >> 32)); "
                         "r = (V)(even >> 32 | odd & 0xffffffff00000000ul);");
    } else if (op == AR_OP_TO_F16 && has_avx(writer, type)) {
        ar_text_add(
            out,
            "__asm__(\"vcvtps2ph $0, %%1, %%x0; vpmovzxwd %%x0, %%0\" : \"=x\"(r) : \"x\"(a));");
    } else if (op == AR_OP_FROM_F16 && has_avx(writer, type)) {
        ar_text_add(
            out,
            "__asm__(\"vpackusdw %%1, %%1, %%0; %svcvtph2ps %%x0, %%0\" : \"=x\"(r) : \"x\"(a));",
            writer->width == 8 ? "vpermq $8, %0, %0; " : "");
    } else if (!ar_print_recoding(out, op, type, "v")) {
        ar_text_add(out, "LANES r[l] = %s(a[l]%s);", scalar.text, binary ? ", b[l]" : "");
    }
    ar_text_add(out, " return r; }\n");
}

static void print_vector_functions(const ar_cpu_writer *writer)
{
    const ar_kernel *kernel = writer->kernel;
    ar_function_use uses[AR_MAX_INSTRS];
    int count = ar_list_functions(kernel, uses);
    for (int i = 0; i < count; i++)
        if (!(ar_op_is_math(uses[i].op) && ar_dtype_is(uses[i].type, AR_KIND_FLOAT)))
            print_vector_function(writer, uses[i].op, uses[i].type, uses[i].result);
}

void ar_cpu_print_prelude(const ar_cpu_writer *writer)
{
    ar_text *out = writer->out;
    ar_print_typedefs(out, true);
    if (writer->kernel->text_bytes)
        ar_print_user_text(out, writer->target, ar_kernel_text(writer->kernel), false);
    ar_text_add(out, "#define NATIVE %d\n#define W %d\n%s", writer->target->vector_bytes,
                writer->width, scalar_helpers);
    ar_text_add(out, "typedef struct { %s } task;\n", AR_EXPAND_AND_QUOTE(AR_TASK_FIELDS));
    ar_print_functions(out, writer->kernel, writer->target);
    if (writer->width == 1)
        return;
    ar_text_add(out, "%sstatic const vi32 lane = {0", vector_helpers);
    for (int lane = 1; lane < writer->width; lane++)
        ar_text_add(out, ", %d", lane);
    ar_text_add(out, "};\n");
    print_type_helpers(writer);
    print_vector_functions(writer);
    ar_cpu_print_vector_philox(writer);
}
