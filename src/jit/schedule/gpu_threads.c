/* Chooses the vectors of a GPU kernel, and bounds its unrolling. Vectors run along contiguous
 * memory, and are used if all accesses there are aligned, or all but a few loads of a map. */
#include "jit/schedule/gpu_threads.h"

#include "base/util.h"
#include "jit/tuning/gpu.h"

#include <stdlib.h>

/* Marks the accesses with no loaded offset, and no guard that changes along `axis`. Only those can
 * take a vector as a whole. */
static void find_unmasked(const ar_nest *nest, int axis, bool *unmasked)
{
    const ar_kernel *kernel = nest->kernel;
    bool varies[AR_MAX_INSTRS];
    for (int i = 0; i < kernel->access_count; i++)
        unmasked[i] = nest->accesses[i].plain;
    for (int i = 0; i < kernel->instr_count; i++) {
        const ar_instr *instr = &kernel->instrs[i];
        varies[i] = instr->access >= 0 && nest->accesses[instr->access].step[axis];
        for (int a = 0; a < 4; a++)
            varies[i] |= instr->arg[a] >= 0 && varies[instr->arg[a]];
        if (instr->op == AR_OP_LOAD && instr->arg[0] < 0 && instr->arg[1] >= 0)
            unmasked[instr->access] = !varies[instr->arg[1]];
    }
}

static bool is_aligned(const ar_nest *nest, const ar_nest_access *access, int axis, int width)
{
    for (int other = 0; other < nest->kernel->axis_count; other++)
        if (other != axis && access->step[other] % width)
            return false;
    return access->offset % width == 0;
}

bool ar_is_shifted(const ar_kernel *kernel, int access)
{
    for (int i = 0; i < kernel->instr_count; i++) {
        const ar_instr *instr = &kernel->instrs[i];
        if (ar_shifts_position(kernel, instr) && kernel->instrs[instr->arg[0]].access == access)
            return true;
    }
    return false;
}

/* What an access moves for each point. An INDEX counts as an i32. */
static int point_bytes(const ar_nest_access *access)
{
    return ar_dtypes[access->node < 0 ? AR_I32 : access->dtype].size;
}

static bool gains_from_vectors(const ar_nest *nest, int access, int axis)
{
    return nest->accesses[access].step[axis] == 1 &&
           (nest->accesses[access].node >= 0 || ar_is_shifted(nest->kernel, access));
}

static bool is_read_in_vectors(const ar_gpu_scheduler *scheduler, int node)
{
    const ar_nest *nest = scheduler->nest;
    for (int i = 0; i < nest->kernel->access_count; i++)
        if (nest->accesses[i].node == node && scheduler->schedule->accesses[i].vectorised)
            return true;
    return false;
}

/* A stray is a contiguous access that takes no vectors, and so coalesces badly. A map can afford a
 * few such loads, from an array that its vectors bring into the L1 cache. */
static bool are_vectors_worthwhile(const ar_gpu_scheduler *scheduler, int axis)
{
    const ar_nest *nest = scheduler->nest;
    int vectors = 0, strays = 0;
    for (int i = 0; i < nest->kernel->access_count; i++) {
        const ar_nest_access *access = &nest->accesses[i];
        if (access->node < 0 || llabs(access->step[axis]) != 1)
            continue;
        if (scheduler->schedule->accesses[i].vectorised)
            vectors++;
        else if (!access->store && is_read_in_vectors(scheduler, access->node))
            strays++;
        else
            return false;
    }
    return !strays ||
           (nest->kernel->level_count == 1 && ar_gpu_tuning.vectors_per_stray * strays <= vectors);
}

static int widest_vector(const ar_nest *nest, int level)
{
    const ar_level *loop = &nest->kernel->levels[level];
    int64_t bytes = 0;
    for (int i = 0; i < nest->kernel->access_count; i++)
        if (gains_from_vectors(nest, i, ar_last_axis(loop)))
            bytes = ar_max64(bytes, point_bytes(&nest->accesses[i]));
    if (!bytes || loop->ragged)
        return 1;
    return (int)ar_min64(AR_GPU_VECTOR_PARTS, AR_GPU_VECTOR_BYTES / bytes);
}

/* A load that takes every second or third element, such as one channel of an image, coalesces
 * fairly well by itself. Vectors would put the neighbouring threads too far apart. */
static bool spreads_strided_loads(const ar_gpu_scheduler *scheduler, int axis, int width)
{
    const ar_nest *nest = scheduler->nest;
    for (int i = 0; scheduler->large && !nest->tiled && i < nest->kernel->access_count; i++) {
        const ar_nest_access *access = &nest->accesses[i];
        int64_t step = llabs(access->step[axis]), bytes = step * point_bytes(access);
        if (access->node >= 0 && step > 1 && bytes <= AR_SECTOR_BYTES &&
            bytes * width > AR_GPU_VECTOR_BYTES)
            return true;
    }
    return false;
}

/* A large map of one axis may leave some points over, for its last group to take singly. */
static bool suits_width(const ar_gpu_scheduler *scheduler, int axis, int width)
{
    const ar_nest *nest = scheduler->nest;
    /* The copies of a long map would take so many registers that few threads could run. */
    if (nest->kernel->level_count == 1 &&
        (int64_t)nest->kernel->instr_count * width > ar_gpu_tuning.unrolled_instrs)
        return false;
    return (nest->extent[axis] % width == 0 ||
            (scheduler->large && nest->kernel->axis_count == 1)) &&
           are_vectors_worthwhile(scheduler, axis) &&
           !spreads_strided_loads(scheduler, axis, width);
}

