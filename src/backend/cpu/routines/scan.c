/* A pass of a scan. A piece is one chunk of some neighbouring columns. */
#include "backend/cpu/common/threads.h"
#include "backend/cpu/routines/scans.h"
#include "base/program.h"
#include "base/util.h"

#include <tgmath.h>

#define STRIP 256
#define RADIX (1 << AR_CHUNK_RADIX_BITS)
/* Chunks of a single column that are scanned side by side, as if they were columns. */
#define ABREAST 4
/* There is a loop for this many prefixes, which is enough for an axis of 2^30. */
#define USUAL_DEPTH 4
#define TASK_ELEMENTS 32768
#define INLINE static inline __attribute__((always_inline))
#define RARE static __attribute__((noinline, cold))
#define AR_PORTABLE(...) __VA_ARGS__

typedef struct {
    ar_chunk_pass pass;
    const ar_memory *buffers;
    int64_t strips, pieces, pieces_per_task;
    int levels; /* of the tree above the chunks */
} work;

typedef struct {
    int64_t slab, chunk, strip;
} piece;

static piece piece_of(const work *all, int64_t number)
{
    int64_t chunk = number / all->strips;
    return (piece){chunk / all->pass.chunks, chunk % all->pass.chunks, number % all->strips};
}

INLINE void advance(const work *all, piece *at)
{
    if (++at->strip < all->strips)
        return;
    at->strip = 0;
    if (++at->chunk == all->pass.chunks)
        *at = (piece){.slab = at->slab + 1};
}

/* The place of a piece's first column among a level's nodes, of which a column has `count`. */
INLINE int64_t node_at(const work *all, piece place, int64_t count, int64_t node)
{
    return (place.slab * count + node) * all->pass.job.inner + place.strip * STRIP;
}

/* The processor does not see one stream in chunks that are read side by side. */
INLINE void fetch_ahead(const work *all, ar_chunk_stage stage, int64_t byte)
{
    __builtin_prefetch((const char *)all->buffers[0] + byte);
    if (stage == AR_CHUNK_RESULTS)
        __builtin_prefetch((const char *)all->buffers[4] + byte);
}

/* Elements of type T are combined as an A: TAKE reads one, and GIVE makes a result. `rounds` says
 * whether the order of combining matters. PREFIX and take_in are as on a GPU.
 *
 * `prefixes` finds what comes before a piece at each level, and `rows` are the loops over its
 * elements. Inlined with constants, they lose their tests, and prefixes stay in registers. */
