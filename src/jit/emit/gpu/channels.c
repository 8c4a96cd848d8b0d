/* A point has a row of `pitch` cells. That is odd, so the threads of a warp meet in no bank. */
#include "jit/emit/gpu/channels.h"

static const ar_access *first_channel(const ar_gpu_writer *writer)
{
    int number = 0;
    while (writer->schedule->accesses[number].channel != 1)
        number++;
    return &ar_kernel_accesses(writer->kernel)[number];
}

void ar_gpu_declare_channels(ar_gpu_writer *writer)
{
    ar_text_line(writer->out, "SHARED %s channels[%d];", ar_type_name(first_channel(writer)->dtype),
                 ar_trip_points(&writer->schedule->levels[0]) * writer->schedule->pitch);
}

void ar_gpu_print_channel(ar_gpu_writer *writer, const ar_instr *store, ar_copy copy)
{
    const ar_gpu_schedule *schedule = writer->schedule;
    ar_text_line(writer->out, "channels[(lane0 + %d) * %d + %d] = %s;",
                 copy.point[0] * schedule->group_size, schedule->pitch,
                 schedule->accesses[store->access].channel - 1,
                 ar_gpu_operand(writer, store, 0, copy).text);
}

void ar_gpu_write_channels(ar_gpu_writer *writer)
{
    const ar_gpu_schedule *schedule = writer->schedule;
    const ar_access *access = first_channel(writer);
    ar_text *out = writer->out;
    int trip = ar_trip_points(&schedule->levels[0]), count = schedule->channels;
    ar_text_line(out, "BARRIER;");
    ar_text_add(out, "#pragma unroll\n");
    ar_text_line(out, "for (int k = 0; k < %d; k += %d) {", trip * count, schedule->group_size);
    ar_text_line(out, "const idx e = (idx)thread + k;");
    ar_text_line(out, "if (e >= (%s - root * %d) * %d) continue;",
                 ar_ref_text(writer->kernel->levels[0].size).text, trip, count);
    ar_text_line(out, "idx at = %s + root * %d + e;", ar_ref_text(access->offset).text,
                 trip * count);
    if (writer->kernel->checked)
        ar_text_line(out, "at = ar_checked(watch, %d, at, 1);", access->buffer);
    ar_text_line(out, "b%d[at] = channels[e + (u32)e / %d * %d];", access->buffer, count,
                 schedule->pitch - count);
    ar_text_line(out, "}");
}
