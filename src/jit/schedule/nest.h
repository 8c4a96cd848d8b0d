/* A kernel with its loops settled and its sizes still in it: what the schedulers work on. */
#ifndef AR_JIT_SCHEDULE_NEST_H
#define AR_JIT_SCHEDULE_NEST_H

#include "jit/lower/draft.h"

typedef struct {
    int node; /* -1 for an INDEX */
    ar_dtype dtype;
    bool store;
    bool plain; /* neither guarded nor with a loaded offset */
    bool packed, distant;
    int staged;
    int stage; /* the last that uses it */
    int64_t offset;
    int64_t step[AR_MAX_AXES];
} ar_nest_access;

typedef struct {
    const ar_target *target;
    ar_kernel *kernel; /* all but its accesses and references, until it is sealed */
    ar_nest_access accesses[AR_MAX_ACCESSES];
    int64_t extent[AR_MAX_AXES];
    int64_t points[AR_MAX_LEVELS]; /* for a ragged level, those of a typical loop */
    bool literal[AR_MAX_LEVELS];   /* the kernel is specialised on this level's one extent */
    int64_t largest;               /* elements of the largest array or range that it indexes */
    int64_t box_x, box_y, band, root_groups, splits, chunk, groups;
    size_t partial_bytes;
} ar_nest;

/* nest.c. False if memory ran out. The kernel stays null if nothing needs to be stored. */
bool ar_make_nest(ar_draft *draft, ar_nest *nest);
void ar_swap_axes(ar_nest *nest, int a, int b);
/* The level whose last axis walks through the most contiguous memory. */
int ar_contiguous_level(const ar_nest *nest);
/* Bytes of memory that an access goes over. */
double ar_footprint(const ar_nest *nest, const ar_nest_access *access);
/* Whether an access is a plain load that jumps along axis `x` and is contiguous along `axis`. */
bool ar_is_transposed(const ar_nest_access *access, int x, int axis);
/* Finds an axis of level 0 along which a load is transposed, and makes it the last but one. */
bool ar_gather_tile_axes(ar_nest *nest);
/* The points of the innermost loop body. */
double ar_total_points(const ar_nest *nest);

/* The most parts to cut level 1 into, so that the partial results stay a small multiple of the
 * whole ones. Past it, an accumulator takes more terms instead. */
int64_t ar_most_splits(const ar_nest *nest);

void ar_schedule_gpu(ar_nest *nest);
void ar_schedule_cpu(ar_nest *nest);

/* seal.c. Moves the kernel into a step, with its arguments. The step's buffers are the nodes that
 * it reads and writes; those that follow them are left for the caller. False if memory ran out.
 */
bool ar_seal(ar_nest *nest, const ar_draft *draft, bool backwards, ar_step *step);
void ar_set_param(ar_step *step, ar_ref ref, int64_t value);

#endif
