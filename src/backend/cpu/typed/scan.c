/* A task of a scan, for the operation and the type that jit/templates/scan/arithmetic.h is given.
 *
 * The functions are inlined with constants for the stage, the levels and these two flags, so that
 * each case has a loop without tests, and prefixes stay in registers:
 *
 *   interleaved   the `width` columns are really that many successive chunks of a single column
 *   plain         the scan is inclusive, and has no heads */
#include "backend/cpu/typed/typed.h"
#include "base/util.h"
#include "jit/templates/common/integers.h"
#include "jit/templates/common/portable.h"

#include "jit/templates/scan/arithmetic.h"

#define STRIP AR_SCAN_STRIP
/* Chunks of a single column that are scanned side by side, since one float sum alone would wait
 * for each of its additions. */
#define INTERLEAVED 4
/* Levels of the tree that have loops of their own: enough for an axis of 2^24, and of 2^30. */
#define SHALLOW_LEVELS 3
#define DEEP_LEVELS 4
/* Whether totals are as cheap as results, which a product with its exponent is not. */
#define PLAIN_TOTALS (sizeof(A) == sizeof(T))

#if INTEGER_BITS
#define VALUE(at) ((T)ar_load_integer(values, at, job.format))
#else
#define VALUE(at) (((const T *)values)[at])
#endif

/* A slab is a place on the outer axis. */
typedef struct {
    int64_t slab, chunk, strip;
} piece;

static piece piece_of(const ar_scan_pieces *all, int64_t number)
{
    int64_t chunk = number / all->strips;
    return (piece){chunk / all->pass.chunks, chunk % all->pass.chunks, number % all->strips};
}

INLINE void advance(const ar_scan_pieces *all, piece *at)
{
    if (++at->strip < all->strips)
        return;
    at->strip = 0;
    if (++at->chunk == all->pass.chunks)
        *at = (piece){.slab = at->slab + 1};
}

/* The place of a piece's first column among a level's nodes, of which a column has `count`. */
INLINE int64_t node_at(const ar_scan_pieces *all, piece place, int64_t count, int64_t node)
{
    return (place.slab * count + node) * all->pass.job.inner + place.strip * STRIP;
}

/* The processor does not see one stream in chunks that are read side by side. */
INLINE void fetch_ahead(const ar_scan_pieces *all, ar_chunk_stage stage, int64_t byte)
{
    __builtin_prefetch((const char *)all->buffers[0] + byte);
    if (stage == AR_CHUNK_RESULTS)
        __builtin_prefetch((const char *)all->buffers[4] + byte);
}

/* Finds what comes before a piece at each level. Where the order does not matter, that is joined
 * into one prefix. */
INLINE void find_prefixes(const ar_scan_pieces *all, piece place, int64_t width, bool interleaved,
                          A prefix[][STRIP], int levels)
{
    const ar_scan_job *job = &all->pass.job;
    const A *carries = all->buffers[2];
    const uint8_t *marks = all->buffers[3];
    bool closed[STRIP];
    for (int64_t i = 0; i < width; i++) {
        prefix[0][i] = IDENTITY;
        closed[i] = false;
    }
    for (int64_t level = 0, count = all->pass.chunks, base = 0; level < levels; level++) {
        for (int64_t i = 0; i < width; i++) {
            int64_t node = (place.chunk + interleaved * i) >> AR_CHUNK_RADIX_BITS * level;
            int64_t at = base + node_at(all, place, count, node - 1) + !interleaved * i;
            bool any = node & (AR_CHUNK_RADIX - 1) && !closed[i];
            A total = any ? PREFIX(carries[at]) : IDENTITY;
            prefix[ROUNDS ? level : 0][i] = ROUNDS ? total : combine(total, prefix[0][i]);
            closed[i] |= any && job->keyed && marks[at];
        }
        base += job->outer * count * job->inner;
        count = (count + AR_CHUNK_RADIX - 1) >> AR_CHUNK_RADIX_BITS;
    }
}

