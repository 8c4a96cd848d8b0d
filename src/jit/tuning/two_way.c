/* Combines the thresholds of two-way kernels with the facts of a device. */
#include "jit/tuning/two_way.h"

#include "base/dtype.h"
#include "base/util.h"
#include "jit/tuning/cpu.h"
#include "jit/tuning/gpu.h"

/* Tasks are equal, but for the last. Their number follows from the shape alone. */
static int64_t cpu_parts(int64_t rows, int64_t columns)
{
    const ar_thresholds *common = &ar_cpu_tuning.common;
    int64_t each =
        ar_clamp64(rows / ar_cpu_tuning.two_way_tasks, common->part_rows, common->longest_chain);
    int64_t most = ar_max64(ar_cpu_tuning.two_way_tasks, common->partial_results / columns);
    int64_t parts = ar_clamp64(rows / each, ar_cpu_tuning.two_way_least_tasks, most);
    return ar_ceil_div(rows, ar_ceil_div(rows, parts));
}

/* Every compute unit gets the same number of groups, and enough of them to keep it busy. */
static int64_t gpu_parts(const ar_target *target, int64_t rows, int64_t columns)
{
    const ar_gpu_thresholds *tuning = &ar_gpu_tuning;
    int64_t threads =
        ar_max64(tuning->group_threads, ar_ceil_pow2(columns / tuning->row_thread_points));
    int64_t groups = rows / tuning->common.part_rows / target->compute_units;
    return target->compute_units *
           ar_clamp64(groups, ar_ceil_div(tuning->busy_threads, threads), tuning->two_way_groups);
}

int64_t ar_two_way_parts(const ar_target *target, int64_t rows, int64_t columns, ar_dtype dtype)
{
    const ar_thresholds *thresholds = ar_thresholds_of(target);
    bool cpu = target->dialect == AR_DIALECT_C;
    if (rows * columns < thresholds->two_way_points * (cpu ? 1 : target->compute_units) ||
        columns < thresholds->two_way_columns || columns > ar_row_limit(target) ||
        columns * ar_dtypes[dtype].size > ar_two_way_bytes(target))
        return 0;
    int64_t parts = cpu ? cpu_parts(rows, columns) : gpu_parts(target, rows, columns);
    return rows >= parts * thresholds->least_part_rows ? parts : 0;
}

int64_t ar_two_way_bytes(const ar_target *target)
{
    return ar_thresholds_of(target)->held_partial_bytes * ar_max64(1, target->max_group_size);
}

/* Neighbouring threads then take neighbouring rows, which leaves fewer to share each row. */
bool ar_holds_strided_row(const ar_target *target, int64_t columns, ar_dtype dtype)
{
    return columns * ar_dtypes[dtype].size <=
           ar_gpu_tuning.two_way_thread_bytes *
               (target->max_group_size / ar_gpu_tuning.two_way_strided_rows);
}
