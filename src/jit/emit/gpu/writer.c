/* Numbers and names the copies of a GPU kernel's values. */
#include "jit/emit/gpu/writer.h"

ar_gpu_writer ar_make_gpu_writer(ar_text *out, const ar_kernel *kernel, const ar_target *target)
{
    ar_gpu_writer writer = {
        .out = out, .kernel = kernel, .schedule = ar_gpu_schedule_of(kernel), .target = target};
    for (int level = 0; level < kernel->level_count; level++)
        if (writer.schedule->levels[level].vector > 1)
            writer.vector_level = level;
    return writer;
}

static int copies_in(const ar_gpu_writer *writer, int level)
{
    const ar_gpu_level *mapping = &writer->schedule->levels[level];
    return mapping->unroll * mapping->vector;
}

int ar_gpu_copy_count(const ar_gpu_writer *writer, unsigned levels)
{
    int count = 1;
    for (int level = 0; level < writer->kernel->level_count; level++)
        if (levels >> level & 1)
            count *= copies_in(writer, level);
    return count;
}

ar_copy ar_gpu_copy(const ar_gpu_writer *writer, unsigned levels, int number)
{
    ar_copy copy = {{0}};
    for (int level = writer->kernel->level_count - 1; level >= 0; level--)
        if (levels >> level & 1) {
            copy.point[level] = number % copies_in(writer, level);
            number /= copies_in(writer, level);
        }
    return copy;
}

ar_label ar_gpu_name(const ar_gpu_writer *writer, char letter, int value, ar_copy copy)
{
    const ar_kernel *kernel = writer->kernel;
    int number = 0;
    for (int level = 0; level < kernel->level_count; level++)
        if (kernel->instrs[value].levels >> level & 1)
            number = number * copies_in(writer, level) + copy.point[level];
    return ar_label_of("%c%d_%d", letter, value, number);
}

ar_label ar_gpu_operand(const ar_gpu_writer *writer, const ar_instr *instr, int which, ar_copy copy)
{
    return ar_gpu_name(writer, 'v', instr->arg[which], copy);
}

const char *ar_gpu_store_condition(const ar_gpu_writer *writer, int last, ar_copy copy)
{
    const char *all = "";
    for (int level = 0; level < writer->kernel->level_count; level++) {
        const char *joint = level ? " && " : "";
        if (level <= last)
            all = ar_text_fragment(writer->out, "%s%sok%d_%d", all, joint, level,
                                   copy.point[level] / writer->schedule->levels[level].vector);
        else if (writer->schedule->levels[level].threads > 1)
            all = ar_text_fragment(writer->out, "%s%slane%d == 0", all, joint, level);
    }
    return all;
}

int ar_gpu_access_width(const ar_gpu_writer *writer, int access)
{
    const ar_gpu_schedule *schedule = writer->schedule;
    return schedule->accesses[access].vectorised ? schedule->levels[writer->vector_level].vector
                                                 : 1;
}

bool ar_gpu_is_roomy(const ar_gpu_writer *writer)
{
    return writer->schedule->resident_groups && writer->target->dialect == AR_DIALECT_CUDA;
}
