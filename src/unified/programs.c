#include "unified/programs.h"

#include <stdlib.h>
#include <string.h>

#define MAX_KERNELS 1024
/* An FFT's tables take device memory. */
#define MAX_ROUTINES 32
#define COMPILER_STACK_BYTES ((size_t)32 << 20)

void ar_release_program(ar_cached_program *cached)
{
    if (--cached->refs)
        return;
    cached->program->destroy(cached->program);
    free(cached);
}

static ar_status build(ar_device *device, const ar_step *step, ar_program **program,
                       ar_error *error)
{
    const ar_backend *backend = device->backend;
    if (step->op == AR_OP_GEMM && backend->gemm)
        return backend->gemm(device->context, &step->routine.gemm, program, error);
    if (step->op == AR_OP_FFT && backend->fft)
        return backend->fft(device->context, &step->routine.fft, program, error);
    if (!step->kernel)
        return AR_FAIL(error, AR_ERR_UNSUPPORTED, "backend %s has no %s routine",
                       device->plugin->name, ar_ops[step->op].name);
    char *source = ar_kernel_source(step->kernel, &device->target);
    if (!source)
        return AR_FAIL_MEMORY(error);
    ar_status status = backend->compile(device->context, source, step->kernel, program, error);
    device->stats.kernels += status == AR_OK;
    free(source);
    return status;
}

typedef struct {
    ar_device *device;
    const ar_step *step;
    ar_program **program;
    ar_error *error;
    ar_status status;
} build_job;

static void *run_build(void *data)
{
    build_job *job = data;
    job->status = build(job->device, job->step, job->program, job->error);
    return NULL;
}

/* A GPU's compiler runs in this process and recurses deeply, and the caller's stack may be small.
 */
static ar_status build_with_room(ar_device *device, const ar_step *step, ar_program **program,
                                 ar_error *error)
{
    build_job job = {device, step, program, error, AR_OK};
    pthread_attr_t roomy;
    pthread_t thread;
    bool started = device->target.dialect != AR_DIALECT_C && pthread_attr_init(&roomy) == 0;
    if (started) {
        pthread_attr_setstacksize(&roomy, COMPILER_STACK_BYTES);
        started = pthread_create(&thread, &roomy, run_build, &job) == 0;
        pthread_attr_destroy(&roomy);
    }
    if (started)
        pthread_join(thread, NULL);
    else
        run_build(&job);
    return job.status;
}

ar_status ar_acquire_program(ar_device *device, const ar_step *step, ar_cached_program **found,
                             ar_error *error)
{
    /* The two kinds of routine differ in size, so their keys never meet. */
    _Static_assert(sizeof(ar_gemm) != sizeof(ar_fft_problem), "routine keys must differ");
    ar_lru *table = step->kernel ? &device->kernels : &device->routines;
    const void *key = step->kernel ? (const void *)step->kernel : &step->routine;
    size_t bytes = step->kernel             ? ar_kernel_bytes(step->kernel)
                   : step->op == AR_OP_GEMM ? sizeof(ar_gemm)
                                            : sizeof(ar_fft_problem);
    ar_cached_program *cached = (ar_cached_program *)ar_lru_find(table, key, bytes);
    if (cached) {
        device->stats.cache_hits += step->kernel != NULL;
        cached->refs++;
        *found = cached;
        return AR_OK;
    }
    cached = malloc(sizeof *cached + bytes);
    if (!cached)
        return AR_FAIL_MEMORY(error);
    ar_status status = build_with_room(device, step, &cached->program, error);
    if (status != AR_OK) {
        free(cached);
        return status;
    }
    if (table->count == (step->kernel ? MAX_KERNELS : MAX_ROUTINES)) {
        ar_cached_program *oldest = (ar_cached_program *)table->oldest;
        ar_lru_remove(table, &oldest->entry);
        ar_release_program(oldest);
    }
    cached->refs = 2;
    ar_lru_insert(table, &cached->entry, memcpy(cached->key, key, bytes), bytes);
    *found = cached;
    return AR_OK;
}
