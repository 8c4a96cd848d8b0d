/* The launch of a binary search. */
#include "base/util.h"
#include "jit/templates/common/source.h"
#include "jit/templates/sort/sort.h"

#define THREADS 256

static const char search_kernel[] = {
#include "jit/templates/sort/search.kernel.inc"
};

static void build(ar_builder *builder, const void *problem)
{
    const ar_search_problem *search = problem;
    const ar_target *target = builder->target;
    ar_pass pass = {{"search"},
                    AR_BUFFERS(builder->inputs[0], builder->inputs[1], builder->outputs[0]),
                    .read_count = 2};
    if (target->dialect == AR_DIALECT_C) {
        ar_add_routine(builder, AR_ROUTINE_SEARCH, search, sizeof *search, &pass);
        return;
    }
    pass.arguments = search;
    pass.argument_bytes = sizeof *search;
    pass.group_size = ar_group_size(target, THREADS);
    pass.groups = ar_ceil_div(search->count, pass.group_size);
    ar_text source = ar_begin_source(target, pass.group_size);
    ar_define_keys(&source, search->key_bytes);
    ar_add_kernel(builder, &source, search_kernel, &pass);
}

const ar_template ar_search_template = {build};
