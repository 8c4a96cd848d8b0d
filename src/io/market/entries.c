/* The entries of a Matrix Market file: one a line, and exactly as many as it declares. Threads read
 * a part of the text each, and the parts are joined in order, so the first fault is the one named.
 */
#include "base/processors.h"
#include "base/thread.h"
#include "base/util.h"
#include "io/market/market.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_CAPACITY 1024
/* With more, the time is all in reading the file and in sorting. */
#define MOST_THREADS 8

typedef struct {
    const ar_market_header *header;
    ar_lines lines;
    ar_market_entries entries;
    ar_status status;
    ar_error error;
    pthread_t thread;
    bool has_thread;
} job;

void ar_market_free_entries(ar_market_entries *entries)
{
    free(entries->places);
    free(entries->values);
    free(entries->jumps);
    *entries = (ar_market_entries){0};
}

int64_t ar_market_line_of(const ar_market_entries *entries, int64_t entry)
{
    const ar_market_jump *jump = &entries->jumps[entries->jump_count - 1];
    while (jump->entry > entry)
        jump--;
    return jump->line + (entry - jump->entry);
}

static inline bool note_line(ar_market_entries *entries, int64_t entry, int64_t line)
{
    if (entries->jump_count && ar_market_line_of(entries, entry) == line)
        return true;
    if (!AR_RESERVE(entries->jumps, entries->jump_capacity, (int64_t)entries->jump_count + 1))
        return false;
    entries->jumps[entries->jump_count++] = (ar_market_jump){entry, line};
    return true;
}

static bool resize(ar_market_entries *entries, int64_t capacity, const ar_market_header *header,
                   bool with_places)
{
    if (!ar_host_resize(&entries->values, capacity,
                        (size_t)ar_dtypes[ar_market_dtype(header)].size) ||
        (with_places && !ar_host_resize(&entries->places, capacity, sizeof *entries->places)))
        return false;
    entries->capacity = capacity;
    return true;
}

static ar_status read_part(const ar_market_header *header, ar_lines *part, ar_market_entries *list)
{
    int64_t parts = ar_dtype_parts(ar_market_dtype(header));
    for (list->count = list->jump_count = 0;; list->count++) {
        if (list->count == list->capacity &&
            !resize(list, ar_max64(FIRST_CAPACITY, 2 * list->capacity), header, true))
            return AR_FAIL_MEMORY(part->error);
        bool found;
        AR_TRY(ar_market_read_entry(part, header, &list->places[list->count],
                                    &list->values[list->count * parts], &found));
        if (!found)
            return AR_OK;
        if (!note_line(list, list->count, part->number))
            return AR_FAIL_MEMORY(part->error);
    }
}

static void *run(void *argument)
{
    job *work = argument;
    work->lines.error = &work->error;
    work->status = read_part(work->header, &work->lines, &work->entries);
    return NULL;
}

/* A job that gets no thread runs in the caller's. */
static void start(job *work)
{
    work->has_thread = ar_start_thread(&work->thread, NULL, run, work);
}

static void finish(job *work)
{
    if (work->has_thread)
        pthread_join(work->thread, NULL);
    else
        run(work);
    work->has_thread = false;
}

static ar_status check(const ar_lines *lines, const job *work, int64_t room)
{
    const ar_market_entries *part = &work->entries;
    if (work->status == AR_ERR_MEMORY)
        return AR_FAIL_MEMORY(lines->error);
    int64_t line = part->count > room ? ar_market_line_of(part, room) : work->lines.number;
    if (part->count + (work->status != AR_OK) > room)
        return AR_FAIL_AT(lines, lines->number + line,
                          "this line comes after all %" PRId64 " entries that the file declares",
                          work->header->count);
    if (work->status != AR_OK)
        return AR_FAIL_AT(lines, lines->number + line, "%s", work->error.message);
    return AR_OK;
}

/* A file's size vouches for its count. For a pipe, memory follows the entries found. */
static ar_status append(ar_lines *lines, const job *work, ar_market_entries *all)
{
    const ar_market_header *header = work->header;
    const ar_market_entries *part = &work->entries;
    AR_TRY(check(lines, work, header->count - all->count));
    int64_t needed = all->count + part->count;
    int64_t ample = lines->source->bytes < 0 ? ar_min64(2 * needed, header->count) : header->count;
    bool coordinate = header->format == AR_MARKET_COORDINATE;
    bool fits = needed <= all->capacity || resize(all, ample, header, coordinate);
    for (int i = 0; fits && i < part->jump_count; i++)
        fits =
            note_line(all, all->count + part->jumps[i].entry, lines->number + part->jumps[i].line);
    if (!fits)
        return AR_FAIL_MEMORY(lines->error);
    size_t bytes = (size_t)ar_dtypes[ar_market_dtype(header)].size, count = (size_t)part->count;
    if (count)
        memcpy((char *)all->values + (size_t)all->count * bytes, part->values, count * bytes);
    if (count && coordinate)
        memcpy(all->places + all->count, part->places, count * sizeof *all->places);
    all->count = needed;
    lines->number += work->lines.number;
    return AR_OK;
}

static ar_status read_all(ar_lines *lines, const ar_market_header *header, job *jobs, int threads,
                          ar_market_entries *entries)
{
    ar_status status = AR_OK;
    for (int count = 1; count && status == AR_OK;) {
        ar_lines parts[MOST_THREADS];
        AR_TRY(ar_lines_deal(lines, threads, parts, &count));
        for (int i = 0; i < count; i++) {
            jobs[i].header = header;
            jobs[i].lines = parts[i];
            if (i)
                start(&jobs[i]);
        }
        for (int i = 0; i < count; i++) {
            finish(&jobs[i]);
            if (status == AR_OK)
                status = append(lines, &jobs[i], entries);
        }
    }
    return status;
}

ar_status ar_market_read_entries(ar_lines *lines, const ar_market_header *header,
                                 ar_market_entries *entries)
{
    int threads = ar_usable_threads(MOST_THREADS);
    job *jobs = calloc((size_t)threads, sizeof *jobs);
    if (!jobs)
        return AR_FAIL_MEMORY(lines->error);
    ar_status status = read_all(lines, header, jobs, threads, entries);
    for (int i = 0; i < threads; i++)
        ar_market_free_entries(&jobs[i].entries);
    free(jobs);
    if (status == AR_OK && entries->count < header->count)
        return AR_FAIL_LINE(lines, "the file ends after %" PRId64 " of its %" PRId64 " entries",
                            entries->count, header->count);
    return status;
}
