/* A thread's terms in one trip are a block. The accumulator is prepared once for all of them, so
 * their steps have no branch. */
#include "jit/emit/gpu/compounds.h"

#include "jit/emit/compounds.h"

/* The condition that a term counts. */
static const char *liveness(const ar_gpu_writer *writer, const ar_instr *instr, ar_copy copy)
{
    int level = ar_instr_level(writer->kernel, instr);
    return ar_text_fragment(
        writer->out, "(ok%d_%d & %s)", level,
        copy.point[level] / writer->schedule->levels[level].vector,
        ar_presence_of(instr) < 0 ? "1" : ar_gpu_operand(writer, instr, 1, copy).text);
}

static void prepare(const ar_gpu_writer *writer, const ar_compound *into, ar_copy copy)
{
    const ar_instr *instr = into->instr;
    ar_text *out = writer->out;
    int level = ar_instr_level(writer->kernel, instr);
    ar_text_line(out, "{");
    ar_text_line(out, "%s largest = 0; int some = 0;", ar_type_name(instr->type));
    for (; copy.point[level] < ar_gpu_copy_count(writer, 1u << level); copy.point[level]++) {
        ar_label term = ar_gpu_operand(writer, instr, 0, copy);
        const char *live = liveness(writer, instr, copy);
        ar_text_line(out, "largest = (%s & (fabs(%s) > fabs(largest))) ? %s : largest; some |= %s;",
                     live, term.text, term.text, live);
    }
    ar_text_line(out, "%s", ar_compound_prepare(out, into, "largest", "some"));
    ar_text_line(out, "}");
}

/* The first field does the work of all. */
void ar_gpu_step_compound(ar_gpu_writer *writer, int reduce, ar_copy copy)
{
    const ar_instr *instr = &writer->kernel->instrs[reduce];
    ar_text *out = writer->out;
    if (instr->part)
        return;
    ar_compound into = {instr, false, {NULL}};
    for (int i = 0; i < ar_compound_fields(instr->combine); i++)
        into.fields[i] =
            ar_text_fragment(out, "%s", ar_gpu_name(writer, 'v', reduce + i, copy).text);
    if (copy.point[ar_instr_level(writer->kernel, instr)] == 0)
        prepare(writer, &into, copy);
    ar_label parts[2] = {{""}, {""}};
    for (int i = 0; i < ar_compound_parts(instr->combine); i++)
        parts[i] = ar_gpu_operand(writer, instr, i, copy);
    const char *term[2] = {parts[0].text, parts[1].text};
    ar_text_line(out, "%s", ar_compound_step(out, &into, term, liveness(writer, instr, copy)));
}
