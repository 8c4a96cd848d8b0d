/* Maps a kernel's levels to threads. The level that walks contiguous memory gets neighbouring
 * threads and 16-byte accesses; the rest of a group goes wherever there are points to keep it busy.
 */
#include "base/util.h"
#include "jit/schedule/nest.h"

#include <stdlib.h>

#define GROUP_SIZE 256
/* Elements that a thread of a reduction should take, to outweigh combining the threads. */
#define THREAD_POINTS 16
/* Unrolling stops at this many instructions. */
#define CODE_BUDGET 1200
/* The most terms that one accumulator takes, to bound rounding. */
#define LONGEST_CHAIN 2048
/* Work that is worth a kernel of its own for each small extent. */
#define SPECIALISE_POINTS (1 << 22)

/* Threads that keep the device busy. */
static int64_t enough_threads(const ar_nest *nest)
{
    return 1024 * (int64_t)nest->target->compute_units;
}

static int group_size(const ar_nest *nest)
{
    return (int)ar_min64(GROUP_SIZE, nest->target->max_group_size);
}

/* Marks the accesses that a run of points along `axis` makes at neighbouring places, either all of
 * them or none. */
static void find_unbroken(const ar_nest *nest, int axis, bool *unbroken)
{
    const ar_kernel *kernel = nest->kernel;
    bool varies[AR_MAX_INSTRS];
    for (int i = 0; i < kernel->access_count; i++)
        unbroken[i] = nest->accesses[i].plain;
    for (int i = 0; i < kernel->instr_count; i++) {
        const ar_instr *instr = &kernel->instrs[i];
        varies[i] = instr->access >= 0 && nest->accesses[instr->access].step[axis];
        for (int a = 0; a < 4; a++)
            varies[i] |= instr->arg[a] >= 0 && varies[instr->arg[a]];
        if (instr->op == AR_OP_LOAD && instr->arg[0] < 0 && instr->arg[1] >= 0)
            unbroken[instr->access] = !varies[instr->arg[1]];
    }
}

static bool is_aligned(const ar_nest *nest, const ar_nest_access *access, int axis, int width)
{
    for (int other = 0; other < nest->kernel->axis_count; other++)
        if (other != axis && access->step[other] % width)
            return false;
    return access->offset % width == 0;
}

/* Whether the kernel shifts the position that an access describes to the right. Neighbours then
 * have what follows from it in common, such as a block of random bits, and an aligned vector
 * computes that once. */
static bool is_shifted(const ar_kernel *kernel, int access)
{
    for (int i = 0; i < kernel->instr_count; i++) {
        const ar_instr *instr = &kernel->instrs[i];
        if (ar_shifts_position(kernel, instr) && kernel->instrs[instr->arg[0]].access == access)
            return true;
    }
    return false;
}

/* What an access moves for each point; a position counts as a word. */
static int point_bytes(const ar_nest_access *access)
{
    return access->node < 0 ? 4 : ar_dtypes[access->dtype].size;
}

static bool gains_from_vectors(const ar_nest *nest, int access, int axis)
{
    return nest->accesses[access].step[axis] == 1 &&
           (nest->accesses[access].node >= 0 || is_shifted(nest->kernel, access));
}

static bool is_read_in_vectors(const ar_nest *nest, int node)
{
    for (int i = 0; i < nest->kernel->access_count; i++)
        if (nest->accesses[i].node == node && nest->accesses[i].packed)
            return true;
    return false;
}

/* A contiguous access that takes no vectors coalesces worse than if each thread took one element,
 * several times over. A map can afford a few loads of that kind, as of a stencil's left and right,
 * from an array that its vectors bring into the L1 cache. */
static bool are_vectors_worthwhile(const ar_nest *nest, int axis)
{
    int packed = 0, loose = 0;
    for (int i = 0; i < nest->kernel->access_count; i++) {
        const ar_nest_access *access = &nest->accesses[i];
        if (access->node < 0 || llabs(access->step[axis]) != 1)
            continue;
        if (!access->packed && (access->store || !is_read_in_vectors(nest, access->node)))
            return false;
        packed += access->packed;
        loose += !access->packed;
    }
    return !loose || (nest->kernel->level_count == 1 && 2 * loose <= packed);
}

