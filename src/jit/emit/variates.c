#include "jit/emit/variates.h"

static const char definitions[] = {
#include "jit/ir/variates.kernel.inc"
};

/* A thread of a GPU takes up to 16 points, and would have a copy of the loops for each. */
static const char *const beginnings[] = {
    [AR_DIALECT_CUDA] = "static __device__ __noinline__",
    [AR_DIALECT_OPENCL] = "static __attribute__((noinline))",
    [AR_DIALECT_C] = "INLINE",
};

static ar_dtype parameter_type(const ar_kernel *kernel, const ar_instr *instr)
{
    return kernel->instrs[instr->arg[1]].type;
}

static void print_in_type(ar_text *out, const ar_kernel *kernel, const ar_target *target,
                          ar_dtype type)
{
    bool used = false;
    for (const ar_instr *instr = kernel->instrs; instr < kernel->instrs + kernel->instr_count;
         instr++)
        used |= instr->op == AR_OP_VARIATE && parameter_type(kernel, instr) == type;
    if (used)
        ar_text_add(out,
                    "#define real %s\n#define NAMED(name) variate_##name##_%s\n"
                    "#define LITERAL(x) %s\n#define VARIATE %s\n%s",
                    ar_type_name(type), ar_type_name(type), type == AR_F32 ? "x##f" : "x",
                    beginnings[target->dialect], definitions);
}

void ar_print_variates(ar_text *out, const ar_kernel *kernel, const ar_target *target)
{
    print_in_type(out, kernel, target, AR_F32);
    print_in_type(out, kernel, target, AR_F64);
}

ar_label ar_variate_name(const ar_kernel *kernel, const ar_instr *instr)
{
#define NAME(constant, function, result) #function,
    static const char *const names[] = {AR_VARIATES(NAME)};
    return ar_label_of("variate_%s_%s", names[instr->part],
                       ar_type_name(parameter_type(kernel, instr)));
}
