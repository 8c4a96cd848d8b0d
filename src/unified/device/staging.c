/* Copies between pageable memory and a GPU in pieces, on several threads. */
#include "unified/device/staging.h"

#include "base/processors.h"
#include "base/thread.h"
#include "base/util.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Large enough that the driver's calls for a piece cost little beside its memcpy. */
#define PIECE_BYTES ((size_t)4 << 20)

typedef struct {
    ar_context *context;
    const ar_embedding *hooks;
    bool up;
    char *host;
    ar_memory memory;
    size_t bytes;

    /* It guards the rest, and every call on the context but the waits. */
    pthread_mutex_t lock;
    size_t taken;     /* bytes that threads have started on */
    ar_status status; /* of the first failure, or of a fault that came after it */
    ar_error *error;
} staged_copy;

typedef struct {
    staged_copy *copy;
    char *buffer;
    pthread_t thread;
} copier;

typedef struct {
    size_t offset, bytes;
} piece;

/* False once the copy is all handed out, or has failed. */
static bool take_piece(staged_copy *copy, piece *next)
{
    pthread_mutex_lock(&copy->lock);
    size_t left = copy->status == AR_OK ? copy->bytes - copy->taken : 0;
    *next = (piece){copy->taken, left < PIECE_BYTES ? left : PIECE_BYTES};
    copy->taken += next->bytes;
    pthread_mutex_unlock(&copy->lock);
    return next->bytes > 0;
}

/* Needs the lock. */
static void note_failure(staged_copy *copy, const ar_error *error)
{
    if (copy->status == AR_OK || (error->status == AR_ERR_FAULT && copy->status != AR_ERR_FAULT)) {
        *copy->error = *error;
        copy->status = error->status;
    }
}

static ar_status enqueue(const copier *self, piece part, ar_marker **done, ar_error *error)
{
    const staged_copy *copy = self->copy;
    AR_TRY(copy->up ? copy->hooks->start_upload(copy->context, copy->memory, part.offset,
                                                self->buffer, part.bytes, error)
                    : copy->hooks->start_download(copy->context, self->buffer, copy->memory,
                                                  part.offset, part.bytes, error));
    return copy->hooks->mark(copy->context, false, done, error);
}

/* Starts to move a piece between the buffer and the device. If it is true, call finish_move. */
static bool start_move(const copier *self, piece part, ar_marker **done)
{
    staged_copy *copy = self->copy;
    ar_error error;
    pthread_mutex_lock(&copy->lock);
    if (copy->status == AR_OK && enqueue(self, part, done, &error) != AR_OK)
        note_failure(copy, &error);
    bool started = copy->status == AR_OK;
    pthread_mutex_unlock(&copy->lock);
    return started;
}

static bool finish_move(staged_copy *copy, ar_marker *done)
{
    ar_error error;
    ar_status status = copy->hooks->query(copy->context, done, true, &(bool){false}, &error);
    pthread_mutex_lock(&copy->lock);
    if (status != AR_OK)
        note_failure(copy, &error);
    if (copy->status != AR_ERR_FAULT)
        copy->hooks->unmark(copy->context, done);
    pthread_mutex_unlock(&copy->lock);
    return status == AR_OK;
}

/* The pages of a new array are not mapped yet. One call maps them sooner than a fault for each
 * would, and does so while the device is busy. It is a hint, which Linux before 5.14 refuses. On
 * pages that are mapped it costs as much as the memcpy, so one in the middle is looked at first. */
static void map_pages(char *first, size_t bytes)
{
    const int populate_write = 23; /* MADV_POPULATE_WRITE, which older headers lack */
    size_t page = (size_t)sysconf(_SC_PAGESIZE), before = (uintptr_t)first % page;
    char *start = first - before;
    unsigned char resident = 0;
    if (mincore(start + bytes / 2 / page * page, 1, &resident) == 0 && !(resident & 1))
        madvise(start, before + bytes, populate_write);
}

static void upload_piece(const copier *self, piece part)
{
    ar_marker *done = NULL;
    memcpy(self->buffer, self->copy->host + part.offset, part.bytes);
    if (start_move(self, part, &done))
        finish_move(self->copy, done);
}

