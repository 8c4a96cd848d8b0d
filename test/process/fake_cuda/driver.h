/* A stand-in for libcuda.so.1. It plays two GPUs of compute capability FAKE_CUDA_CAPABILITY (90 for
 * 9.0), keeps their memory on the host, and checks and counts launches without running them.
 * FAKE_CUDA_FAULT, "stub" or "no_device", makes cuInit fail. It serves one thread at a time. */
#ifndef TEST_FAKE_CUDA_DRIVER_H
#define TEST_FAKE_CUDA_DRIVER_H

#include <cuda.h>

#define FAKE_DEVICES 2
#define FAKE_MEMORY_BYTES ((size_t)4 << 30)
#define FAKE_MULTIPROCESSORS 40

typedef struct {
    int launches; /* outside graphs */
    int captured; /* launches recorded into graphs */
    int graph_launches;
    int architecture;    /* of the last module loaded, CUBIN or PTX */
    CUresult next_error; /* a test sets this, and the next launch returns it */
} fake_cuda_state;

extern fake_cuda_state fake_cuda;

int fake_cuda_capability(void);

#endif
