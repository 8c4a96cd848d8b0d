/* The elements under the box are a set of places in the tile's sorted order, a bit for each. The
 * box winds through the tile, so that each move takes one face out of the set and puts one in. */
#include "base/sliding_rank.h"

#include "backend/cpu/common/threads.h"
#include "backend/cpu/routines/filters.h"
#include "base/program.h"
#include "base/util.h"

#include <string.h>

typedef struct {
    int64_t size, positions;
    int64_t stride, result_stride;
} tile_axis;

typedef struct {
    tile_axis axes[AR_TILE_AXES];     /* by size, so that most moves change the smallest face */
    int64_t elements, results, words; /* of one tile */
    int64_t rank;
    const ar_memory *buffers;
} rank_job;

typedef struct {
    const rank_job *job;
    uint64_t *members;
    const uint32_t *corner; /* of the box, among the places of the tile's elements */
    int32_t *result;
    int64_t directions[AR_TILE_AXES]; /* 1 or -1 */
    /* The word in which the last result was found, and the number of members in those before. */
    int64_t word, before;
} sliding_box;

static rank_job job_of(const ar_sliding_rank_problem *p)
{
    rank_job job = {.elements = 1, .results = 1, .rank = p->rank};
    for (int axis = AR_TILE_AXES - 1; axis >= 0; axis--) {
        tile_axis next = {p->size[axis], p->positions[axis], job.elements, job.results};
        job.elements *= next.size + next.positions - 1;
        job.results *= next.positions;
        int at = axis;
        for (; at + 1 < AR_TILE_AXES && job.axes[at + 1].size < next.size; at++)
            job.axes[at] = job.axes[at + 1];
        job.axes[at] = next;
    }
    job.words = ar_ceil_div(job.elements, 64);
    return job;
}

/* Of the work buffer. It has the members, and then each element's place. */
static int64_t words_a_tile(const rank_job *job)
{
    return job->words + ar_ceil_div(job->elements, 2);
}

/* Adds the face across an axis to the set, or with a `sign` of -1 takes it out. */
static void change_face(sliding_box *box, int axis, const uint32_t *first, int64_t sign)
{
    const tile_axis outer = box->job->axes[axis == 0 ? 1 : 0];
    const tile_axis inner = box->job->axes[axis == 2 ? 1 : 2];
    uint64_t *members = box->members;
    int64_t word = box->word, before = 0;
    for (int64_t i = 0; i < outer.size; i++)
        for (int64_t j = 0; j < inner.size; j++) {
            uint32_t place = first[i * outer.stride + j * inner.stride];
            members[place / 64] ^= ar_bit((int)(place % 64));
            before += place / 64 < word;
        }
    box->before += sign * before;
}

static void move(sliding_box *box, int axis)
{
    const tile_axis *along = &box->job->axes[axis];
    int64_t direction = box->directions[axis], far = (along->size - 1) * along->stride;
    change_face(box, axis, box->corner + (direction > 0 ? 0 : far), -1);
    box->corner += direction * along->stride;
    box->result += direction * along->result_stride;
    change_face(box, axis, box->corner + (direction > 0 ? far : 0), 1);
}

/* A result lies near the one before it, so the search starts there. */
static void find_rank(sliding_box *box)
{
    int64_t rank = box->job->rank;
    while (box->before > rank)
        box->before -= __builtin_popcountll(box->members[--box->word]);
    for (int in_word;
         box->before + (in_word = __builtin_popcountll(box->members[box->word])) <= rank;
         box->word++)
        box->before += in_word;
    uint64_t bits = box->members[box->word];
    for (int64_t i = box->before; i < rank; i++)
        bits &= bits - 1;
    *box->result = (int32_t)(64 * box->word + __builtin_ctzll(bits));
}

/* Visits every position along this axis and the later ones, and turns round for the next time. */
static void sweep(sliding_box *box, int axis)
{
    for (int64_t i = 0; i < box->job->axes[axis].positions; i++) {
        if (i > 0)
            move(box, axis);
        if (axis + 1 < AR_TILE_AXES)
            sweep(box, axis + 1);
        else
            find_rank(box);
    }
    box->directions[axis] = -box->directions[axis];
}

static void slide_over_tile(void *data, int64_t tile, int thread)
{
    const rank_job *job = data;
    const int64_t *origins = (const int64_t *)job->buffers[0] + tile * job->elements;
    uint64_t *members = (uint64_t *)job->buffers[2] + tile * words_a_tile(job);
    uint32_t *places = (uint32_t *)(members + job->words);
    (void)thread;
    memset(members, 0, (size_t)job->words * sizeof *members);
    for (int64_t place = 0; place < job->elements; place++)
        places[origins[place]] = (uint32_t)place;
    sliding_box box = {job, members, places, (int32_t *)job->buffers[1] + tile * job->results,
                       .directions = {1, 1, 1}};
    for (int64_t i = 0; i < job->axes[0].size; i++)
        change_face(&box, 0, places + i * job->axes[0].stride, 1);
    sweep(&box, 0);
}

static ar_status launch_sliding_rank(ar_program *program, const ar_launch *launch, ar_error *error)
{
    const ar_sliding_rank_problem *p = (const void *)((const ar_plain_program *)program)->problem;
    rank_job job = job_of(p);
    job.buffers = launch->buffers;
    (void)error;
    ar_parallel_for(p->tiles, p->tiles, false, slide_over_tile, &job);
    return AR_OK;
}

ar_status ar_cpu_sliding_rank(ar_context *context, const void *problem, ar_program **program,
                              ar_error *error)
{
    const ar_sliding_rank_problem *p = problem;
    rank_job job = job_of(p);
    AR_TRY(ar_make_plain_program(context, launch_sliding_rank, p, sizeof *p, program, error));
    (*program)->work_bytes = (size_t)(p->tiles * words_a_tile(&job)) * sizeof(uint64_t);
    return AR_OK;
}
