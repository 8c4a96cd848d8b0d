/* Runs a formula on single values, on the host, through the bodies of ops.def. */
#include "jit/lower/formula.h"

#include <string.h>
#include <tgmath.h>

/* Longer formulas are rare, and are left to the device. */
#define MOST_STEPS 32

typedef int32_t i32;
typedef int64_t i64;
typedef uint32_t u32;
typedef uint64_t u64;
typedef float f32;
typedef double f64;

/* A value of any compute type. A narrow one is the low half of `u64`. */
typedef union {
    i32 i32;
    i64 i64;
    u32 u32;
    u64 u64;
    f32 f32;
    f64 f64;
} number;

typedef number (*scalar_op)(number a, number b);

#define FLOATS(X, op, ...)                                                                         \
    X(op, f32, u32, AR_F32, __VA_ARGS__)                                                           \
    X(op, f64, u64, AR_F64, __VA_ARGS__)
#define SIGNEDS(X, op, ...)                                                                        \
    X(op, i32, u32, AR_I32, __VA_ARGS__)                                                           \
    X(op, i64, u64, AR_I64, __VA_ARGS__)
#define UNSIGNEDS(X, op, ...)                                                                      \
    X(op, u32, u32, AR_U32, __VA_ARGS__)                                                           \
    X(op, u64, u64, AR_U64, __VA_ARGS__)

#define DEFINE_AS(result, op, type, twin, ...)                                                     \
    static inline result body_##op##_##type(type a, type b)                                        \
    {                                                                                              \
        typedef type T __attribute__((unused));                                                    \
        typedef twin U __attribute__((unused));                                                    \
        (void)b;                                                                                   \
        __VA_ARGS__                                                                                \
    }                                                                                              \
    __attribute__((unused)) static inline number op##_##type(number a, number b)                   \
    {                                                                                              \
        return (number){.result = body_##op##_##type(a.type, b.type)};                             \
    }
#define DEFINE(op, type, twin, dtype, ...) DEFINE_AS(type, op, type, twin, __VA_ARGS__)
#define DEFINE_COMPARE(op, type, twin, dtype, symbol)                                              \
    DEFINE_AS(i32, op, type, twin, return a symbol b;)
#define AR_FLOAT(op, ...) FLOATS(DEFINE, op, __VA_ARGS__)
#define AR_SIGNED(op, ...) SIGNEDS(DEFINE, op, __VA_ARGS__)
#define AR_UNSIGNED(op, ...) UNSIGNEDS(DEFINE, op, __VA_ARGS__)
#define AR_COMPARE(op, name, symbol)                                                               \
    FLOATS(DEFINE_COMPARE, op, symbol)                                                             \
    SIGNEDS(DEFINE_COMPARE, op, symbol)                                                            \
    UNSIGNEDS(DEFINE_COMPARE, op, symbol)
#include "jit/ir/ops.def"

/* The core links no maths library, so of the float ops it has only those that need none. */
static const scalar_op scalar_ops[AR_SCALAR_OP_COUNT][AR_DTYPE_COUNT] = {
#define ENTER(op, type, twin, dtype, ...) [AR_OP_##op][dtype] = op##_##type,
    FLOATS(ENTER, ADD, 0) FLOATS(ENTER, SUB, 0) FLOATS(ENTER, MUL, 0) FLOATS(ENTER, DIV, 0)
        FLOATS(ENTER, NEG, 0) FLOATS(ENTER, ABS, 0) FLOATS(ENTER, MIN, 0) FLOATS(ENTER, MAX, 0)
#define AR_SIGNED(op, ...) SIGNEDS(ENTER, op, 0)
#define AR_UNSIGNED(op, ...) UNSIGNEDS(ENTER, op, 0)
#define AR_COMPARE(op, name, symbol)                                                               \
    FLOATS(ENTER, op, 0)                                                                           \
    AR_SIGNED(op, 0) AR_UNSIGNED(op, 0)
#include "jit/ir/ops.def"
};

static number cast_float(f64 value, ar_dtype to)
{
    if (ar_dtype_is(to, AR_KIND_FLOAT))
        return (number){.u64 = ar_bits_of_double(to, value)};
    return (number){.u64 = ar_saturate(value, to)};
}

static number cast(number a, ar_dtype from, ar_dtype to)
{
    if (from == to)
        return a;
    if (ar_dtype_is(from, AR_KIND_FLOAT))
        return cast_float(from == AR_F32 ? a.f32 : a.f64, to);
    a.u64 = ar_extend_bits(from, a.u64);
    if (to == AR_F32)
        return (number){.f32 = from == AR_U64 ? (f32)a.u64 : (f32)a.i64};
    if (to == AR_F64)
        return (number){.f64 = from == AR_U64 ? (f64)a.u64 : (f64)a.i64};
    return a;
}

static bool run_step(const ar_formula_step *step, const number *values, number *result)
{
    if (step->op == AR_OP_CONST)
        result->u64 = step->bits;
    else if (step->op == AR_OP_CAST)
        *result = cast(values[step->arg[0]], step->type, step->result);
    else if (step->op == AR_OP_SELECT)
        *result = values[step->arg[values[step->arg[0]].i32 ? 1 : 2]];
    else if (scalar_ops[step->op][step->type])
        *result = scalar_ops[step->op][step->type](values[step->arg[0]],
                                                   values[step->arg[step->arg[1] >= 0]]);
    else
        return false;
    return true;
}

bool ar_evaluate_formula(const ar_formula *formula, const uint64_t inputs[AR_FORMULA_INPUTS],
                         uint64_t result[2])
{
    if (formula->count > MOST_STEPS)
        return false;
    number values[AR_FORMULA_INPUTS + MOST_STEPS];
    memcpy(values, inputs, AR_FORMULA_INPUTS * sizeof *inputs);
    for (int i = 0; i < formula->count; i++) {
        const ar_formula_step *step = &formula->steps[i];
        number *value = &values[AR_FORMULA_INPUTS + i];
        if (!run_step(step, values, value))
            return false;
        if (step->part >= 0)
            result[step->part] = ar_extend_bits(step->result, value->u64);
    }
    return true;
}
