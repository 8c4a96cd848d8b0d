/* The fake driver's events and copies, and what it knows of addresses. */
#ifndef TEST_FAKE_CUDA_EVENTS_H
#define TEST_FAKE_CUDA_EVENTS_H

#include <cuda.h>
#include <stdbool.h>

typedef struct {
    int alive;
    CUstream waiter, awaited; /* of the last cuStreamWaitEvent */
    /* The first of those calls, each with the number of launches before it. */
    struct {
        CUstream waiter, awaited;
        int launches;
    } waits[8];
    int wait_count;
    int copies; /* to and from the host */
    int pinned; /* allocations that have not been freed */

    /* A test sets these. */
    bool defers_copies;  /* a copy is made only when its thread waits, or starts another */
    int failing_copy;    /* the copy that brings `copies` to this */
    CUresult copy_error; /* is refused with this */
    int most_pinned;     /* if not 0, no more than this many allocations can be pinned */
    _Atomic bool busy;   /* no event is reached until one is waited for */
    CUdeviceptr start;   /* of the one allocation that it can describe, */
    size_t size;
    int owner; /* and its GPU */
} fake_events_state;

extern fake_events_state fake_events;

#endif
