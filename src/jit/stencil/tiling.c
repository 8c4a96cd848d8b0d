/* Picks the shape of a stencil's tiles, by estimating the time of each that fits the device. */
#include "base/util.h"
#include "jit/ir/gpu_schedule.h"
#include "jit/stencil/chain.h"
#include "jit/tuning/gpu.h"

#include <math.h>
#include <stdlib.h>

/* Instructions that find a position on the grid. */
#define POSITION_INSTRS 5
/* Of a thread, for coordinates, positions and partial results: in all, and for each point. */
#define OWN_REGISTERS 20
#define POINT_REGISTERS 2
#define MOST_POINTS 8

/* What one thread does in a trip, and what it needs. A register holds 4 bytes. */
typedef struct {
    double loaded_bytes, stored_bytes;
    double cached_bytes; /* that pass through shared memory or the L1 cache, which are one unit */
    double instrs;
    int64_t statements, registers, barriers;
    size_t shared_bytes; /* of a group */
} trip;

static int points_of(const ar_stencil_instr *value, const ar_tiling *tiling)
{
    return ar_copies(value, tiling, AR_Z) * ar_copies(value, tiling, AR_Y);
}

static double arithmetic_of(const ar_stencil_instr *value, const ar_target *target)
{
    if (value->instr.op > AR_OP_CAST || !value->axes)
        return 0;
    int slowdown = value->instr.type == AR_F64 ? (int)ar_max64(target->f64_slowdown, 2) : 1;
    return (double)ar_ops[value->instr.op].cost * slowdown;
}

/* The most registers that hold results across a barrier. Elsewhere, the compiler can take one point
 * after another. */
static int64_t live_registers(const ar_stencil *stencil)
{
    bool live[AR_MAX_INSTRS] = {false};
    int64_t now = 0, most = 0;
    for (int i = stencil->instr_count - 1; i >= 0; i--) {
        const ar_stencil_instr *value = &stencil->instrs[i];
        for (int a = -1; a < 3 && (a < 0 || value->instr.arg[a] >= 0); a++) {
            int which = a < 0 ? i : value->instr.arg[a];
            const ar_stencil_instr *held = &stencil->instrs[which];
            if (held->axes && live[which] == (a < 0))
                now += (a < 0 ? -1 : 1) * points_of(held, &stencil->tiling) *
                       ar_dtypes[held->instr.type].size / 4;
            live[which] = a >= 0;
        }
        most = value->barrier ? ar_max64(most, now) : most;
    }
    return most;
}

static void count_exchange(const ar_stencil *stencil, const ar_stencil_instr *value, trip *sum)
{
    const ar_tiling *tiling = &stencil->tiling;
    int bytes = ar_dtypes[value->instr.type].size;
    int64_t read = ar_shift(value, AR_X)
                       ? tiling->points[AR_Y]
                       : ar_min64(labs(ar_shift(value, AR_Y)), tiling->points[AR_Y]);
    int64_t accesses =
        read * ar_copies(value, tiling, AR_Z) + (int64_t)value->shared_rows * tiling->points[AR_Y];
    sum->cached_bytes += (double)(accesses * bytes);
    sum->instrs += (double)accesses;
    sum->barriers += value->barrier;
    if (value->shared_rows)
        sum->shared_bytes += (size_t)bytes * (size_t)ar_shared_elements(stencil, value);
}

/* A load that varies along Z is made a trip ahead, and so has a second set of registers. One that
 * does not vary along X is the same for a warp, and costs the memory nothing. */
static void count_access(const ar_stencil_instr *value, int points, trip *sum)
{
    bool loads = value->instr.op == AR_OP_LOAD;
    int size =
        ar_dtypes[loads ? ar_dtypes[value->box.dtype].part : (ar_dtype)value->box.dtype].size;
    sum->registers += loads ? points * ar_dtypes[value->instr.type].size / 4 : 0;
    if (!ar_varies(value, AR_Z))
        return;
    sum->instrs += POSITION_INSTRS * points;
    sum->cached_bytes += 2.0 * size * points; /* a warp's access straddles two lines */
    *(loads ? &sum->loaded_bytes : &sum->stored_bytes) +=
        ar_varies(value, AR_X) ? size * points : 0;
}

static trip count_trip(const ar_stencil *stencil, const ar_target *target)
{
    const ar_tiling *tiling = &stencil->tiling;
    trip sum = {.registers =
                    OWN_REGISTERS + live_registers(stencil) +
                    (int64_t)POINT_REGISTERS * tiling->points[AR_Z] * tiling->points[AR_Y]};
    for (int i = 0; i < stencil->instr_count; i++) {
        const ar_stencil_instr *value = &stencil->instrs[i];
        int points = points_of(value, tiling);
        int kept =
            value->depth * ar_copies(value, tiling, AR_Y) * ar_dtypes[value->instr.type].size / 4;
        sum.statements += points;
        sum.registers += kept;
        sum.instrs += kept + arithmetic_of(value, target) * points;
        count_exchange(stencil, value, &sum);
        if (value->instr.op == AR_OP_LOAD || value->instr.op == AR_OP_STORE)
            count_access(value, points, &sum);
    }
    return sum;
}

