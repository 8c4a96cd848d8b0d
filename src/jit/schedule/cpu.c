/* Chooses a CPU kernel's vector axis and cuts its work into tasks. All of it follows from shapes
 * and never from the number of threads, since it fixes the order of every sum. */
#include "base/util.h"
#include "jit/schedule/layout.h"

/* Points in a task: tens of microseconds, so that tasks balance and cost little to hand out. */
#define TASK_POINTS 16384
/* The most terms that one accumulator takes, to bound rounding. */
#define LONGEST_CHAIN 1024
/* Below this an axis does not fill vectors. */
#define SHORT_AXIS 32
/* Below this a sparse row is quicker one entry at a time. */
#define SHORT_RUN 12
#define STREAMS 4
#define SPECIALISE_POINTS (1 << 20)

static int64_t last_extent(const ar_layout *layout, int t)
{
    return layout->extent[ar_last_axis(&layout->kernel->tiers[t])];
}

static int choose_vector_tier(ar_layout *layout)
{
    const ar_kernel *kernel = layout->kernel;
    int tier = ar_contiguous_tier(layout), x = ar_last_axis(&kernel->tiers[0]);
    if (kernel->phased)
        return layout->points[1] >= SHORT_AXIS || layout->extent[x] < SHORT_AXIS;
    if (kernel->tiers[tier].ragged)
        return tier;
    if (x > 0 && layout->extent[x] < 8 && layout->extent[x - 1] >= SHORT_AXIS &&
        (tier == 0 || last_extent(layout, tier) < SHORT_AXIS)) {
        ar_swap_axes(layout, x, x - 1);
        return 0;
    }
    for (int t = 0; last_extent(layout, tier) < (tier ? SHORT_AXIS : 8) && t < kernel->tier_count;
         t++)
        if (last_extent(layout, t) >= SHORT_AXIS)
            return t;
    return tier;
}

/* As many lanes as the machine's vectors hold of the type that does most of the work. */
static int choose_width(const ar_layout *layout)
{
    const ar_kernel *kernel = layout->kernel;
    int t = kernel->vector_tier, narrow = 0, wide = 0;
    if (kernel->tiers[t].ragged && layout->points[t] < SHORT_RUN)
        return 1;
    for (int i = 0; i < kernel->instr_count; i++) {
        const ar_instr *instr = &kernel->instrs[i];
        ar_dtype type = instr->op == AR_OP_REDUCE ? ar_reduce_type(kernel, instr) : instr->type;
        int tier = ar_instr_tier(kernel, instr);
        if (instr->tiers >> t & 1 || (instr->op == AR_OP_REDUCE && tier == t))
            *(ar_dtypes[type].size == 8 ? &wide : &narrow) += 1 << (3 * tier);
    }
    return layout->target->vector_bytes / (3 * wide > narrow ? 8 : 4);
}

static bool moves_only_along(const ar_layout *layout, const ar_layout_access *access, int axis)
{
    for (int other = layout->kernel->tiers[0].axis_count; other < layout->kernel->axis_count;
         other++)
        if (other != axis && access->step[other])
            return false;
    return true;
}

static bool stage_along(ar_layout *layout, int axis)
{
    bool any = false;
    for (int i = 0; i < layout->kernel->access_count; i++) {
        ar_layout_access *access = &layout->accesses[i];
        if (ar_is_transposed(access, ar_last_axis(&layout->kernel->tiers[0]), axis) &&
            moves_only_along(layout, access, axis)) {
            access->staged = axis;
            any = true;
        }
    }
    return any;
}

/* Loads that jump along the vector axis go through a transposed tile, if they are contiguous along
 * another parallel axis or along a short inner loop. */
static void stage_loads(ar_layout *layout)
{
    ar_kernel *kernel = layout->kernel;
    int x = ar_last_axis(&kernel->tiers[0]);
    if (kernel->tier_count == 1 && ar_gather_tile_axes(layout) && stage_along(layout, x - 1)) {
        layout->box_x = kernel->tile = 256;
        layout->box_y = 128;
    }
    for (int axis = x + 1; !kernel->split && axis < kernel->axis_count; axis++)
        if (layout->extent[axis] < SHORT_AXIS && stage_along(layout, axis)) {
            layout->box_x = kernel->tile = 256;
            layout->box_y = 1;
        }
}

static void split_reduction(ar_layout *layout)
{
    ar_kernel *kernel = layout->kernel;
    int64_t points = layout->points[1], chunk = (int64_t)LONGEST_CHAIN * kernel->tiers[1].lanes;
    if (kernel->phased || kernel->tiers[1].ragged)
        return;
    if (kernel->tier_count == 3)
        chunk = ar_clamp64(TASK_POINTS / layout->points[2], 16, chunk);
    /* Down long columns, a task adds whole rows to its partial sums, and so reads in order. */
    bool columns = kernel->vector_tier == 0 && kernel->tier_count == 2 && points >= SHORT_AXIS;
    kernel->split =
        columns || points > (layout->points[0] >= 64 ? ar_max64(chunk, LONGEST_CHAIN) : chunk);
    if (!kernel->split)
        return;
    layout->chunk = chunk * ar_ceil_div(ar_ceil_div(points, chunk), ar_most_splits(layout));
    layout->splits = ar_ceil_div(points, layout->chunk);
    layout->partial_bytes =
        (size_t)(layout->splits * layout->points[0] * kernel->reduce_count * 16);
}

