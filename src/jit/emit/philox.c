/* Prints the definition in jit/ir/philox.h, which the interpreter is compiled from too. */
#include "jit/emit/philox.h"

#include "jit/emit/emit.h"
#include "jit/ir/philox.h"

/* Left to itself, NVIDIA's compiler makes a 64-bit multiplication of it. */
static const char ptx_product[] =
    "INLINE u64 wide_product(u32 a, u32 b) { u64 p; "
    "asm(\"mul.wide.u32 %0, %1, %2;\" : \"=l\"(p) : \"r\"(a), \"r\"(b)); return p; }";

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
        ar_text_add(out, "%s\n%s\n",
                    target->has_ptx ? ptx_product : AR_EXPAND_AND_QUOTE(AR_WIDE_PRODUCT_DEFINITION),
                    AR_EXPAND_AND_QUOTE(AR_PHILOX_DEFINITION));
}
