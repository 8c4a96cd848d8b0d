/* Philox for whole vectors. A block is computed once for the neighbouring lanes that lie in it. */
#include "jit/emit/cpu/philox.h"

#include "jit/emit/philox.h"
#include "jit/ir/philox.h"

/* Each half of an AVX register holds a whole block, and one multiplication serves both of a round's
 * products. Trip k of HALF_LANES computes the blocks of lane k in each half of the vector, and
 * gives them to the later lanes too. It is skipped if lane k - 1 has the same blocks. */
/* clang-format off */
static const char with_avx[] = AR_EXPAND_AND_QUOTE(
    typedef u32 vpair __attribute__((vector_size(32)));
    typedef u64 halves __attribute__((vector_size(32)));
    INLINE vpair two_blocks(vpair x, u64 seed) {
        vpair key = {seed, 0, seed >> 32, 0, seed, 0, seed >> 32, 0};
        const halves factor = {AR_PHILOX_FACTOR_0, AR_PHILOX_FACTOR_1, AR_PHILOX_FACTOR_0,
                               AR_PHILOX_FACTOR_1};
        const halves step = {AR_PHILOX_KEY_STEP_0, AR_PHILOX_KEY_STEP_1, AR_PHILOX_KEY_STEP_0,
                             AR_PHILOX_KEY_STEP_1};
        TEN_TIMES {
            vpair rest = (vpair)((halves)x >> 32) ^ key;
            __asm__("vpmuludq %1, %0, %0; vpshufd $27, %0, %0; vpxor %2, %0, %0"
                    : "+&x"(x) : "x"(factor), "x"(rest));
            key += (vpair)step;
        }
        return x;
    }
    INLINE vu32 spread_word(vpair x, vpair places) {
        union { vpair all; vu32 part; } u;
        __asm__("vpermd %1, %2, %0" : "=x"(u.all) : "x"(x), "x"(places));
        return u.part;
    }
    INLINE vblock vphilox(vu32 low, vu32 high, u64 stream, u64 seed) {
        const vpair half = (vpair){0, 1, 2, 3, 4, 5, 6, 7} / (W / 2) * 4;
        const u32 s = stream, t = stream >> 32;
        vblock r = {{{0}}};
        HALF_LANES {
            const int m = k + W / 2, j = k ? k - 1 : 0;
            if (k && !((low[k] ^ low[j]) | (low[m] ^ low[m - 1]) | (high[k] ^ high[j]) |
                       (high[m] ^ high[m - 1])))
                continue;
            vpair x = two_blocks((vpair){low[k], high[k], s, t, low[m], high[m], s, t}, seed);
            WORDS r.w[i] = blend_u32(lane % (W / 2) >= k, spread_word(x, half + i), r.w[i]);
        }
        return r;
    });

static const char by_lane[] = AR_EXPAND_AND_QUOTE(
    INLINE vblock vphilox(vu32 low, vu32 high, u64 stream, u64 seed) {
        vblock r;
        block x;
        for (int l = 0; l < W; l++) {
            if (!l || low[l] != low[l - 1] || high[l] != high[l - 1])
                x = philox(low[l], high[l], stream, seed);
            WORDS r.w[i][l] = x.w[i];
        }
        return r;
    });
/* clang-format on */

void ar_cpu_print_vector_philox(const ar_cpu_writer *writer)
{
    if (ar_uses_philox(writer->kernel))
        ar_text_add(writer->out,
                    "#define TEN_TIMES _Pragma(\"GCC unroll 10\") for (int i = 0; i < 10; i++)\n"
                    "#define WORDS _Pragma(\"GCC unroll 4\") for (int i = 0; i < 4; i++)\n"
                    "#define HALF_LANES _Pragma(\"GCC unroll 4\") for (int k = 0; k < W / 2; k++)\n"
                    "typedef struct { vu32 w[4]; } vblock;\n%s\n",
                    writer->target->vector_bytes == 32 ? with_avx : by_lane);
}
