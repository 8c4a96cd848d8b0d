/* Maps a kernel's tiers to threads. The tier that walks contiguous memory gets neighbouring threads
 * and 16-byte accesses; the rest of a group goes wherever there are points to keep it busy. */
#include "base/util.h"
#include "jit/schedule/layout.h"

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
static int64_t enough_threads(const ar_layout *layout)
{
    return 1024 * (int64_t)layout->target->compute_units;
}

static int group_size(const ar_layout *layout)
{
    return (int)ar_min64(GROUP_SIZE, layout->target->max_group_size);
}

/* Marks the accesses that a run of points along `axis` makes at neighbouring places, either all of
 * them or none. */
static void find_unbroken(const ar_layout *layout, int axis, bool *unbroken)
{
    const ar_kernel *kernel = layout->kernel;
    bool varies[AR_MAX_INSTRS];
    for (int i = 0; i < kernel->access_count; i++)
        unbroken[i] = layout->accesses[i].plain;
    for (int i = 0; i < kernel->instr_count; i++) {
        const ar_instr *instr = &kernel->instrs[i];
        varies[i] = instr->access >= 0 && layout->accesses[instr->access].step[axis];
        for (int a = 0; a < 4; a++)
            varies[i] |= instr->arg[a] >= 0 && varies[instr->arg[a]];
        if (instr->op == AR_OP_LOAD && instr->arg[0] < 0 && instr->arg[1] >= 0)
            unbroken[instr->access] = !varies[instr->arg[1]];
    }
}