/* The loops over a piece's elements, for any stage. Results take in `depth` prefixes. */
INLINE void scan_rows(const ar_scan_pieces *all, const ar_scan_job job, piece place, int64_t width,
                      bool interleaved, ar_chunk_stage stage, bool plain, A prefix[][STRIP],
                      int depth)
{
    const void *values = all->buffers[0];
    A *carries = (A *)all->buffers[2] + all->pass.from, run[STRIP];
    uint8_t *marks = (uint8_t *)all->buffers[3] + all->pass.from, marked[STRIP];
    const uint8_t *heads = stage == AR_CHUNK_CARRIES ? marks : all->buffers[1];
    T *results = all->buffers[4];
    int64_t first = place.chunk * all->pass.chunk, apart = interleaved ? all->pass.chunk : 1;
    int64_t end = ar_min64(first + all->pass.chunk, job.length);
    for (int64_t i = 0; i < width; i++) {
        run[i] = IDENTITY;
        marked[i] = false;
    }
    for (int64_t row = first; row < end; row++)
        for (int64_t i = 0; i < width; i++) {
            int64_t at =
                (place.slab * job.length + row) * job.inner + place.strip * STRIP + i * apart;
            if (interleaved && i == 0)
                fetch_ahead(all, stage,
                            (at + (INTERLEAVED - 1) * (row - first) + INTERLEAVED * apart) *
                                (int64_t)sizeof(T));
            bool head = !plain && (row == 0 || (job.keyed && heads[at]));
            if (head) {
                for (int level = 0; level < depth; level++)
                    prefix[level][i] = IDENTITY;
                run[i] = IDENTITY;
                marked[i] = true;
            }
            A before = run[i],
              term = stage == AR_CHUNK_CARRIES ? carries[at] : LIFT(TURN(VALUE(at)));
            run[i] = combine(before, term);
            if (stage == AR_CHUNK_CARRIES)
                carries[at] = run[i];
            if (stage == AR_CHUNK_CARRIES && job.keyed)
                marks[at] = marked[i];
            if (stage != AR_CHUNK_RESULTS)
                continue;
            A x = !plain && job.exclusive ? before : run[i];
            for (int level = 0; level < depth; level++)
                x = take_in(prefix[level][i], x);
            results[at] = head && job.exclusive ? INITIAL : GIVE(x);
        }
    int64_t own =
        all->pass.to - all->pass.from + node_at(all, place, all->pass.chunks, place.chunk);
    for (int64_t i = 0; stage != AR_CHUNK_RESULTS && i < width; i++) {
        carries[own + i] = run[i];
        if (job.keyed)
            marks[own + i] = marked[i];
    }
}

INLINE void give_results(const ar_scan_pieces *all, const ar_scan_job job, piece place,
                         int64_t width, bool interleaved, bool plain, int levels)
{
    A prefix[ROUNDS ? AR_CHUNK_LEVELS : 1][STRIP];
    find_prefixes(all, place, width, interleaved, prefix, ROUNDS ? levels : all->levels);
    scan_rows(all, job, place, width, interleaved, AR_CHUNK_RESULTS, plain, prefix, levels);
}

INLINE void scan_piece(const ar_scan_pieces *all, const ar_scan_job job, piece place, int64_t width,
                       bool interleaved, ar_chunk_stage stage, bool plain)
{
    if (stage != AR_CHUNK_RESULTS)
        scan_rows(all, job, place, width, interleaved, stage, plain, NULL, 0);
    else if (!ROUNDS || all->levels <= 1)
        give_results(all, job, place, width, interleaved, plain, 1);
    else if (all->levels <= SHALLOW_LEVELS && plain && PLAIN_TOTALS)
        give_results(all, job, place, width, interleaved, plain, SHALLOW_LEVELS);
    else if (all->levels <= DEEP_LEVELS)
        give_results(all, job, place, width, interleaved, plain, DEEP_LEVELS);
    else
        give_results(all, job, place, width, interleaved, plain, all->levels);
}

INLINE void scan_pieces(const ar_scan_pieces *given, int64_t task, ar_chunk_stage stage, bool plain)
{
    /* The compiler can tell that no store changes these copies. */
    const ar_scan_pieces all = *given;
    const ar_scan_job job = all.pass.job;
    int64_t first = task * all.pieces_per_task;
    int64_t count = ar_min64(all.pieces_per_task, all.pieces - first);
    piece place = piece_of(&all, first);
    for (; job.inner == 1 && count; count--, advance(&all, &place))
        if (plain && ROUNDS && PLAIN_TOTALS && count >= INTERLEAVED &&
            (place.chunk + INTERLEAVED) * all.pass.chunk <= job.length) {
            scan_piece(&all, job, place, INTERLEAVED, true, stage, plain);
            place.chunk += INTERLEAVED - 1;
            count -= INTERLEAVED - 1;
        } else {
            scan_piece(&all, job, place, 1, false, stage, plain);
        }
    for (; count; count--, advance(&all, &place))
        scan_piece(&all, job, place, ar_min64(STRIP, job.inner - place.strip * STRIP), false, stage,
                   plain);
}

void TASK(void *data, int64_t task, int thread)
{
    const ar_chunk_pass *pass = &((const ar_scan_pieces *)data)->pass;
    (void)thread;
    if (pass->stage == AR_CHUNK_CARRIES)
        scan_pieces(data, task, AR_CHUNK_CARRIES, false);
    else if (pass->stage == AR_CHUNK_TOTALS && pass->job.keyed)
        scan_pieces(data, task, AR_CHUNK_TOTALS, false);
    else if (pass->stage == AR_CHUNK_TOTALS)
        scan_pieces(data, task, AR_CHUNK_TOTALS, true);
    else if (pass->job.keyed || pass->job.exclusive)
        scan_pieces(data, task, AR_CHUNK_RESULTS, false);
    else
        scan_pieces(data, task, AR_CHUNK_RESULTS, true);
}