void ar_gpu_vectorise(ar_gpu_scheduler *scheduler, int level)
{
    const ar_nest *nest = scheduler->nest;
    int axis = ar_last_axis(&nest->kernel->levels[level]), width = widest_vector(nest, level);
    bool unmasked[AR_MAX_ACCESSES];
    find_unmasked(nest, axis, unmasked);
    for (;; width /= 2) {
        for (int i = 0; i < nest->kernel->access_count; i++)
            scheduler->schedule->accesses[i].vectorised =
                width > 1 && unmasked[i] && gains_from_vectors(nest, i, axis) &&
                is_aligned(nest, &nest->accesses[i], axis, width);
        if (width == 1 || suits_width(scheduler, axis, width))
            break;
    }
    scheduler->schedule->levels[level].vector = (int16_t)width;
}

int16_t ar_gpu_unrolling(const ar_gpu_scheduler *scheduler, int64_t wanted)
{
    const ar_kernel *kernel = scheduler->nest->kernel;
    const ar_gpu_level *mappings = scheduler->schedule->levels;
    int64_t instrs = kernel->instr_count - kernel->stage_first[1];
    for (int level = 0; level < kernel->level_count; level++)
        instrs *= (int64_t)mappings[level].vector * mappings[level].unroll;
    while (wanted > 1 && instrs * wanted > ar_gpu_tuning.unrolled_instrs)
        wanted /= 2;
    return (int16_t)wanted;
}

int64_t ar_gpu_trips(const ar_gpu_scheduler *scheduler, int level)
{
    if (scheduler->tiles && scheduler->tiled_level == level)
        return scheduler->tiles;
    return ar_ceil_div(scheduler->nest->points[level],
                       ar_trip_points(&scheduler->schedule->levels[level]));
}

int64_t ar_gpu_vectors_of(const ar_gpu_scheduler *scheduler, int level)
{
    return scheduler->nest->points[level] / scheduler->schedule->levels[level].vector;
}

int16_t ar_gpu_row_threads(const ar_gpu_scheduler *scheduler, int level, int64_t rows, int64_t most)
{
    const ar_nest *nest = scheduler->nest;
    int64_t each = nest->kernel->levels[level].ragged ? ar_gpu_tuning.ragged_thread_points
                                                      : ar_gpu_tuning.row_thread_points;
    int64_t threads = ar_ceil_pow2(ar_ceil_div(nest->points[level], each));
    while (rows < scheduler->wave / threads && threads < ar_gpu_vectors_of(scheduler, level))
        threads *= 2;
    return (int16_t)ar_min64(threads, most);
}

void ar_gpu_jam_rows(ar_gpu_scheduler *scheduler)
{
    ar_gpu_level *root = &scheduler->schedule->levels[0], *row = root + 1;
    int64_t points = (int64_t)root->vector * row->vector * row->unroll;
    int64_t rows =
        ar_clamp64(ar_gpu_tuning.row_thread_points / points, 1, ar_gpu_tuning.map_unroll);
    root->unroll = ar_gpu_unrolling(scheduler, rows);
}

bool ar_steers(const ar_nest *nest, int node)
{
    const ar_kernel *kernel = nest->kernel;
    bool steering[AR_MAX_INSTRS] = {false};
    for (int i = kernel->instr_count - 1; i >= 0; i--) {
        const ar_instr *instr = &kernel->instrs[i];
        if (steering[i] && instr->op == AR_OP_LOAD && nest->accesses[instr->access].node == node)
            return true;
        bool all = steering[i] || instr->op == AR_OP_LOAD || instr->op == AR_OP_FUNCTION;
        for (int a = 0; a < 4; a++)
            if (instr->arg[a] >= 0)
                steering[instr->arg[a]] |= all || (instr->op == AR_OP_REDUCE && a >= 2);
    }
    return false;
}

bool ar_is_light(const ar_kernel *kernel)
{
    return kernel->instr_count <= ar_gpu_tuning.light_instrs;
}

/* Whether a load has elements of its own for nearly every point. */
static bool is_streamed(const ar_nest *nest, const ar_nest_access *access)
{
    return access->node >= 0 && !access->store &&
           2 * ar_footprint(nest, access) > ar_total_points(nest) * point_bytes(access);
}

int64_t ar_streamed_bytes(const ar_nest *nest)
{
    const ar_kernel *kernel = nest->kernel;
    int64_t bytes = 0, widest = sizeof(float);
    for (int i = 0; i < kernel->access_count; i++) {
        const ar_nest_access *access = &nest->accesses[i];
        bool counts = is_streamed(nest, access);
        for (int j = 0; j < i; j++)
            counts &= nest->accesses[j].node != access->node;
        bytes += counts ? ar_dtypes[access->dtype].size : 0;
        widest = ar_max64(widest, point_bytes(access));
    }
    return bytes ? bytes : widest;
}

int64_t ar_paired_bytes(const ar_nest *nest)
{
    int axis = ar_last_axis(&nest->kernel->levels[1]);
    int64_t bytes = 0;
    for (int i = 0; i < nest->kernel->access_count; i++) {
        const ar_nest_access *access = &nest->accesses[i];
        if (access->node >= 0 && (!access->plain || is_streamed(nest, access)))
            return 0;
        bytes += access->node >= 0 && access->step[axis] ? point_bytes(access) : 0;
    }
    return bytes;
}
