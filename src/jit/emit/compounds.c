/* Prints compound accumulators from the same text that the interpreter is compiled from. */
#include "jit/emit/compounds.h"

#include "jit/emit/emit.h"

static const char source[] = {
#include "jit/ir/compounds.kernel.inc"
};

static bool has_compound(const ar_kernel *kernel, ar_dtype type)
{
    for (const ar_instr *instr = kernel->instrs; instr < kernel->instrs + kernel->instr_count;
         instr++)
        if (instr->op == AR_OP_REDUCE && ar_compound_fields(instr->combine) && instr->type == type)
            return true;
    return false;
}

void ar_print_compounds(ar_text *out, const ar_kernel *kernel, const ar_target *target, int lanes)
{
    bool gpu = target->dialect != AR_DIALECT_C;
    for (int bits = 32; bits <= 64; bits *= 2) {
        const char *prefix = lanes > 1 ? "v" : "";
        if (!has_compound(kernel, bits == 32 ? AR_F32 : AR_F64))
            continue;
        ar_text_add(out,
                    "#define REAL_BITS %d\n#define LANE_COUNT %d\n#define ON_GPU %d\n"
                    "#define NAMED(name) ar_##name##_%sf%d\n#define FUSED %s\n%s",
                    bits, lanes, gpu, prefix, bits,
                    gpu ? "fma" : ar_label_of("%sfma_f%d", prefix, bits).text, source);
    }
}

static const char *type_of(ar_text *out, const ar_compound *sum)
{
    return ar_text_fragment(out, "%s%s", sum->vector ? "v" : "", ar_type_name(sum->instr->type));
}

static const char *array_of(ar_text *out, const ar_compound *sum, const char *name,
                            const char *const *values, int count)
{
    const char *list = values[0];
    for (int i = 1; i < count; i++)
        list = ar_text_fragment(out, "%s, %s", list, values[i]);
    return ar_text_fragment(out, "%s %s[] = {%s}; ", type_of(out, sum), name, list);
}

/* The fields pass through an array, which the compiler keeps in registers. */
static const char *call(ar_text *out, const ar_compound *into, const char *before,
                        const char *function, const char *arguments)
{
    int fields = ar_compound_fields(into->instr->combine);
    const char *text = ar_text_fragment(
        out, "%s%sar_%s_%s_%s(own, %s);", before, array_of(out, into, "own", into->fields, fields),
        ar_ops[into->instr->combine].name, function, type_of(out, into), arguments);
    for (int i = 0; i < fields; i++)
        text = ar_text_fragment(out, "%s %s = own[%d];", text, into->fields[i], i);
    return ar_text_fragment(out, "{ %s }", text);
}

const char *ar_compound_prepare(ar_text *out, const ar_compound *into, const char *largest,
                                const char *live)
{
    return call(out, into, "", "prepare", ar_text_fragment(out, "%s, %s", largest, live));
}

const char *ar_compound_step(ar_text *out, const ar_compound *into, const char *const *term,
                             const char *live)
{
    const char *parts = array_of(out, into, "term", term, ar_compound_parts(into->instr->combine));
    return call(out, into, parts, "step", ar_text_fragment(out, "term, %s", live));
}

const char *ar_compound_merge(ar_text *out, const ar_compound *into, const char *const *other)
{
    return call(out, into,
                array_of(out, into, "other", other, ar_compound_fields(into->instr->combine)),
                "merge", "other");
}
