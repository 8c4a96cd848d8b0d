/* What a user's code may use, in each dialect. docs/kernels.md lists it. */
#include "jit/emit/user.h"

#include "base/util.h"
#include "jit/emit/dialect.h"
#include "jit/emit/emit.h"

#include <inttypes.h>
#include <string.h>

/* The GPU dialects have these for both float types already. */
static const char *const unary_maths[] = {
    "fabs",  "floor", "ceil", "trunc", "rint",  "round", "sqrt",  "cbrt", "exp",  "exp2",
    "expm1", "log",   "log2", "log10", "log1p", "sin",   "cos",   "tan",  "asin", "acos",
    "atan",  "sinh",  "cosh", "tanh",  "asinh", "acosh", "atanh", "erf",  "erfc", "tgamma"};
static const char *const other_maths[] = {"pow",   "fmod",  "fmin",     "fmax",
                                          "atan2", "hypot", "copysign", "fma"};

static const char *const c_macros[][2] = {
    {"bool", " _Bool"},
    {"true", " 1"},
    {"false", " 0"},
    {"isnan", "(x) __builtin_isnan(x)"},
    {"isinf", "(x) (__builtin_isinf(x) != 0)"},
    {"isfinite", "(x) __builtin_isfinite(x)"},
    {"min",
     "(x, y) ({ __auto_type ar_x = (x); __auto_type ar_y = (y); ar_y < ar_x ? ar_y : ar_x; })"},
    {"max",
     "(x, y) ({ __auto_type ar_x = (x); __auto_type ar_y = (y); ar_x < ar_y ? ar_y : ar_x; })"},
    {"INFINITY", " __builtin_inff()"},
    {"NAN", " __builtin_nanf(\"\")"},
};

static const char common_macros[] = {
#include "jit/emit/prelude/user.kernel.inc"
};

const char *ar_user_type_name(ar_dtype dtype)
{
    return dtype == AR_BOOL ? "u8" : ar_dtypes[dtype].name;
}

static bool is_among(const char *word, size_t length, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (strncmp(names[i], word, length) == 0 && !names[i][length])
            return true;
    return false;
}

bool ar_is_built_in(const char *word, size_t length)
{
    static const char *const others[] = {"make_c64", "make_c128", "ATOMIC_ADD", "isnan",
                                         "isinf",    "isfinite",  "min",        "max"};
    return is_among(word, length, unary_maths, AR_COUNT(unary_maths)) ||
           is_among(word, length, other_maths, AR_COUNT(other_maths)) ||
           is_among(word, length, others, AR_COUNT(others));
}

/* An argument stands once, or each level of nested calls would double the source. */
static void define_maths(ar_text *out, const char *name, bool unary)
{
    ar_text_add(out,
                "#define %s(x%s) ({ __auto_type ar_x = (x); "
                "_Generic(ar_x, float: __builtin_%sf, default: __builtin_%s)(ar_x%s); })\n",
                name, unary ? "" : ", ...", name, name, unary ? "" : ", __VA_ARGS__");
}

static void define_for_c(ar_text *out)
{
    for (int i = 0; i < AR_COUNT(unary_maths); i++)
        define_maths(out, unary_maths[i], true);
    for (int i = 0; i < AR_COUNT(other_maths); i++)
        define_maths(out, other_maths[i], false);
    for (int i = 0; i < AR_COUNT(c_macros); i++)
        ar_text_add(out, "#define %s%s\n", c_macros[i][0], c_macros[i][1]);
}

static void undefine_for_c(ar_text *out)
{
    for (int i = 0; i < AR_COUNT(unary_maths); i++)
        ar_text_add(out, "#undef %s\n", unary_maths[i]);
    for (int i = 0; i < AR_COUNT(other_maths); i++)
        ar_text_add(out, "#undef %s\n", other_maths[i]);
    for (int i = 0; i < AR_COUNT(c_macros); i++)
        ar_text_add(out, "#undef %s\n", c_macros[i][0]);
}

void ar_print_user_text(ar_text *out, const ar_target *target, const char *text, bool checked)
{
    ar_text_add(out, "#define AR_INLINE %s\n#define AR_GLOBAL %s\n%s%s", ar_inline_words(target),
                ar_global_word(target), common_macros,
                target->has_f64 ? "AR_COMPLEX(c128, f64)\n" : "");
    ar_text_add(out, checked ? "#define AR_WATCH , AR_GLOBAL i64 *ar_watch\n"
                               "#define AR_AT(buffer, i) ar_checked(ar_watch, buffer, i, 1)\n"
                             : "#define AR_WATCH\n#define AR_AT(buffer, i) i\n");
    if (target->dialect == AR_DIALECT_CUDA)
        ar_text_add(out, "#define INFINITY __uint_as_float(0x7f800000u)\n"
                         "#define NAN __uint_as_float(0x7fc00000u)\n");
    if (target->dialect == AR_DIALECT_C)
        define_for_c(out);
    ar_text_add(out, "%s#undef f16\n#undef bf16\n", text);
    if (target->dialect == AR_DIALECT_C)
        undefine_for_c(out);
}

void ar_print_user_value(ar_text *out, ar_dtype dtype, const char *re, const char *im)
{
    if (ar_dtype_parts(dtype) == 2)
        ar_text_add(out, "make_%s(%s, %s)", ar_user_type_name(dtype), re, im);
    else
        ar_text_add(out, "(%s)%s", ar_user_type_name(dtype), re);
}

ar_label ar_function_entry_name(uint64_t number, int part)
{
    return ar_label_of("ar_function_%" PRIx64 "_%d", number, part);
}

int ar_function_values(const ar_kernel *kernel, const ar_instr *instr,
                       int values[2 * AR_MAX_FUNCTION_OPERANDS])
{
    int count = 0;
    for (int first = 1;; first = 0, instr = &kernel->instrs[instr->arg[3]]) {
        for (int a = first; a < 3 && instr->arg[a] >= 0; a++)
            values[count++] = instr->arg[a];
        if (instr->arg[3] < 0)
            return count;
    }
}

void ar_print_function_entry(ar_text *out, const char *name, uint64_t number, ar_dtype result,
                             int count, const ar_dtype *dtypes)
{
    for (int part = 0; part < ar_dtype_parts(result); part++) {
        ar_text_add(out, "AR_INLINE %s %s(", ar_type_name(ar_dtypes[result].compute),
                    ar_function_entry_name(number, part).text);
        for (int i = 0; i < count; i++)
            for (int own = 0; own < ar_dtype_parts(dtypes[i]); own++)
                ar_text_add(out, "%s%s a%d_%d", i || own ? ", " : "",
                            ar_type_name(ar_dtypes[dtypes[i]].compute), i, own);
        ar_text_add(out, ") { return AR_OWN(%s)(", name);
        for (int i = 0; i < count; i++) {
            ar_text_add(out, "%s", i ? ", " : "");
            ar_print_user_value(out, dtypes[i], ar_label_of("a%d_0", i).text,
                                ar_label_of("a%d_1", i).text);
        }
        ar_text_add(out, ")%s; }\n",
                    result == AR_BOOL             ? " != 0"
                    : ar_dtype_parts(result) == 1 ? ""
                    : part                        ? ".im"
                                                  : ".re");
    }
}
