/* How a kernel's loops are laid on the threads of a GPU. It lies in the kernel's block of memory,
 * so it is part of the cache key. jit/schedule makes it and jit/emit/gpu prints it. */
#ifndef AR_JIT_IR_GPU_SCHEDULE_H
#define AR_JIT_IR_GPU_SCHEDULE_H

#include "jit/ir/kernel.h"

#define AR_WARP 32
/* The largest of the vector types that CUDA and OpenCL have in common. */
#define AR_GPU_VECTOR_BYTES 16
#define AR_GPU_VECTOR_PARTS 4

/* The mapping of one loop level. In a trip, each thread takes `unroll` vectors. */
typedef struct {
    int16_t threads; /* of a group, that share the loop */
    int16_t stride;  /* the distance between those threads' numbers */
    int16_t vector;  /* neighbouring points in a vector; above 1 in one level at most */
    int16_t unroll;  /* a thread's vectors lie `threads` vectors apart */
    bool exact;      /* no trip overhangs the end */
} ar_gpu_level;

typedef struct {
    bool vectorised;  /* it moves a whole aligned vector at once */
    bool staged;      /* a transposed load, which goes through a tile in shared memory */
    bool overwritten; /* a store takes its place, so points past the end must not read it */
} ar_gpu_access;

/* For 0 <= n < 2^31, n / extent is (mulhi(n, magic) + n) >> shift. */
typedef struct {
    ar_ref magic, shift;
} ar_divisor;

typedef struct {
    ar_gpu_level levels[AR_MAX_LEVELS];
    int16_t group_size;
    int16_t tile;       /* the side of the square of level 0 that a group takes, or 0 */
    bool mirrored;      /* tiles (i, j) and (j, i) run side by side */
    ar_ref row_gap;     /* if a parameter, the points between a thread's vectors in level 0 */
    ar_ref root_groups; /* the groups that level 0 needs */
    ar_ref splits;      /* the groups that share level 1 */
    ar_ref finishing;   /* if a parameter, it is 1 in a second launch that adds up their results */
    ar_ref backwards;   /* 1 to take the groups in reverse order */
    ar_divisor divisors[AR_MAX_AXES]; /* of inner axes, unless the kernel is wide or tiled */
    ar_gpu_access accesses[AR_MAX_ACCESSES];
} ar_gpu_schedule;

static inline const ar_gpu_schedule *ar_gpu_schedule_of(const ar_kernel *kernel)
{
    return ar_kernel_schedule(kernel);
}

/* The points that a group covers in one trip. */
static inline int ar_trip_points(const ar_gpu_level *mapping)
{
    return mapping->threads * mapping->unroll * mapping->vector;
}

#endif