static void download_piece(const copier *self, piece part)
{
    char *to = self->copy->host + part.offset;
    ar_marker *done = NULL;
    if (!start_move(self, part, &done))
        return;
    map_pages(to, part.bytes);
    if (finish_move(self->copy, done))
        memcpy(to, self->buffer, part.bytes);
}

static void *copy_pieces(void *argument)
{
    const copier *self = argument;
    for (piece part; take_piece(self->copy, &part);)
        (self->copy->up ? upload_piece : download_piece)(self, part);
    return NULL;
}

/* The calling thread is one of the copiers, and does the share of any that cannot be started. */
static ar_status copy_on_threads(ar_device *device, staged_copy *copy, int threads)
{
    copier copiers[AR_STAGING_BUFFERS];
    for (int i = 0; i < AR_STAGING_BUFFERS; i++)
        copiers[i] = (copier){.copy = copy, .buffer = device->staging[i].host};
    pthread_mutex_init(&copy->lock, NULL);
    int started = 1;
    while (started < threads &&
           ar_start_thread(&copiers[started].thread, NULL, copy_pieces, &copiers[started]))
        started++;
    copy_pieces(&copiers[0]);
    for (int i = 1; i < started; i++)
        pthread_join(copiers[i].thread, NULL);
    pthread_mutex_destroy(&copy->lock);
    return copy->status;
}

/* How many threads the copy can keep busy. With fewer than two, the driver does as well. */
static int useful_threads(const ar_device *device, const staged_copy *copy)
{
    size_t whole_pieces = copy->bytes / PIECE_BYTES;
    if (whole_pieces < 2 || device->target.host_memory || !copy->hooks || !copy->hooks->mark ||
        copy->hooks->is_pinned(copy->context, copy->host))
        return 0;
    return ar_usable_threads((int)ar_min64((int64_t)whole_pieces, AR_STAGING_BUFFERS));
}

/* Too little memory to pin is no failure: the copy makes do with the buffers that there are. */
static ar_status pin_buffers(ar_device *device, int wanted, ar_error *error)
{
    for (; device->staging_count < wanted; device->staging_count++) {
        ar_status status = device->backend->embedding->allocate_pinned(
            device->context, PIECE_BYTES, &device->staging[device->staging_count], error);
        if (status != AR_OK)
            return status == AR_ERR_FAULT ? status : AR_OK;
    }
    return AR_OK;
}

static ar_status run_copy(ar_device *device, staged_copy *copy, ar_error *error)
{
    const ar_backend *backend = device->backend;
    copy->context = device->context;
    copy->hooks = backend->embedding;
    copy->error = error;
    int threads = useful_threads(device, copy);
    if (threads > 1) {
        /* One thread waits for earlier work, where all of them would spin. That also ends any
         * use of the buffers that a failed copy has left queued. */
        AR_TRY(backend->sync(device->context, error));
        AR_TRY(pin_buffers(device, threads, error));
        if (device->staging_count > 1)
            return copy_on_threads(device, copy, (int)ar_min64(threads, device->staging_count));
    }
    return copy->up
               ? backend->upload(device->context, copy->memory, copy->host, copy->bytes, error)
               : backend->download(device->context, copy->host, copy->memory, copy->bytes, error);
}

ar_status ar_copy_to_device(ar_device *device, ar_memory to, const void *from, size_t bytes,
                            ar_error *error)
{
    staged_copy copy = {.up = true, .host = (char *)from, .memory = to, .bytes = bytes};
    return run_copy(device, &copy, error);
}

ar_status ar_copy_to_host(ar_device *device, void *to, ar_memory from, size_t bytes,
                          ar_error *error)
{
    staged_copy copy = {.host = to, .memory = from, .bytes = bytes};
    return run_copy(device, &copy, error);
}

void ar_trim_staging(ar_device *device)
{
    while (device->staging_count > 0)
        device->backend->embedding->release_pinned(device->context,
                                                   device->staging[--device->staging_count]);
}
