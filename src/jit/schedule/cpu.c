/* Chooses a CPU kernel's vector axis and cuts its work into tasks. All of it follows from shapes
 * and never from the number of threads, since it fixes the order of every sum. */
#include "base/util.h"
#include "jit/schedule/nest.h"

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

static int64_t last_extent(const ar_nest *nest, int t)
{
    return nest->extent[ar_last_axis(&nest->kernel->levels[t])];
}

static int choose_vector_level(ar_nest *nest)
{
    const ar_kernel *kernel = nest->kernel;
    int level = ar_contiguous_level(nest), x = ar_last_axis(&kernel->levels[0]);
    if (kernel->multipass)
        return nest->points[1] >= SHORT_AXIS || nest->extent[x] < SHORT_AXIS;
    if (kernel->levels[level].ragged)
        return level;
    if (x > 0 && nest->extent[x] < 8 && nest->extent[x - 1] >= SHORT_AXIS &&
        (level == 0 || last_extent(nest, level) < SHORT_AXIS)) {
        ar_swap_axes(nest, x, x - 1);
        return 0;
    }
    for (int t = 0; last_extent(nest, level) < (level ? SHORT_AXIS : 8) && t < kernel->level_count;
         t++)
        if (last_extent(nest, t) >= SHORT_AXIS)
            return t;
    return level;
}

/* As many lanes as the machine's vectors hold of the type that does most of the work. */
static int choose_width(const ar_nest *nest)
{
    const ar_kernel *kernel = nest->kernel;
    int t = kernel->vector_level, narrow = 0, wide = 0;
    if (kernel->levels[t].ragged && nest->points[t] < SHORT_RUN)
        return 1;
    for (int i = 0; i < kernel->instr_count; i++) {
        const ar_instr *instr = &kernel->instrs[i];
        ar_dtype type = instr->op == AR_OP_REDUCE ? ar_reduce_type(kernel, instr) : instr->type;
        int level = ar_instr_level(kernel, instr);
        if (instr->levels >> t & 1 || (instr->op == AR_OP_REDUCE && level == t))
            *(ar_dtypes[type].size == 8 ? &wide : &narrow) += 1 << (3 * level);
    }
    return nest->target->vector_bytes / (3 * wide > narrow ? 8 : 4);
}

static bool moves_only_along(const ar_nest *nest, const ar_nest_access *access, int axis)
{
    for (int other = nest->kernel->levels[0].axis_count; other < nest->kernel->axis_count; other++)
        if (other != axis && access->step[other])
            return false;
    return true;
}

static bool stage_along(ar_nest *nest, int axis)
{
    bool any = false;
    for (int i = 0; i < nest->kernel->access_count; i++) {
        ar_nest_access *access = &nest->accesses[i];
        if (ar_is_transposed(access, ar_last_axis(&nest->kernel->levels[0]), axis) &&
            moves_only_along(nest, access, axis)) {
            access->staged = axis;
            any = true;
        }
    }
    return any;
}

/* Loads that jump along the vector axis go through a transposed tile, if they are contiguous along
 * another parallel axis or along a short inner loop. */
static void stage_loads(ar_nest *nest)
{
    ar_kernel *kernel = nest->kernel;
    int x = ar_last_axis(&kernel->levels[0]);
    if (kernel->level_count == 1 && ar_gather_tile_axes(nest) && stage_along(nest, x - 1)) {
        nest->box_x = kernel->tile = 256;
        nest->box_y = 128;
    }
    for (int axis = x + 1; !kernel->split && axis < kernel->axis_count; axis++)
        if (nest->extent[axis] < SHORT_AXIS && stage_along(nest, axis)) {
            nest->box_x = kernel->tile = 256;
            nest->box_y = 1;
        }
}

static void split_reduction(ar_nest *nest)
{
    ar_kernel *kernel = nest->kernel;
    int64_t points = nest->points[1], chunk = (int64_t)LONGEST_CHAIN * kernel->levels[1].lanes;
    if (kernel->multipass || kernel->levels[1].ragged)
        return;
    if (kernel->level_count == 3)
        chunk = ar_clamp64(TASK_POINTS / nest->points[2], 16, chunk);
    /* Down long columns, a task adds whole rows to its partial sums, and so reads in order. */
    bool columns = kernel->vector_level == 0 && kernel->level_count == 2 && points >= SHORT_AXIS;
    kernel->split =
        columns || points > (nest->points[0] >= 64 ? ar_max64(chunk, LONGEST_CHAIN) : chunk);
    if (!kernel->split)
        return;
    nest->chunk = chunk * ar_ceil_div(ar_ceil_div(points, chunk), ar_most_splits(nest));
    nest->splits = ar_ceil_div(points, nest->chunk);
    nest->partial_bytes = (size_t)(nest->splits * nest->points[0] * kernel->reduce_count * 16);
}