static void vectorise(ar_nest *nest, int t)
{
    ar_level *level = &nest->kernel->levels[t];
    int axis = ar_last_axis(level), widest = 0;
    bool unbroken[AR_MAX_ACCESSES];
    find_unbroken(nest, axis, unbroken);
    for (int i = 0; i < nest->kernel->access_count; i++)
        if (gains_from_vectors(nest, i, axis))
            widest = (int)ar_max64(widest, point_bytes(&nest->accesses[i]));
    int width = widest && !level->ragged ? (int)ar_min64(4, 16 / widest) : 1;
    for (;; width /= 2) {
        for (int i = 0; i < nest->kernel->access_count; i++)
            nest->accesses[i].packed = width > 1 && unbroken[i] &&
                                       gains_from_vectors(nest, i, axis) &&
                                       is_aligned(nest, &nest->accesses[i], axis, width);
        if (width == 1 || (nest->extent[axis] % width == 0 && are_vectors_worthwhile(nest, axis)))
            break;
    }
    level->vector = (int16_t)width;
}

static int64_t vectors_of(const ar_nest *nest, int t)
{
    return nest->points[t] / nest->kernel->levels[t].vector;
}

/* The unrolling nearest to `wanted` that keeps the code small. */
static int16_t unrolling(const ar_nest *nest, int64_t wanted)
{
    const ar_kernel *kernel = nest->kernel;
    int64_t code = kernel->instr_count - kernel->stage_first[1];
    for (int t = 0; t < kernel->level_count; t++)
        code *= (int64_t)kernel->levels[t].vector * kernel->levels[t].unroll;
    while (wanted > 1 && code * wanted > CODE_BUDGET)
        wanted /= 2;
    return (int16_t)wanted;
}

/* Stages transposed loads through shared memory, in the largest square tile that fits. */
static bool schedule_tiles(ar_nest *nest)
{
    ar_kernel *kernel = nest->kernel;
    if (group_size(nest) < GROUP_SIZE || !ar_gather_tile_axes(nest))
        return false;
    int x = ar_last_axis(&kernel->levels[0]), y = x - 1;
    size_t element_bytes = 0;
    for (int i = 0; i < kernel->access_count; i++)
        if (ar_is_transposed(&nest->accesses[i], x, y))
            element_bytes += (size_t)ar_dtypes[nest->accesses[i].dtype].size;
    bool roomy = element_bytes <= 4 && kernel->instr_count <= 48 &&
                 ar_min64(nest->extent[x], nest->extent[y]) >= 64;
    int tile = roomy ? 64 : 32;
    size_t room = nest->target->shared_bytes / (size_t)(tile * (tile + 1));
    for (int i = 0; i < kernel->access_count; i++) {
        ar_nest_access *access = &nest->accesses[i];
        size_t size = (size_t)ar_dtypes[access->dtype].size;
        if (!ar_is_transposed(access, x, y) || size > room)
            continue;
        access->staged = y;
        room -= size;
        /* Reading an array both ways round, each tile is wanted twice: better both at once. */
        for (int j = 0; j < kernel->access_count; j++)
            kernel->paired |= x == 1 && nest->extent[x] == nest->extent[y] &&
                              nest->accesses[j].node == access->node &&
                              nest->accesses[j].step[x] == 1;
    }
    kernel->tile = (int16_t)tile;
    vectorise(nest, 0);
    kernel->levels[0].lanes = GROUP_SIZE;
    kernel->levels[0].unroll = (int16_t)(tile * tile / GROUP_SIZE / kernel->levels[0].vector);
    nest->root_groups = nest->points[0] / (nest->extent[x] * nest->extent[y]) *
                        ar_ceil_div(nest->extent[x], tile) * ar_ceil_div(nest->extent[y], tile);
    return true;
}

/* Whether some array is read in neighbouring rows, as by a stencil. */
static bool reads_neighbouring_rows(const ar_nest *nest)
{
    int y = ar_last_axis(&nest->kernel->levels[0]) - 1;
    for (int i = 0; y >= 0 && i < nest->kernel->access_count; i++)
        for (int j = 0; j < i; j++) {
            const ar_nest_access *a = &nest->accesses[i], *b = &nest->accesses[j];
            int64_t apart = llabs(a->offset - b->offset), row = llabs(a->step[y]);
            if (a->node >= 0 && a->node == b->node && 2 * apart > row && apart < 4 * row)
                return true;
        }
    return false;
}