// NOLINTBEGIN(bugprone-macro-parentheses): some arguments are types
#define DEFINE_SCAN(name, T, A, combine, identity, initial, TAKE, GIVE, PREFIX, take_in, rounds)   \
    INLINE void name##_prefixes(const work *all, piece place, int64_t width, bool abreast,         \
                                A prefix[][STRIP], int levels)                                     \
    {                                                                                              \
        const ar_scan_job *job = &all->pass.job;                                                   \
        const A *carries = all->buffers[2];                                                        \
        const uint8_t *marks = all->buffers[3];                                                    \
        bool closed[STRIP];                                                                        \
        for (int64_t i = 0; i < width; i++) {                                                      \
            prefix[0][i] = (identity);                                                             \
            closed[i] = false;                                                                     \
        }                                                                                          \
        for (int64_t level = 0, count = all->pass.chunks, base = 0; level < levels; level++) {     \
            for (int64_t i = 0; i < width; i++) {                                                  \
                int64_t node = (place.chunk + abreast * i) >> AR_CHUNK_RADIX_BITS * level;         \
                int64_t at = base + node_at(all, place, count, node - 1) + !abreast * i;           \
                bool any = node & (RADIX - 1) && !closed[i];                                       \
                A total = any ? PREFIX(carries[at]) : (identity);                                  \
                prefix[(rounds) ? level : 0][i] = (rounds) ? total : combine(total, prefix[0][i]); \
                closed[i] |= any && job->keyed && marks[at];                                       \
            }                                                                                      \
            base += job->outer * count * job->inner;                                               \
            count = (count + RADIX - 1) >> AR_CHUNK_RADIX_BITS;                                    \
        }                                                                                          \
    }                                                                                              \
    INLINE void name##_rows(const work *all, const ar_scan_job job, piece place, int64_t width,    \
                            bool abreast, ar_chunk_stage stage, bool plain, A prefix[][STRIP],     \
                            int depth)                                                             \
    {                                                                                              \
        const void *values = all->buffers[0];                                                      \
        A *carries = (A *)all->buffers[2] + all->pass.from, run[STRIP];                            \
        uint8_t *marks = (uint8_t *)all->buffers[3] + all->pass.from, marked[STRIP];               \
        const uint8_t *heads = stage == AR_CHUNK_CARRIES ? marks : all->buffers[1];                \
        T *results = all->buffers[4];                                                              \
        int64_t first = place.chunk * all->pass.chunk, apart = abreast ? all->pass.chunk : 1;      \
        int64_t end = ar_min64(first + all->pass.chunk, job.length);                               \
        for (int64_t i = 0; i < width; i++) {                                                      \
            run[i] = (identity);                                                                   \
            marked[i] = false;                                                                     \
        }                                                                                          \
        for (int64_t row = first; row < end; row++)                                                \
            for (int64_t i = 0; i < width; i++) {                                                  \
                int64_t at =                                                                       \
                    (place.slab * job.length + row) * job.inner + place.strip * STRIP + i * apart; \
                if (abreast && i == 0)                                                             \
                    fetch_ahead(all, stage,                                                        \
                                (at + (ABREAST - 1) * (row - first) + ABREAST * apart) *           \
                                    (int64_t)sizeof(T));                                           \
                bool head = !plain && (row == 0 || (job.keyed && heads[at]));                      \
                if (head) {                                                                        \
                    for (int level = 0; level < depth; level++)                                    \
                        prefix[level][i] = (identity);                                             \
                    run[i] = (identity);                                                           \
                    marked[i] = true;                                                              \
                }                                                                                  \
                A before = run[i],                                                                 \
                  term = stage == AR_CHUNK_CARRIES ? carries[at] : TAKE(T, A, at);                 \
                run[i] = combine(before, term);                                                    \
                if (stage == AR_CHUNK_CARRIES)                                                     \
                    carries[at] = run[i];                                                          \
                if (stage == AR_CHUNK_CARRIES && job.keyed)                                        \
                    marks[at] = marked[i];                                                         \
                if (stage != AR_CHUNK_RESULTS)                                                     \
                    continue;                                                                      \
                A x = !plain && job.exclusive ? before : run[i];                                   \
                for (int level = 0; level < depth; level++)                                        \
                    x = take_in(prefix[level][i], x);                                              \
                results[at] = head && job.exclusive ? (initial) : GIVE(x);                         \
            }                                                                                      \
        int64_t own =                                                                              \
            all->pass.to - all->pass.from + node_at(all, place, all->pass.chunks, place.chunk);    \
        for (int64_t i = 0; stage != AR_CHUNK_RESULTS && i < width; i++) {                         \
            carries[own + i] = run[i];                                                             \
            if (job.keyed)                                                                         \
                marks[own + i] = marked[i];                                                        \
        }                                                                                          \
    }                                                                                              \
    INLINE void name##_finish(const work *all, const ar_scan_job job, piece place, int64_t width,  \
                              bool abreast, bool plain, int levels)                                \
    {                                                                                              \
        A prefix[(rounds) ? AR_CHUNK_LEVELS : 1][STRIP];                                           \
        name##_prefixes(all, place, width, abreast, prefix, (rounds) ? levels : all->levels);      \
        name##_rows(all, job, place, width, abreast, AR_CHUNK_RESULTS, plain, prefix, levels);     \
    }                                                                                              \
    INLINE void name##_piece(const work *all, const ar_scan_job job, piece place, int64_t width,   \
                             bool abreast, ar_chunk_stage stage, bool plain)                       \
    {                                                                                              \
        if (stage != AR_CHUNK_RESULTS)                                                             \
            name##_rows(all, job, place, width, abreast, stage, plain, NULL, 0);                   \
        else if (!(rounds) || all->levels <= 1)                                                    \
            name##_finish(all, job, place, width, abreast, plain, 1);                              \
        else if (all->levels <= 3 && plain && sizeof(A) == sizeof(T))                              \
            name##_finish(all, job, place, width, abreast, plain, 3);                              \
        else if (all->levels <= USUAL_DEPTH)                                                       \
            name##_finish(all, job, place, width, abreast, plain, USUAL_DEPTH);                    \
        else                                                                                       \
            name##_finish(all, job, place, width, abreast, plain, all->levels);                    \
    }                                                                                              \
    INLINE void name##_pieces(const work *given, int64_t task, ar_chunk_stage stage, bool plain)   \
    {                                                                                              \
        const work all = *given;                                                                   \
        const ar_scan_job job = all.pass.job;                                                      \
        int64_t first = task * all.pieces_per_task;                                                \
        int64_t count = ar_min64(all.pieces_per_task, all.pieces - first);                         \
        piece place = piece_of(&all, first);                                                       \
        for (; job.inner == 1 && count; count--, advance(&all, &place))                            \
            if (plain && (rounds) && sizeof(A) == sizeof(T) && count >= ABREAST &&                 \
                (place.chunk + ABREAST) * all.pass.chunk <= job.length) {                          \
                name##_piece(&all, job, place, ABREAST, true, stage, plain);                       \
                place.chunk += ABREAST - 1;                                                        \
                count -= ABREAST - 1;                                                              \
            } else {                                                                               \
                name##_piece(&all, job, place, 1, false, stage, plain);                            \
            }                                                                                      \
        for (; count; count--, advance(&all, &place))                                              \
            name##_piece(&all, job, place, ar_min64(STRIP, job.inner - place.strip * STRIP),       \
                         false, stage, plain);                                                     \
    }                                                                                              \
    static void name(void *data, int64_t task, int thread)                                         \
    {                                                                                              \
        const ar_chunk_pass *pass = &((const work *)data)->pass;                                   \
        (void)thread;                                                                              \
        if (pass->stage == AR_CHUNK_CARRIES)                                                       \
            name##_pieces(data, task, AR_CHUNK_CARRIES, false);                                    \
        else if (pass->stage == AR_CHUNK_TOTALS && pass->job.keyed)                                \
            name##_pieces(data, task, AR_CHUNK_TOTALS, false);                                     \
        else if (pass->stage == AR_CHUNK_TOTALS)                                                   \
            name##_pieces(data, task, AR_CHUNK_TOTALS, true);                                      \
        else if (pass->job.keyed || pass->job.exclusive)                                           \
            name##_pieces(data, task, AR_CHUNK_RESULTS, false);                                    \
        else                                                                                       \
            name##_pieces(data, task, AR_CHUNK_RESULTS, true);                                     \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define PART float
#define BITS uint32_t
#define TOP 127
#define FRACTION_BITS 23
#define REAL(name) name##_f32
#define COMPLEX(name) name##_c64
#include "backend/cpu/routines/scan_numbers.def"
#define PART double
#define BITS uint64_t
#define TOP 1023
#define FRACTION_BITS 52
#define REAL(name) name##_f64
#define COMPLEX(name) name##_c128
#include "backend/cpu/routines/scan_numbers.def"

#define SAME(x) (x)
#define NEGATED(x) (job.flip ? -(x) : (x))
#define FLIPPED(x) ((x) ^ (__typeof__(x))job.flip)
#define STORED(T, A, at) (((const T *)values)[at])
#define STORED_NEGATED(T, A, at) NEGATED(STORED(T, A, at))
#define STORED_SCALED(T, A, at) ((A){STORED(T, A, at), 0})
#define EXTENDED(T, A, at) ((T)ar_load_integer(values, at, job.format))
#define EXTENDED_FLIPPED(T, A, at) FLIPPED(EXTENDED(T, A, at))
#define ADD(a, b) ((a) + (b))
#define MUL(a, b) ((a) * (b))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))

#define DEFINE_PLAIN(name, T, combine, identity, initial, TAKE, GIVE, rounds)                      \
    DEFINE_SCAN(name, T, T, combine, identity, initial, TAKE, GIVE, SAME, combine, rounds)

#define DEFINE_PRODUCT(type, T, one)                                                               \
    DEFINE_SCAN(product_##type, T, scaled_##type, scaled_product_##type, scaled_of_##type(one, 0), \
                one, STORED_SCALED, unscaled_##type, normalised_##type, unchecked_product_##type,  \
                true)

#define DEFINE_INTEGER(type, T)                                                                    \
    DEFINE_PLAIN(sum_##type, T, ADD, 0, (T)job.initial, EXTENDED, SAME, false)                     \
    DEFINE_PLAIN(product_##type, T, MUL, 1, (T)job.initial, EXTENDED, SAME, false)                 \
    DEFINE_PLAIN(least_##type, T, LESSER, (T)UINT64_MAX, (T)job.initial, EXTENDED_FLIPPED,         \
                 FLIPPED, false)

#define DEFINE_FLOAT(type, twin, T)                                                                \
    DEFINE_PLAIN(sum_##type, T, ADD, -0.0F, 0, STORED, SAME, true)                                 \
    DEFINE_PLAIN(least_##type, T, lesser_##type, INFINITY, NEGATED(INFINITY), STORED_NEGATED,      \
                 NEGATED, false)                                                                   \
    DEFINE_PLAIN(sum_##twin, pair_##twin, add_##twin, nothing_##twin, zero_##twin, STORED, SAME,   \
                 true)                                                                             \
    DEFINE_PRODUCT(type, T, 1)                                                                     \
    DEFINE_PRODUCT(twin, pair_##twin, one_##twin)

DEFINE_INTEGER(u32, uint32_t)
DEFINE_INTEGER(u64, uint64_t)
DEFINE_FLOAT(f32, c64, float)
DEFINE_FLOAT(f64, c128, double)

static const ar_loop_body tasks[AR_DTYPE_COUNT][3] = {
    [AR_U32] = {sum_u32, product_u32, least_u32},
    [AR_U64] = {sum_u64, product_u64, least_u64},
    [AR_F32] = {sum_f32, product_f32, least_f32},
    [AR_F64] = {sum_f64, product_f64, least_f64},
    [AR_C64] = {sum_c64, product_c64},
    [AR_C128] = {sum_c128, product_c128},
};

static ar_status run_pass(ar_program *program, const ar_launch *launch, ar_error *error)
{
    (void)error;
    const ar_scan_kind *kind = (const void *)((const ar_plain_program *)program)->problem;
    work all = {.pass = *(const ar_chunk_pass *)launch->arguments, .buffers = launch->buffers};
    const ar_scan_job *job = &all.pass.job;
    all.strips = ar_ceil_div(job->inner, STRIP);
    all.pieces = job->outer * all.pass.chunks * all.strips;
    all.pieces_per_task = ar_ceil_div(TASK_ELEMENTS, ar_min64(job->length, all.pass.chunk) *
                                                         ar_min64(job->inner, STRIP));
    while ((all.pass.chunks - 1) >> AR_CHUNK_RADIX_BITS * all.levels)
        all.levels++;
    int64_t count = ar_ceil_div(all.pieces, all.pieces_per_task);
    int column = kind->combine == AR_OP_ADD ? 0 : kind->combine == AR_OP_MUL ? 1 : 2;
    /* The results start on what the totals left in the cache. */
    ar_parallel_for(count, count, all.pass.stage == AR_CHUNK_RESULTS, tasks[kind->type][column],
                    &all);
    return AR_OK;
}

ar_status ar_cpu_scan(ar_context *context, const void *problem, ar_program **program,
                      ar_error *error)
{
    return ar_make_plain_program(context, run_pass, problem, sizeof(ar_scan_kind), program, error);
}
