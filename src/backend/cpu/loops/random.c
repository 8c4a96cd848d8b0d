/* The loop of a PHILOX instruction. */
#include "backend/cpu/loops/loops.h"
#include "jit/ir/philox.h"

static void philox_words(u32 *restrict out, const u32 *low, const u32 *high, u64 stream, u64 seed,
                         int word, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = i && low[i] == low[i - 1] && high[i] == high[i - 1]
                     ? out[i - 1]
                     : philox(low[i], high[i], stream, seed).w[word];
}

void FOR_ISA(ar_fill_random)(ar_primitives *table)
{
    table->philox = philox_words;
}