/* Enough vectors a thread to have 16 bytes of each array in flight. One that computes from
 * shifted positions takes the most, to spread the work of setting that up. */
static int64_t vectors_in_flight(const ar_nest *nest)
{
    int64_t vector = nest->kernel->levels[0].vector, widest = 1;
    for (int i = 0; i < nest->kernel->access_count; i++) {
        if (is_shifted(nest->kernel, i))
            return 4;
        if (nest->accesses[i].packed)
            widest = ar_max64(widest, ar_dtypes[nest->accesses[i].dtype].size);
    }
    return vector == 1 ? 4 : ar_min64(4, 16 / (vector * widest));
}

static void schedule_map(ar_nest *nest)
{
    ar_level *root = &nest->kernel->levels[0];
    vectorise(nest, 0);
    root->lanes = (int16_t)group_size(nest);
    int64_t copies = nest->points[0] < 8 * enough_threads(nest) ? 1 : vectors_in_flight(nest);
    root->unroll = unrolling(nest, copies);
    /* A thread's points then lie about one below another, so most of its loads hit the L1 cache.
     * They stay a multiple of a memory sector apart, so that stores stay aligned. */
    int64_t row = nest->extent[ar_last_axis(root)];
    if (nest->points[0] >= 8 * enough_threads(nest) && row >= 64 && row < nest->points[0] / 64 &&
        reads_neighbouring_rows(nest)) {
        int64_t least = root->vector > 1 ? 1 : 2;
        root->unroll = unrolling(nest, ar_clamp64(32 / nest->kernel->access_count, least, 8));
        nest->band = (row + 4) / 8 * 8;
    }
}

/* Threads for a reduction along contiguous memory, of which there are `rows`. */
static int16_t row_lanes(const ar_nest *nest, int t, int64_t rows, int64_t most)
{
    int64_t points = nest->points[t];
    int64_t lanes =
        ar_ceil_pow2(ar_ceil_div(points, nest->kernel->levels[t].ragged ? 8 : THREAD_POINTS));
    while (rows < enough_threads(nest) / lanes && lanes < vectors_of(nest, t))
        lanes *= 2;
    return (int16_t)ar_min64(lanes, most);
}

/* The whole row stays in registers, so each loop is one trip. */
static void schedule_phases(ar_nest *nest)
{
    ar_level *levels = nest->kernel->levels;
    levels[1].lanes = row_lanes(nest, 1, nest->points[0], nest->target->max_group_size);
    if (nest->points[0] == 1)
        levels[1].lanes = (int16_t)ar_max64(levels[1].lanes, ar_min64(32, group_size(nest)));
    levels[1].unroll = (int16_t)ar_ceil_div(vectors_of(nest, 1), levels[1].lanes);
    int64_t threads = ar_clamp64(ar_ceil_pow2(nest->points[0]) * levels[1].lanes,
                                 ar_min64(32, group_size(nest)), group_size(nest));
    levels[0].lanes = (int16_t)ar_max64(1, threads / levels[1].lanes);
}

static void share_group(ar_nest *nest, int contiguous)
{
    ar_kernel *kernel = nest->kernel;
    ar_level *levels = kernel->levels;
    int64_t left = group_size(nest), roots = vectors_of(nest, 0), team = 1;
    if (contiguous == 2) {
        team = levels[2].lanes = row_lanes(nest, 2, roots * nest->points[1], left);
        left /= team;
    }
    if (roots == 1 && !levels[1].ragged) {
        levels[1].lanes = (int16_t)left;
    } else if (contiguous == 1) {
        levels[1].lanes = row_lanes(nest, 1, roots, left);
    } else if (roots < enough_threads(nest) / team) {
        /* Across rows, a run of 256 bytes keeps the memory system efficient. */
        int64_t run =
            contiguous == 0 ? ar_min64(ar_ceil_pow2(roots), levels[0].vector > 1 ? 16 : 32) : 1;
        levels[1].lanes = (int16_t)ar_clamp64(
            left / run, 1, ar_ceil_pow2(nest->points[1] / (contiguous == 0 ? 4 : 1)));
    }
    levels[0].lanes = (int16_t)(left / levels[1].lanes);
}