static void choose_boxes(ar_layout *layout)
{
    const ar_kernel *kernel = layout->kernel;
    int x = ar_last_axis(&kernel->tiers[0]);
    int64_t inner = kernel->split            ? ar_min64(layout->chunk, layout->points[1])
                    : kernel->tier_count > 1 ? layout->points[1]
                                             : 1;
    if (kernel->tier_count == 3)
        inner *= layout->points[2];
    int64_t least = kernel->vector_tier > 0 ? 1 : kernel->split ? 2048 : 64;
    int64_t points = ar_max64(ar_ceil_pow2(TASK_POINTS / inner), least);
    layout->box_x = ar_min64(points, layout->extent[x]);
    layout->box_y = ar_max64(1, TASK_POINTS / inner / layout->box_x);
    /* A short axis outside a strided one: go back over the same memory while it is cached. */
    if (x > 0 && layout->extent[x - 1] < 8 && !kernel->split) {
        layout->box_x = ar_min64(layout->box_x, ar_max64(points / 8, least));
        layout->box_y = ar_max64(layout->box_y, layout->extent[x - 1]);
    }
}

/* One core reads main memory faster in several streams than in one, so sums along long rows take
 * several rows at once. A piece of a join is read by stretches instead. */
static void run_rows_abreast(ar_layout *layout)
{
    ar_kernel *kernel = layout->kernel;
    int x = ar_last_axis(&kernel->tiers[0]), streams = 0;
    if (kernel->tier_count != 2 || kernel->vector_tier != 1 || kernel->phased ||
        kernel->tiers[1].ragged || kernel->tiers[1].axis_count > 1 ||
        layout->points[1] < 4L * kernel->tiers[1].lanes)
        return;
    for (int i = kernel->stage_first[1]; i < kernel->stage_first[3]; i++) {
        const ar_instr *instr = &kernel->instrs[i];
        if (instr->op == AR_OP_STORE || (instr->op == AR_OP_LOAD && instr->arg[1] >= 0))
            return;
        if (instr->op != AR_OP_LOAD || instr->stage != 2 || instr->part)
            continue;
        const ar_layout_access *access = &layout->accesses[instr->access];
        streams += access->distant && access->step[x] && access->step[x + 1] == 1;
    }
    int rows = streams ? STREAMS / streams : 0;
    if (rows < 2 || layout->extent[x] < 2L * rows)
        return;
    kernel->abreast = (int16_t)rows;
    layout->box_x = ar_min64(layout->box_x * rows, layout->extent[x]);
}

void ar_schedule_cpu(ar_layout *layout)
{
    ar_kernel *kernel = layout->kernel;
    int t = choose_vector_tier(layout);
    kernel->vector_tier = (int16_t)t;
    kernel->wide = true;
    ar_tier *tier = &kernel->tiers[t];
    tier->vector = (int16_t)choose_width(layout);
    /* Four vectors of accumulators hide the latency of adding. Sparse rows wait on their gathers.
     */
    if (t > 0)
        tier->lanes = (int16_t)(tier->vector * (tier->ragged ? 1 : 4));
    if (kernel->tier_count > 1)
        split_reduction(layout);
    choose_boxes(layout);
    if (t == 0)
        stage_loads(layout);
    double points = ar_total_points(layout), bytes = 0;
    for (int inner = 1; inner < kernel->tier_count; inner++)
        layout->literal[inner] = kernel->tiers[inner].axis_count == 1 &&
                                 !kernel->tiers[inner].ragged && points >= SPECIALISE_POINTS &&
                                 layout->points[inner] <= SHORT_AXIS;
    for (int i = 0; i < kernel->access_count; i++) {
        ar_layout_access *access = &layout->accesses[i];
        double footprint = ar_footprint(layout, access);
        bytes += access->store ? footprint : 0;
        access->distant = access->staged < 0 && footprint > (double)layout->target->cache_bytes / 2;
    }
    run_rows_abreast(layout);
    /* The ends of a row are stored plainly, and a cache line written both ways is slow. */
    kernel->streaming =
        bytes > (double)layout->target->cache_bytes && last_extent(layout, t) >= 1024;
    /* Threads that the work can use: each must get more than it costs to wake. */
    double work = points * (kernel->instr_count - kernel->stage_first[1]) / tier->vector;
    layout->groups = work > 1e9 ? 65536 : 1 + (int64_t)(work / 16384);
}