/* Groups that run at once on a compute unit. */
static int64_t resident_groups(const trip *each, int threads, const ar_target *target)
{
    int64_t by_memory = ar_gpu_tuning.unit_shared_groups * (int64_t)target->shared_bytes /
                        ar_max64((int64_t)each->shared_bytes, 1);
    return ar_min64(ar_gpu_tuning.unit_registers / (each->registers * threads), by_memory);
}

/* A long walk spends less on its first rows, and a short one leaves less of the device idle at the
 * end. Gives the trips of a walk. */
static int64_t cut_walks(ar_stencil *stencil, int64_t resident)
{
    ar_tiling *tiling = &stencil->tiling;
    for (int axis = AR_Y; axis <= AR_X; axis++)
        tiling->tiles[axis] =
            (int32_t)ar_ceil_div(stencil->period[axis], ar_stored_extent(stencil, axis));
    int64_t length = stencil->rank == 1 ? tiling->tiles[AR_X] : stencil->period[AR_Z];
    tiling->tiles[AR_X] = stencil->rank == 1 ? 1 : tiling->tiles[AR_X];
    int64_t step = tiling->points[AR_Z], early = stencil->halo[AR_Z];
    double best = ar_square_root(2.0 * (double)((early + step) * length) * tiling->tiles[AR_Y] *
                                 tiling->tiles[AR_X] / (double)resident);
    int64_t walks = ar_ceil_div(length, (int64_t)best + 1);
    int64_t trips = ar_ceil_div(ar_ceil_div(length, walks) + early, step);
    tiling->rows = (int32_t)(trips * step - early);
    tiling->tiles[AR_Z] = (int32_t)ar_ceil_div(length, tiling->rows);
    return trips;
}

/* Memory and arithmetic overlap, but not fully, so times are added as the sides of a triangle. */
static double overlapped(double a, double b)
{
    return ar_square_root(a * a + b * b);
}

static double time_with(ar_stencil *stencil, ar_tiling tiling, const ar_target *target)
{
    int threads = tiling.threads[AR_Y] * tiling.threads[AR_X];
    for (int axis = AR_Y; axis <= AR_X; axis++)
        if (ar_tile_extent(&tiling, axis) <= 2 * stencil->halo[axis])
            return INFINITY;
    ar_set_tiling(stencil, &tiling);
    trip each = count_trip(stencil, target);
    int64_t resident = resident_groups(&each, threads, target);
    if (each.registers > ar_gpu_tuning.chain_registers ||
        each.shared_bytes > target->shared_bytes || each.statements > ar_gpu_tuning.chain_instrs ||
        !resident)
        return INFINITY;
    double trips = (double)cut_walks(stencil, resident * target->compute_units);
    const int32_t *tiles = stencil->tiling.tiles;
    double groups = (double)tiles[AR_Z] * tiles[AR_Y] * tiles[AR_X], all = groups * threads * trips;
    double useful = ar_grid_points(stencil) / (tiling.points[AR_Z] * tiling.points[AR_Y]);
    /* About half of what neighbouring tiles both load is still in the cache. */
    double memory = each.loaded_bytes * (all + useful) / 2 + each.stored_bytes * useful;
    double latency = overlapped(ar_gpu_tuning.load_wait_bytes,
                                (double)each.barriers * ar_gpu_tuning.barrier_wait_bytes);
    double waiting = groups * (trips + 1) * latency / (double)resident;
    double computing = each.instrs / ar_gpu_tuning.instrs_per_byte;
    double loading = each.cached_bytes / ar_gpu_tuning.cached_bytes_per_byte;
    double work = all * (computing > loading ? computing : loading);
    double idle = (double)(resident * target->compute_units) / (2 * groups);
    return overlapped(overlapped(memory, waiting), work) * (1 + idle);
}

double ar_choose_tiling(ar_stencil *stencil, const ar_target *target)
{
    int most = (int)ar_min64(ar_gpu_tuning.group_threads, target->max_group_size);
    bool deep = stencil->rank == 3;
    double least = INFINITY;
    ar_tiling best = {0};
    for (int width = most; width >= AR_WARP; width /= 2)
        for (int rows = 1; rows <= MOST_POINTS; rows *= 2)
            for (int lines = 1; lines <= (deep ? MOST_POINTS / rows : 1); lines *= 2) {
                ar_tiling tiling = {{1, deep ? most / width : 1, width},
                                    .points = {rows, lines, 1}};
                double time = time_with(stencil, tiling, target);
                best = time < least ? stencil->tiling : best;
                least = time < least ? time : least;
            }
    ar_set_tiling(stencil, &best);
    return least;
}

double ar_time_of_passes(const ar_stencil *stencil, const ar_target *target, double bytes)
{
    double instrs = 0;
    for (int i = 0; i < stencil->instr_count; i++)
        instrs += arithmetic_of(&stencil->instrs[i], target);
    return overlapped(ar_gpu_tuning.stencil_slowdown * bytes,
                      ar_grid_points(stencil) * instrs / ar_gpu_tuning.instrs_per_byte);
}