static void unroll_leaf(ar_nest *nest)
{
    int t = nest->kernel->level_count - 1;
    ar_level *leaf = &nest->kernel->levels[t];
    int64_t trips = ar_ceil_div(vectors_of(nest, t), leaf->lanes);
    nest->literal[t] = !leaf->ragged && leaf->axis_count == 1 && nest->points[t] <= 32 &&
                       ar_total_points(nest) >= SPECIALISE_POINTS;
    if (nest->literal[t] || (leaf->ragged && trips <= 8))
        leaf->unroll = unrolling(nest, trips);
    else
        leaf->unroll =
            unrolling(nest, t == 1 && nest->points[0] == 1 ? 4 : ar_min64(4, ar_ceil_pow2(trips)));
    /* Two points a thread share whatever the inner loops load for both. */
    if (t == 2 && nest->literal[t] && nest->kernel->levels[0].lanes == group_size(nest) &&
        vectors_of(nest, 0) >= 4 * enough_threads(nest))
        nest->kernel->levels[0].unroll = unrolling(nest, 2);
}

/* Shares level 1 between groups when there are too few to fill the device, or its sums too long. */
static void split_reduction(ar_nest *nest)
{
    ar_kernel *kernel = nest->kernel;
    const ar_level *level = &kernel->levels[1];
    if (kernel->multipass || level->ragged || nest->root_groups > AR_MAX_COUNTERS)
        return;
    int64_t trips = ar_ceil_div(nest->points[1], ar_trip_points(level));
    int64_t to_fill = 16 * (int64_t)nest->target->compute_units / nest->root_groups;
    int64_t splits = ar_ceil_div(trips * level->unroll * level->vector, LONGEST_CHAIN);
    if (trips > 4 && to_fill >= 4)
        splits = ar_max64(splits, ar_min64(to_fill, trips));
    splits = ar_min64(splits, ar_most_splits(nest));
    if (splits == 1)
        return;
    kernel->split = true;
    nest->splits = ar_ceil_div(trips, ar_ceil_div(trips, splits));
    nest->partial_bytes = (size_t)(nest->splits * nest->root_groups *
                                   ar_trip_points(&kernel->levels[0]) * kernel->reduce_count * 16);
}

static void schedule_reduction(ar_nest *nest)
{
    ar_kernel *kernel = nest->kernel;
    ar_level *levels = kernel->levels;
    int contiguous = ar_contiguous_level(nest);
    vectorise(nest, contiguous);
    if (kernel->multipass) {
        schedule_phases(nest);
    } else {
        share_group(nest, contiguous);
        unroll_leaf(nest);
    }
    int stride = contiguous == 0 ? levels[0].lanes : 1;
    for (int t = kernel->level_count - 1; t >= (contiguous == 0); t--) {
        levels[t].stride = (int16_t)stride;
        stride *= levels[t].lanes;
    }
}

void ar_schedule_gpu(ar_nest *nest)
{
    ar_kernel *kernel = nest->kernel;
    if (kernel->level_count > 1)
        schedule_reduction(nest);
    else if (!schedule_tiles(nest))
        schedule_map(nest);
    int64_t whole = nest->band ? nest->band * kernel->levels[0].unroll : 1;
    if (!kernel->tile)
        nest->root_groups = ar_ceil_div(ar_ceil_div(nest->points[0], whole) * whole,
                                        ar_trip_points(&kernel->levels[0]));
    if (kernel->level_count > 1)
        split_reduction(nest);
    nest->groups = nest->root_groups * nest->splits;
    kernel->group_size = 1;
    for (int t = 0; t < kernel->level_count; t++) {
        ar_level *level = &kernel->levels[t];
        nest->literal[t] |= t == 0 && nest->points[0] == 1;
        level->exact = nest->literal[t] && nest->points[t] % ar_trip_points(level) == 0;
        kernel->group_size = (int16_t)(kernel->group_size * level->lanes);
    }
    /* The margin is for trips that overhang the end. */
    kernel->wide = nest->largest + 2 * whole > INT32_MAX - (1 << 27);
}
