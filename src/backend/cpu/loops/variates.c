/* The loops of VARIATE instructions. */
#include "backend/cpu/loops/loops.h"

#define VARIATE INLINE

#define real f32
#define NAMED(name) name##_f32
#define LITERAL(x) x##f
#include "jit/ir/variates.kernel"

#define real f64
#define NAMED(name) name##_f64
#define LITERAL(x) x
#include "jit/ir/variates.kernel"

#define LOOP(function, result, T)                                                                  \
    static void each_##function##_##T(void *out, const u64 *keys, const void *a, const void *b,    \
                                      const void *c, int n)                                        \
    {                                                                                              \
        typedef T real;                                                                            \
        for (int i = 0; i < n; i++)                                                                \
            ((result *)out)[i] = function##_##T(keys[i], ((const real *)a)[i],                     \
                                                ((const real *)b)[i], ((const real *)c)[i]);       \
    }
#define LOOPS(constant, function, result) LOOP(function, result, f32) LOOP(function, result, f64)
AR_VARIATES(LOOPS)

void FOR_ISA(ar_fill_variates)(ar_primitives *table)
{
#define FILL(constant, function, result)                                                           \
    table->variates[AR_VARIATE_##constant][0] = each_##function##_f32;                             \
    table->variates[AR_VARIATE_##constant][1] = each_##function##_f64;
    AR_VARIATES(FILL)
}