static bool is_aligned(const ar_layout *layout, const ar_layout_access *access, int axis, int width)
{
    for (int other = 0; other < layout->kernel->axis_count; other++)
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
static int point_bytes(const ar_layout_access *access)
{
    return access->node < 0 ? 4 : ar_dtypes[access->dtype].size;
}

static bool gains_from_vectors(const ar_layout *layout, int access, int axis)
{
    return layout->accesses[access].step[axis] == 1 &&
           (layout->accesses[access].node >= 0 || is_shifted(layout->kernel, access));
}

static bool is_read_in_vectors(const ar_layout *layout, int node)
{
    for (int i = 0; i < layout->kernel->access_count; i++)
        if (layout->accesses[i].node == node && layout->accesses[i].packed)
            return true;
    return false;
}

/* A contiguous access that takes no vectors coalesces worse than if each thread took one element,
 * several times over. A map can afford a few loads of that kind, as of a stencil's left and right,
 * from an array that its vectors bring into the L1 cache. */
static bool are_vectors_worthwhile(const ar_layout *layout, int axis)
{
    int packed = 0, loose = 0;
    for (int i = 0; i < layout->kernel->access_count; i++) {
        const ar_layout_access *access = &layout->accesses[i];
        if (access->node < 0 || llabs(access->step[axis]) != 1)
            continue;
        if (!access->packed && (access->store || !is_read_in_vectors(layout, access->node)))
            return false;
        packed += access->packed;
        loose += !access->packed;
    }
    return !loose || (layout->kernel->tier_count == 1 && 2 * loose <= packed);
}

static void vectorise(ar_layout *layout, int t)
{
    ar_tier *tier = &layout->kernel->tiers[t];
    int axis = ar_last_axis(tier), widest = 0;
    bool unbroken[AR_MAX_ACCESSES];
    find_unbroken(layout, axis, unbroken);
    for (int i = 0; i < layout->kernel->access_count; i++)
        if (gains_from_vectors(layout, i, axis))
            widest = (int)ar_max64(widest, point_bytes(&layout->accesses[i]));
    int width = widest && !tier->ragged ? (int)ar_min64(4, 16 / widest) : 1;
    for (;; width /= 2) {
        for (int i = 0; i < layout->kernel->access_count; i++)
            layout->accesses[i].packed = width > 1 && unbroken[i] &&
                                         gains_from_vectors(layout, i, axis) &&
                                         is_aligned(layout, &layout->accesses[i], axis, width);
        if (width == 1 ||
            (layout->extent[axis] % width == 0 && are_vectors_worthwhile(layout, axis)))
            break;
    }
    tier->vector = (int16_t)width;
}

static int64_t vectors_of(const ar_layout *layout, int t)
{
    return layout->points[t] / layout->kernel->tiers[t].vector;
}

/* The unrolling nearest to `wanted` that keeps the code small. */
static int16_t unrolling(const ar_layout *layout, int64_t wanted)
{
    const ar_kernel *kernel = layout->kernel;
    int64_t code = kernel->instr_count - kernel->stage_first[1];
    for (int t = 0; t < kernel->tier_count; t++)
        code *= (int64_t)kernel->tiers[t].vector * kernel->tiers[t].unroll;
    while (wanted > 1 && code * wanted > CODE_BUDGET)
        wanted /= 2;
    return (int16_t)wanted;
}

/* Stages transposed loads through shared memory, in the largest square tile that fits. */
static bool schedule_tiles(ar_layout *layout)
{
    ar_kernel *kernel = layout->kernel;
    if (group_size(layout) < GROUP_SIZE || !ar_gather_tile_axes(layout))
        return false;
    int x = ar_last_axis(&kernel->tiers[0]), y = x - 1;
    size_t element_bytes = 0;
    for (int i = 0; i < kernel->access_count; i++)
        if (ar_is_transposed(&layout->accesses[i], x, y))
            element_bytes += (size_t)ar_dtypes[layout->accesses[i].dtype].size;
    bool roomy = element_bytes <= 4 && kernel->instr_count <= 48 &&
                 ar_min64(layout->extent[x], layout->extent[y]) >= 64;
    int tile = roomy ? 64 : 32;
    size_t room = layout->target->shared_bytes / (size_t)(tile * (tile + 1));
    for (int i = 0; i < kernel->access_count; i++) {
        ar_layout_access *access = &layout->accesses[i];
        size_t size = (size_t)ar_dtypes[access->dtype].size;
        if (!ar_is_transposed(access, x, y) || size > room)
            continue;
        access->staged = y;
        room -= size;
        /* Reading an array both ways round, each tile is wanted twice: better both at once. */
        for (int j = 0; j < kernel->access_count; j++)
            kernel->paired |= x == 1 && layout->extent[x] == layout->extent[y] &&
                              layout->accesses[j].node == access->node &&
                              layout->accesses[j].step[x] == 1;
    }
    kernel->tile = (int16_t)tile;
    vectorise(layout, 0);
    kernel->tiers[0].lanes = GROUP_SIZE;
    kernel->tiers[0].unroll = (int16_t)(tile * tile / GROUP_SIZE / kernel->tiers[0].vector);
    layout->root_groups = layout->points[0] / (layout->extent[x] * layout->extent[y]) *
                          ar_ceil_div(layout->extent[x], tile) *
                          ar_ceil_div(layout->extent[y], tile);
    return true;
}

/* Whether some array is read in neighbouring rows, as by a stencil. */
static bool reads_neighbouring_rows(const ar_layout *layout)
{
    int y = ar_last_axis(&layout->kernel->tiers[0]) - 1;
    for (int i = 0; y >= 0 && i < layout->kernel->access_count; i++)
        for (int j = 0; j < i; j++) {
            const ar_layout_access *a = &layout->accesses[i], *b = &layout->accesses[j];
            int64_t apart = llabs(a->offset - b->offset), row = llabs(a->step[y]);
            if (a->node >= 0 && a->node == b->node && 2 * apart > row && apart < 4 * row)
                return true;
        }
    return false;
}

/* Enough vectors a thread to have 16 bytes of each array in flight. One that computes from
 * shifted positions takes the most, to spread the work of setting that up. */
static int64_t vectors_in_flight(const ar_layout *layout)
{
    int64_t vector = layout->kernel->tiers[0].vector, widest = 1;
    for (int i = 0; i < layout->kernel->access_count; i++) {
        if (is_shifted(layout->kernel, i))
            return 4;
        if (layout->accesses[i].packed)
            widest = ar_max64(widest, ar_dtypes[layout->accesses[i].dtype].size);
    }
    return vector == 1 ? 4 : ar_min64(4, 16 / (vector * widest));
}

static void schedule_map(ar_layout *layout)
{
    ar_tier *root = &layout->kernel->tiers[0];
    vectorise(layout, 0);
    root->lanes = (int16_t)group_size(layout);
    int64_t copies = layout->points[0] < 8 * enough_threads(layout) ? 1 : vectors_in_flight(layout);
    root->unroll = unrolling(layout, copies);
    /* A thread's points then lie about one below another, so most of its loads hit the L1 cache.
     * They stay a multiple of a memory sector apart, so that stores stay aligned. */
    int64_t row = layout->extent[ar_last_axis(root)];
    if (layout->points[0] >= 8 * enough_threads(layout) && row >= 64 &&
        row < layout->points[0] / 64 && reads_neighbouring_rows(layout)) {
        int64_t least = root->vector > 1 ? 1 : 2;
        root->unroll = unrolling(layout, ar_clamp64(32 / layout->kernel->access_count, least, 8));
        layout->band = (row + 4) / 8 * 8;
    }
}

/* Threads for a reduction along contiguous memory, of which there are `rows`. */
static int16_t row_lanes(const ar_layout *layout, int t, int64_t rows, int64_t most)
{
    int64_t points = layout->points[t];
    int64_t lanes =
        ar_ceil_pow2(ar_ceil_div(points, layout->kernel->tiers[t].ragged ? 8 : THREAD_POINTS));
    while (rows < enough_threads(layout) / lanes && lanes < vectors_of(layout, t))
        lanes *= 2;
    return (int16_t)ar_min64(lanes, most);
}

/* The whole row stays in registers, so each loop is one trip. */
static void schedule_phases(ar_layout *layout)
{
    ar_tier *tiers = layout->kernel->tiers;
    tiers[1].lanes = row_lanes(layout, 1, layout->points[0], layout->target->max_group_size);
    if (layout->points[0] == 1)
        tiers[1].lanes = (int16_t)ar_max64(tiers[1].lanes, ar_min64(32, group_size(layout)));
    tiers[1].unroll = (int16_t)ar_ceil_div(vectors_of(layout, 1), tiers[1].lanes);
    int64_t threads = ar_clamp64(ar_ceil_pow2(layout->points[0]) * tiers[1].lanes,
                                 ar_min64(32, group_size(layout)), group_size(layout));
    tiers[0].lanes = (int16_t)ar_max64(1, threads / tiers[1].lanes);
}

static void share_group(ar_layout *layout, int contiguous)
{
    ar_kernel *kernel = layout->kernel;
    ar_tier *tiers = kernel->tiers;
    int64_t left = group_size(layout), roots = vectors_of(layout, 0), team = 1;
    if (contiguous == 2) {
        team = tiers[2].lanes = row_lanes(layout, 2, roots * layout->points[1], left);
        left /= team;
    }
    if (roots == 1 && !tiers[1].ragged) {
        tiers[1].lanes = (int16_t)left;
    } else if (contiguous == 1) {
        tiers[1].lanes = row_lanes(layout, 1, roots, left);
    } else if (roots < enough_threads(layout) / team) {
        /* Across rows, a run of 256 bytes keeps the memory system efficient. */
        int64_t run =
            contiguous == 0 ? ar_min64(ar_ceil_pow2(roots), tiers[0].vector > 1 ? 16 : 32) : 1;
        tiers[1].lanes = (int16_t)ar_clamp64(
            left / run, 1, ar_ceil_pow2(layout->points[1] / (contiguous == 0 ? 4 : 1)));
    }
    tiers[0].lanes = (int16_t)(left / tiers[1].lanes);
}

static void unroll_leaf(ar_layout *layout)
{
    int t = layout->kernel->tier_count - 1;
    ar_tier *leaf = &layout->kernel->tiers[t];
    int64_t trips = ar_ceil_div(vectors_of(layout, t), leaf->lanes);
    layout->literal[t] = !leaf->ragged && leaf->axis_count == 1 && layout->points[t] <= 32 &&
                         ar_total_points(layout) >= SPECIALISE_POINTS;
    if (layout->literal[t] || (leaf->ragged && trips <= 8))
        leaf->unroll = unrolling(layout, trips);
    else
        leaf->unroll = unrolling(
            layout, t == 1 && layout->points[0] == 1 ? 4 : ar_min64(4, ar_ceil_pow2(trips)));
    /* Two points a thread share whatever the inner loops load for both. */
    if (t == 2 && layout->literal[t] && layout->kernel->tiers[0].lanes == group_size(layout) &&
        vectors_of(layout, 0) >= 4 * enough_threads(layout))
        layout->kernel->tiers[0].unroll = unrolling(layout, 2);
}

/* Shares tier 1 between groups when there are too few to fill the device, or its sums too long. */
static void split_reduction(ar_layout *layout)
{
    ar_kernel *kernel = layout->kernel;
    const ar_tier *tier = &kernel->tiers[1];
    if (kernel->phased || tier->ragged || layout->root_groups > AR_MAX_COUNTERS)
        return;
    int64_t trips = ar_ceil_div(layout->points[1], ar_trip_points(tier));
    int64_t to_fill = 16 * (int64_t)layout->target->compute_units / layout->root_groups;
    int64_t splits = ar_ceil_div(trips * tier->unroll * tier->vector, LONGEST_CHAIN);
    if (trips > 4 && to_fill >= 4)
        splits = ar_max64(splits, ar_min64(to_fill, trips));
    splits = ar_min64(splits, ar_most_splits(layout));
    if (splits == 1)
        return;
    kernel->split = true;
    layout->splits = ar_ceil_div(trips, ar_ceil_div(trips, splits));
    layout->partial_bytes = (size_t)(layout->splits * layout->root_groups *
                                     ar_trip_points(&kernel->tiers[0]) * kernel->reduce_count * 16);
}

static void schedule_reduction(ar_layout *layout)
{
    ar_kernel *kernel = layout->kernel;
    ar_tier *tiers = kernel->tiers;
    int contiguous = ar_contiguous_tier(layout);
    vectorise(layout, contiguous);
    if (kernel->phased) {
        schedule_phases(layout);
    } else {
        share_group(layout, contiguous);
        unroll_leaf(layout);
    }
    int stride = contiguous == 0 ? tiers[0].lanes : 1;
    for (int t = kernel->tier_count - 1; t >= (contiguous == 0); t--) {
        tiers[t].stride = (int16_t)stride;
        stride *= tiers[t].lanes;
    }
}

void ar_schedule_gpu(ar_layout *layout)
{
    ar_kernel *kernel = layout->kernel;
    if (kernel->tier_count > 1)
        schedule_reduction(layout);
    else if (!schedule_tiles(layout))
        schedule_map(layout);
    int64_t whole = layout->band ? layout->band * kernel->tiers[0].unroll : 1;
    if (!kernel->tile)
        layout->root_groups = ar_ceil_div(ar_ceil_div(layout->points[0], whole) * whole,
                                          ar_trip_points(&kernel->tiers[0]));
    if (kernel->tier_count > 1)
        split_reduction(layout);
    layout->groups = layout->root_groups * layout->splits;
    kernel->group_size = 1;
    for (int t = 0; t < kernel->tier_count; t++) {
        ar_tier *tier = &kernel->tiers[t];
        layout->literal[t] |= t == 0 && layout->points[0] == 1;
        tier->exact = layout->literal[t] && layout->points[t] % ar_trip_points(tier) == 0;
        kernel->group_size = (int16_t)(kernel->group_size * tier->lanes);
    }
    /* The margin is for trips that overhang the end. */
    kernel->wide = layout->largest + 2 * whole > INT32_MAX - (1 << 27);
}
