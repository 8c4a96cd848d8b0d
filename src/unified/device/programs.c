/* The caches of kernels and routines, and building what they lack. */
#include "unified/device/programs.h"

#include "base/util.h"
#include "jit/emit/plan/source.h"
#include "unified/device/log.h"
#include "unified/device/trace.h"

#include <stdlib.h>
#include <string.h>

/* That a device's cache holds, besides those that cached plans use. */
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

const ar_routine *ar_find_routine(const ar_device *device, const char *name)
{
    for (const ar_routine *next = device->backend->routines; next && next->name; next++)
        if (strcmp(next->name, name) == 0)
            return next;
    return NULL;
}

static ar_status prepare_routine(ar_device *device, const ar_step *step, ar_program **program,
                                 ar_error *error)
{
    const ar_routine *routine = ar_find_routine(device, step->routine->name);
    if (!routine)
        return AR_FAIL(error, AR_ERR_UNSUPPORTED, "backend %s has no %s routine",
                       device->plugin->name, step->routine->name);
    AR_TRY(routine->prepare(device->context, step->routine->problem, program, error));
    /* That may have loaded a library that stops its threads at a fork, as OpenBLAS does. */
    uint64_t bit = ar_bit((int)ar_min64(routine - device->backend->routines, 63));
    if (device->backend->after_fork && !(device->routines_met & bit))
        ar_watch_for_forks();
    device->routines_met |= bit;
    return AR_OK;
}

/* This goes before the compiler's log, whose end may be cut off. */
static void say_where(const ar_device *device, const ar_step *step, const char *source,
                      ar_error *error)
{
    static const char *const extensions[] = {
        [AR_DIALECT_C] = "c", [AR_DIALECT_CUDA] = "cu", [AR_DIALECT_OPENCL] = "cl"};
    char path[PATH_MAX];
    bool saved = ar_save_source(source, extensions[device->target.dialect], path);
    ar_error place;
    ar_error_format(&place, error->status,
                    "kernel %s did not compile for %s:%d (its source %s%.900s)", step->name.text,
                    device->plugin->name, device->id,
                    saved ? "is in " : "could not be saved; check AR_CACHE_DIR", saved ? path : "");
    ar_error_prefix(error, place.message);
}

static ar_status compile(ar_device *device, const ar_step *step, const char *source,
                         ar_program **program, ar_error *error)
{
    ar_counters before = device->compiled;
    double start = ar_now();
    ar_status status =
        device->backend->compile(device->context, source, step->kernel, program, error);
    if (status == AR_ERR_COMPILE || status == AR_ERR_LIMIT)
        say_where(device, step, source, error);
    device->stats.kernels += status == AR_OK;
    ar_note("%s:%d: kernel %s %s in %d ms", device->plugin->name, device->id, step->name.text,
            status != AR_OK                                       ? "failed"
            : device->compiled.compilations > before.compilations ? "compiled"
            : device->compiled.disk_hits > before.disk_hits       ? "loaded from the disk cache"
                                                                  : "readied for the interpreter",
            (int)((ar_now() - start) * 1000));
    return status;
}

static ar_status build(ar_device *device, const ar_step *step, ar_program **program,
                       ar_error *error)
{
    if (step->routine)
        return prepare_routine(device, step, program, error);
    if (step->source)
        return compile(device, step, step->source, program, error);
    char *source = ar_kernel_source(step->kernel, &device->target);
    ar_status status =
        source ? compile(device, step, source, program, error) : AR_FAIL_MEMORY(error);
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
    bool started = device->target.compiles_in_process && pthread_attr_init(&roomy) == 0;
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
    /* A source never equals a kernel, which is full of nulls. */
    ar_lru *table = step->routine ? &device->routines : &device->kernels;
    const void *key = step->routine  ? (const void *)step->routine
                      : step->source ? (const void *)step->source
                                     : step->kernel;
    size_t bytes = step->routine  ? sizeof *step->routine + step->routine->bytes
                   : step->source ? strlen(step->source)
                                  : ar_kernel_bytes(step->kernel);
    ar_cached_program *cached = (ar_cached_program *)ar_lru_find(table, key, bytes);
    if (cached) {
        device->stats.cache_hits += !step->routine;
        cached->refs++;
        *found = cached;
        return AR_OK;
    }
    cached = malloc(sizeof *cached + bytes);
    if (!cached)
        return AR_FAIL_MEMORY(error);
    double start = ar_begin_span();
    ar_status status = build_with_room(device, step, &cached->program, error);
    ar_end_span(device, start, "compile",
                ar_label_of("%s %s", step->routine ? "prepare" : "compile", step->name.text).text);
    if (status != AR_OK) {
        free(cached);
        return status;
    }
    if (table->count == (step->routine ? MAX_ROUTINES : MAX_KERNELS)) {
        ar_cached_program *oldest = (ar_cached_program *)table->oldest;
        ar_lru_remove(table, &oldest->entry);
        ar_release_program(oldest);
    }
    cached->refs = 2;
    ar_lru_insert(table, &cached->entry, memcpy(cached->key, key, bytes), bytes);
    *found = cached;
    return AR_OK;
}