static void choose_boxes(ar_nest *nest)
{
    const ar_kernel *kernel = nest->kernel;
    int x = ar_last_axis(&kernel->levels[0]);
    int64_t inner = kernel->split             ? ar_min64(nest->chunk, nest->points[1])
                    : kernel->level_count > 1 ? nest->points[1]
                                              : 1;
    if (kernel->level_count == 3)
        inner *= nest->points[2];
    int64_t least = kernel->vector_level > 0 ? 1 : kernel->split ? 2048 : 64;
    int64_t points = ar_max64(ar_ceil_pow2(TASK_POINTS / inner), least);
    nest->box_x = ar_min64(points, nest->extent[x]);
    nest->box_y = ar_max64(1, TASK_POINTS / inner / nest->box_x);
    /* A short axis outside a strided one: go back over the same memory while it is cached. */
    if (x > 0 && nest->extent[x - 1] < 8 && !kernel->split) {
        nest->box_x = ar_min64(nest->box_x, ar_max64(points / 8, least));
        nest->box_y = ar_max64(nest->box_y, nest->extent[x - 1]);
    }
}

/* One core reads main memory faster in several streams than in one, so sums along long rows take
 * several rows at once. A piece of a join is read by stretches instead. */
static void run_rows_abreast(ar_nest *nest)
{
    ar_kernel *kernel = nest->kernel;
    int x = ar_last_axis(&kernel->levels[0]), streams = 0;
    if (kernel->level_count != 2 || kernel->vector_level != 1 || kernel->multipass ||
        kernel->levels[1].ragged || kernel->levels[1].axis_count > 1 ||
        nest->points[1] < 4L * kernel->levels[1].lanes)
        return;
    for (int i = kernel->stage_first[1]; i < kernel->stage_first[3]; i++) {
        const ar_instr *instr = &kernel->instrs[i];
        if (instr->op == AR_OP_STORE || (instr->op == AR_OP_LOAD && instr->arg[1] >= 0))
            return;
        if (instr->op != AR_OP_LOAD || instr->stage != 2 || instr->part)
            continue;
        const ar_nest_access *access = &nest->accesses[instr->access];
        streams += access->distant && access->step[x] && access->step[x + 1] == 1;
    }
    int rows = streams ? STREAMS / streams : 0;
    if (rows < 2 || nest->extent[x] < 2L * rows)
        return;
    kernel->abreast = (int16_t)rows;
    nest->box_x = ar_min64(nest->box_x * rows, nest->extent[x]);
}

void ar_schedule_cpu(ar_nest *nest)
{
    ar_kernel *kernel = nest->kernel;
    int t = choose_vector_level(nest);
    kernel->vector_level = (int16_t)t;
    kernel->wide = true;
    ar_level *level = &kernel->levels[t];
    level->vector = (int16_t)choose_width(nest);
    /* Four vectors of accumulators hide the latency of adding. Sparse rows wait on their gathers.
     */
    if (t > 0)
        level->lanes = (int16_t)(level->vector * (level->ragged ? 1 : 4));
    if (kernel->level_count > 1)
        split_reduction(nest);
    choose_boxes(nest);
    if (t == 0)
        stage_loads(nest);
    double points = ar_total_points(nest), bytes = 0;
    for (int inner = 1; inner < kernel->level_count; inner++)
        nest->literal[inner] = kernel->levels[inner].axis_count == 1 &&
                               !kernel->levels[inner].ragged && points >= SPECIALISE_POINTS &&
                               nest->points[inner] <= SHORT_AXIS;
    for (int i = 0; i < kernel->access_count; i++) {
        ar_nest_access *access = &nest->accesses[i];
        double footprint = ar_footprint(nest, access);
        bytes += access->store ? footprint : 0;
        access->distant = access->staged < 0 && footprint > (double)nest->target->cache_bytes / 2;
    }
    run_rows_abreast(nest);
    /* The ends of a row are stored plainly, and a cache line written both ways is slow. */
    kernel->streaming = bytes > (double)nest->target->cache_bytes && last_extent(nest, t) >= 1024;
    /* Threads that the work can use: each must get more than it costs to wake. */
    double work = points * (kernel->instr_count - kernel->stage_first[1]) / level->vector;
    nest->groups = work > 1e9 ? 65536 : 1 + (int64_t)(work / 16384);
}
