/* Prints Philox for whole vectors, in the kernels that use it. */
#include "jit/emit/cpu/philox.h"

#include "jit/emit/philox.h"

static const char definition[] = {
#include "jit/emit/prelude/cpu_philox.kernel.inc"
};

void ar_cpu_print_vector_philox(const ar_cpu_writer *writer)
{
    if (ar_uses_philox(writer->kernel))
        ar_text_add(writer->out, "%s", definition);
}
