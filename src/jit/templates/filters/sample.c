#include "jit/templates/filters/sample.h"

#include "base/util.h"
#include "jit/emit/dialect.h"

#define GROUP_SIZE 128

#define AR_PORTABLE(...) #__VA_ARGS__ "\n",
static const char *const arithmetic[] = {
#include "jit/templates/filters/sample.def"
    NULL};

static const char body[] = "  i64 item = (i64)GROUP * THREADS + THREAD;\n"
                           "  if (item < arguments.batch * arguments.points * arguments.inner)\n"
                           "    out[item] = sample(&arguments, in, coordinates, item);\n"
                           "}\n";

static void build(ar_builder *builder, const void *problem)
{
    const ar_sample_problem *p = problem;
    const ar_target *target = builder->target;
    ar_pass pass = {{"sample"},
                    AR_BUFFERS(builder->inputs[0], builder->inputs[1], builder->outputs[0]),
                    .read_count = 2};
    if (target->dialect == AR_DIALECT_C) {
        ar_add_routine(builder, AR_ROUTINE_SAMPLE, p, sizeof *p, &pass);
        return;
    }
    pass.arguments = p;
    pass.argument_bytes = sizeof *p;
    pass.group_size = (int)ar_min64(GROUP_SIZE, target->max_group_size);
    pass.groups = ar_ceil_div(p->batch * p->points * p->inner, pass.group_size);
    int bits = 8 * (int)p->bytes;
    ar_text source = ar_begin_portable(target, pass.group_size, AR_QUOTE(AR_SAMPLE_FIELDS));
    ar_text_add(&source,
                "typedef f%d real;\ntypedef f%d place;\n#define REAL_OF(x) as_f%d((u%d)(x))\n"
                "#define NAMED(name) name\n",
                bits, target->has_f64 ? 64 : 32, bits, bits);
    ar_print_pieces(&source, arithmetic);
    ar_open_kernel(&source, target, pass.group_size,
                   "GLOBAL const real *in, GLOBAL const place *coordinates, GLOBAL real *out");
    ar_text_add(&source, "%s", body);
    ar_add_source(builder, &source, &pass);
}

const ar_template ar_sample_template = {build};
