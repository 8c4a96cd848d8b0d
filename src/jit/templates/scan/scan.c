/* The arithmetic of scans on a GPU, and the choice of method. */
#include "jit/templates/scan/scan.h"

#include "jit/templates/common/portable.h"

#define AR_PORTABLE(...) #__VA_ARGS__ "\n",
static const char *const scaled_products[] = {
#include "jit/templates/scan/scaled.def"
    NULL};

static const char job_type[] =
    "typedef struct { i64 outer, length, inner; integer_format format; u64 flip, initial;\n"
    "  i64 exclusive, keyed; } scan_job;\n";

static const char integer_inputs[] = "#define BY_INPUT(DO) BY_WIDTH(job.format, DO)\n"
                                     "#define TAKE(x) TURN((T)EXTEND(x, job.format))\n"
                                     "#define INITIAL ((T)job.initial)\n";

static const char float_inputs[] = "#define BY_INPUT(DO) { DO(T) }\n"
                                   "#define TAKE(x) TURN(x)\n";

static const char plain_totals[] = "typedef T A;\n"
                                   "#define combine operate\n"
                                   "#define PREFIX(a) (a)\n"
                                   "#define take_in operate\n"
                                   "#define LIFT(x) (x)\n"
                                   "#define GIVE(a) TURN(a)\n";

static const char scaled_totals[] = "typedef scaled A;\n"
                                    "#define combine scaled_product\n"
                                    "#define PREFIX normalised\n"
                                    "#define take_in unchecked_product\n"
                                    "#define LIFT(x) scaled_of(x, 0)\n"
                                    "#define GIVE unscaled\n";

static const char real_parts[] = "#define BY_PART(x, f, y) f(x, y)\n"
                                 "#define SIZE(x) fabs(x)\n";

static const char complex_parts[] =
    "#define BY_PART(x, f, y) pair(f(x.re, y), f(x.im, y))\n"
    "#define SIZE(x) (fabs(x.re) > fabs(x.im) ? fabs(x.re) : fabs(x.im))\n";

static const char single_powers[] =
    "#define TOP 127\n#define TWO_TO(e) as_f32((u32)((e) + TOP) << 23)\n";
static const char double_powers[] =
    "#define TOP 1023\n#define TWO_TO(e) as_f64((u64)((e) + TOP) << 52)\n";

typedef struct {
    const char *combine, *identity, *initial, *turn;
} arithmetic;

/* An identity leaves every value as it is: so that of a sum is -0, and a complex 1 is passed over,
 * since its 0 would make NaN of an infinite part. */
static arithmetic arithmetic_of(ar_scan_kind kind)
{
    bool integer = ar_dtype_is(kind.type, AR_KIND_UNSIGNED);
    if (ar_dtype_is(kind.type, AR_KIND_COMPLEX) && kind.combine == AR_OP_ADD)
        return (arithmetic){"pair(a.re + b.re, a.im + b.im)", "pair(-0.0f, -0.0f)", "pair(0, 0)",
                            "x"};
    if (ar_dtype_is(kind.type, AR_KIND_COMPLEX))
        return (arithmetic){"a.re == 1 && a.im == 0 ? b : b.re == 1 && b.im == 0 ? a\n"
                            "  : pair(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re)",
                            "pair(1, 0)", "NEUTRAL", "x"};
    if (kind.combine == AR_OP_ADD)
        return (arithmetic){"a + b", integer ? "(T)0" : "(T)-0.0f", "(T)0", "x"};
    if (kind.combine == AR_OP_MUL)
        return (arithmetic){"a * b", "(T)1", "NEUTRAL", "x"};
    if (integer)
        return (arithmetic){"a < b ? a : b", "~(T)0", NULL, "(x) ^ (T)job.flip"};
    return (arithmetic){"a < b || a != a ? a : b", "(T)as_f32(0x7f800000u)", "TURN(NEUTRAL)",
                        "job.flip ? -(x) : (x)"};
}

static void print_scaled_totals(ar_text *out, const ar_target *target, ar_dtype type)
{
    ar_dtype part = ar_dtypes[type].part;
    ar_text_add(out,
                "#define int64_t i64\n#define NUMBER T\n#define PART %s\n#define NAMED(name) name\n"
                "#define TIMES operate\n#define RARE static %s\n%s%s",
                ar_dtypes[part].name,
                target->dialect == AR_DIALECT_CUDA ? "__device__ __noinline__"
                                                   : "__attribute__((noinline))",
                part == type ? real_parts : complex_parts,
                part == AR_F32 ? single_powers : double_powers);
    ar_print_pieces(out, scaled_products);
    ar_text_add(out, "%s", scaled_totals);
}

ar_text ar_begin_scan_source(const ar_target *target, ar_scan_kind kind, int threads)
{
    ar_text out = ar_begin_source(target, threads);
    const char *part = ar_dtypes[ar_dtypes[kind.type].part].name;
    if (ar_dtype_is(kind.type, AR_KIND_COMPLEX))
        ar_text_add(&out,
                    "typedef struct __attribute__((aligned(%d))) { %s re, im; } T;\n"
                    "INLINE T pair(%s re, %s im) { T z = {re, im}; return z; }\n",
                    ar_dtypes[kind.type].size, part, part, part);
    else
        ar_text_line(&out, "typedef %s T;", part);
    arithmetic how = arithmetic_of(kind);
    ar_text_add(&out,
                "%sINLINE T operate(T a, T b) { return %s; }\n#define NEUTRAL (%s)\n"
                "#define IDENTITY LIFT(NEUTRAL)\n#define TURN(x) (%s)\n#define ROUNDS %d\n",
                job_type, how.combine, how.identity, how.turn,
                kind.combine != AR_OP_MIN && ar_dtype_is(kind.type, AR_KINDS_INEXACT));
    if (ar_scan_is_scaled(kind))
        print_scaled_totals(&out, target, kind.type);
    else
        ar_text_add(&out, "%s", plain_totals);
    if (ar_dtype_is(kind.type, AR_KIND_UNSIGNED))
        ar_text_add(&out, "%s", integer_inputs);
    else
        ar_text_add(&out, "%s#define INITIAL (%s)\n", float_inputs, how.initial);
    return out;
}

static void build(ar_builder *builder, const void *given)
{
    const ar_scan_problem *problem = given;
    bool tiled = builder->target->dialect != AR_DIALECT_C && problem->job.inner == 1;
    (tiled ? ar_scan_in_tiles : ar_scan_in_chunks)(builder, problem, builder->inputs[0],
                                                   builder->inputs[problem->job.keyed],
                                                   builder->outputs[0]);
}

const ar_template ar_scan_template = {build};
