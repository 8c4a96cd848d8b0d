/* Picks a target's table, and combines its thresholds with the facts of the device. */
#include "jit/tuning/thresholds.h"

#include "base/util.h"
#include "jit/tuning/cpu.h"
#include "jit/tuning/gpu.h"

const ar_thresholds *ar_thresholds_of(const ar_target *target)
{
    return target->dialect == AR_DIALECT_C ? &ar_cpu_tuning.common : &ar_gpu_tuning.common;
}

/* A whole group shares a row. Without groups, one thread has it. */
int64_t ar_row_limit(const ar_target *target)
{
    return ar_thresholds_of(target)->held_row_points * ar_max64(1, target->max_group_size);
}

int64_t ar_column_limit(const ar_target *target)
{
    return ar_row_limit(target) / ar_thresholds_of(target)->held_columns;
}

bool ar_widens_svd(const ar_target *target, int64_t side)
{
    const ar_thresholds *thresholds = ar_thresholds_of(target);
    return side >= thresholds->wide_svd_side && target->f64_slowdown > 0 &&
           target->f64_slowdown <= thresholds->wide_svd_slowdown;
}
