/* The planner: from a graph to kernels, vendor routines and the buffers between them. */
#ifndef AR_JIT_PLAN_H
#define AR_JIT_PLAN_H

#include "base/error.h"
#include "jit/graph.h"
#include "jit/kernel.h"

/* One part of a SCALAR node, which the executor writes among a step's arguments. */
typedef struct {
    int node, part;
} ar_scalar_use;

typedef struct {
    ar_op op; /* AR_OP_GEMM, AR_OP_FFT, or AR_OP_STORE for a kernel */
    ar_kernel *kernel;
    union {
        ar_gemm gemm;
        ar_fft_problem fft;
    } routine;
    int *buffers; /* slots */
    int buffer_count;
    ar_scalar_use *scalars;
    void *arguments; /* with room for the scalars left at the front */
    size_t argument_bytes;
    int64_t groups;
    int64_t points[AR_MAX_TIERS]; /* of each tier */
} ar_step;

/* In place of a slot: the device's counters, which are zero between launches. */
#define AR_SLOT_COUNTERS (-1)

/* A buffer. Several values may live in it, one after another. */
typedef struct {
    size_t bytes;
    int leaf;        /* the node that brings it, or -1 if it is to be allocated */
    int result;      /* the node whose value it holds at the end, if that is still wanted; or -1 */
    int first_write; /* the first step that writes to it, or -1 */
} ar_slot;

typedef struct {
    ar_step *steps;
    ar_slot *slots;
    int step_count, step_capacity, slot_count, slot_capacity;
} ar_plan;

/* Fills in a zeroed plan. Free it whether or not this succeeds. */
ar_status ar_make_plan(const ar_graph *graph, const ar_target *target, ar_plan *plan,
                       ar_error *error);
void ar_free_plan(ar_plan *plan);

/* These give text to release with free(), or null if memory ran out. */
char *ar_kernel_source(const ar_kernel *kernel, const ar_target *target);
char *ar_plan_text(const ar_plan *plan);
char *ar_plan_graphviz(const ar_plan *plan);
char *ar_plan_source(const ar_plan *plan, const ar_target *target);

#endif
