/* Prints the definition in jit/ir/philox.h, which the interpreter is compiled from too. */
#include "jit/emit/philox.h"

static const char definition[] = {
#include "jit/emit/prelude/philox.kernel.inc"
};

bool ar_uses_philox(const ar_kernel *kernel)
{
    for (int i = 0; i < kernel->instr_count; i++)
        if (kernel->instrs[i].op == AR_OP_PHILOX)
            return true;
    return false;
}

void ar_print_philox(ar_text *out, const ar_kernel *kernel, const ar_target *target)
{
    if (ar_uses_philox(kernel))
        ar_text_add(out, "#define AR_HAS_PTX %d\n%s", target->has_ptx, definition);
}
