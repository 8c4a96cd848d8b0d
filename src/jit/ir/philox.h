/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), defined once. The interpreter compiles this
 * and kernels embed it, so it keeps to what C, CUDA C++ and OpenCL C share. It needs INLINE, u32
 * and u64. */
#ifndef AR_JIT_IR_PHILOX_H
#define AR_JIT_IR_PHILOX_H

#define AR_PHILOX_FACTOR_0 0xD2511F53U
#define AR_PHILOX_FACTOR_1 0xCD9E8D57U
#define AR_PHILOX_KEY_STEP_0 0x9E3779B9U
#define AR_PHILOX_KEY_STEP_1 0xBB67AE85U

INLINE u64 wide_product(u32 a, u32 b)
{
#if AR_HAS_PTX
    /* Left to itself, NVIDIA's compiler makes a 64-bit multiplication of it. */
    u64 p;
    asm("mul.wide.u32 %0, %1, %2;" : "=l"(p) : "r"(a), "r"(b));
    return p;
#else
    return (u64)a * b;
#endif
}

typedef struct {
    u32 w[4];
} block;

INLINE block philox_round(block x, u64 seed, u32 number)
{
    u64 p = wide_product(x.w[0], AR_PHILOX_FACTOR_0);
    u64 q = wide_product(x.w[2], AR_PHILOX_FACTOR_1);
    u32 first = (u32)seed + number * AR_PHILOX_KEY_STEP_0;
    u32 second = (u32)(seed >> 32) + number * AR_PHILOX_KEY_STEP_1;
    block y = {{(u32)(q >> 32) ^ x.w[1] ^ first, (u32)q, (u32)(p >> 32) ^ x.w[3] ^ second, (u32)p}};
    return y;
}

/* The counter is (low, high, stream) and the key is the seed. The rounds are written out, since not
 * every compiler unrolls them. */
INLINE block philox(u32 low, u32 high, u64 stream, u64 seed)
{
    block x = {{low, high, (u32)stream, (u32)(stream >> 32)}};
    x = philox_round(philox_round(x, seed, 0), seed, 1);
    x = philox_round(philox_round(x, seed, 2), seed, 3);
    x = philox_round(philox_round(x, seed, 4), seed, 5);
    x = philox_round(philox_round(x, seed, 6), seed, 7);
    return philox_round(philox_round(x, seed, 8), seed, 9);
}

#endif
