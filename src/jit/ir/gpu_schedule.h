/* How a kernel's loops are laid on the threads of a GPU. It lies in the kernel's block of memory,
 * so it is part of the cache key. jit/schedule makes it and jit/emit/gpu prints it. */
#ifndef AR_JIT_IR_GPU_SCHEDULE_H
#define AR_JIT_IR_GPU_SCHEDULE_H

#include "jit/ir/kernel.h"

#define AR_WARP 32
/* The largest of the vector types that CUDA and OpenCL have in common. */
#define AR_GPU_VECTOR_BYTES 16
#define AR_GPU_VECTOR_PARTS 4
/* The least that memory is read or written in. */
#define AR_SECTOR_BYTES 32

/* What a trip does where it would overhang the end of its loop. A point that is not real repeats
 * one that is, and is left out of stores and reductions. */
typedef enum {
    AR_CLAMP_EACH, /* any vector past the end repeats the last */
    AR_CLAMP_LAST, /* likewise, but only a thread's last vector can lie there */
    AR_SHIFT_TRIP, /* the whole trip moves back, so a thread's vectors stay a constant way apart */
    AR_SHIFT_TILE, /* a tile of level 0 moves back, and stores some of the same values again */
    AR_EXACT_FIT,  /* it never would */
} ar_overhang;

/* How neighbouring threads reach neighbouring elements of the staged accesses, which they would not
 * under the mapping of the loops. Those elements pass through shared memory. */
typedef enum {
    AR_UNSTAGED,
    AR_STAGED_TILE,  /* they are contiguous down a tile, and threads go across it */
    AR_STAGED_CROSS, /* they are contiguous along one of two levels, and threads along the other */
    AR_STAGED_ROWS,  /* a group's short rows lie end to end, and are copied as one run */
} ar_staging;

/* The mapping of one loop level. In a trip, each thread takes `unroll` vectors. */
typedef struct {
    int16_t threads;  /* of a group, that share the loop */
    int16_t stride;   /* the distance between those threads' numbers */
    int16_t vector;   /* neighbouring points in a vector; above 1 in one level at most */
    int16_t unroll;   /* a thread's vectors lie `threads` vectors apart */
    int16_t overhang; /* an ar_overhang */
} ar_gpu_level;

typedef struct {
    bool vectorised;  /* it moves a whole aligned vector at once */
    bool staged;      /* it goes through shared memory */
    bool overwritten; /* a store takes its place, so points past the end must not read it */
    uint8_t channel;  /* if not 0, it is a store of this one of the channels, counted from 1 */
} ar_gpu_access;

/* For 0 <= n < 2^31, n / extent is (mulhi(n, magic) + n) >> shift. */
typedef struct {
    ar_ref magic, shift;
} ar_divisor;

typedef struct {
    ar_gpu_level levels[AR_MAX_LEVELS];
    int16_t group_size;
    /* If not 0, a compute unit needs no more groups than this. The compiler may then take the
     * registers to have all of a trip's loads in flight, where it would rather fit more groups. */
    int16_t resident_groups;
    int16_t staging;    /* an ar_staging */
    int16_t cells;      /* elements of shared memory for each staged access... */
    int16_t pitch;      /* ...in rows that are padded to this length, to spread over the banks */
    int16_t tile;       /* if not 0, one level is cut into squares of its last two axes */
    ar_ref tiles;       /* if a parameter, their number, and that level is 1 */
    int16_t channels;   /* if not 0, a map gathers so many stores in rows of `pitch` cells */
    bool mirrored;      /* tiles (i, j) and (j, i) run side by side */
    bool scalar_tail;   /* a map's last group takes single points, as the vectors leave some over */
    ar_ref row_gap;     /* if a parameter, the points between a thread's vectors in level 0 */
    ar_ref root_groups; /* the groups that level 0 needs; if it is two-way, the trips */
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

/* The words of 8 bytes of shared memory in which a thread passes on an accumulator. */
static inline int ar_scratch_words(const ar_kernel *kernel)
{
    return ar_most_fields(kernel) > 2 ? ar_most_fields(kernel) : 2;
}

/* The points that a group covers in one trip. */
static inline int ar_trip_points(const ar_gpu_level *mapping)
{
    return mapping->threads * mapping->unroll * mapping->vector;
}

static inline int ar_tiled_level(const ar_gpu_schedule *schedule)
{
    return schedule->tiles >= 0;
}

/* For AR_STAGED_CROSS, the level along which neighbouring threads compute. */
static inline int ar_leading_level(const ar_gpu_schedule *schedule)
{
    return schedule->levels[0].stride != 1;
}

#endif
