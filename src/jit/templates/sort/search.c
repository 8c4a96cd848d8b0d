/* Binary search, with a thread for each query. */
#include "base/util.h"
#include "jit/emit/dialect.h"
#include "jit/templates/sort/sort.h"

#define GROUP_SIZE 256

static const char grades[] =
    "typedef struct { u64 sign, infinity, flip; } key_order;\n"
    "INLINE word grade_of(key_order order, word x) {\n"
    "  word sign = (word)order.sign, infinity = (word)order.infinity, magnitude = x & ~sign;\n"
    "  word offset = magnitude > infinity ? infinity + 1 : x & sign ? 0 - magnitude : magnitude;\n"
    "  return (sign + offset) ^ (word)order.flip;\n"
    "}\n";

void ar_print_order(ar_text *out, const ar_target *target, int64_t key_bytes)
{
    ar_print_types(out, target);
    ar_print_dialect(out, target);
    ar_text_add(out, "typedef u%d key;\ntypedef u%d word;\n%s", 8 * (int)key_bytes,
                key_bytes == 8 ? 64 : 32, grades);
}

static const char search_arguments[] =
    "typedef struct { key_order order; i64 key_bytes, length, count, right; } argument_list;\n";

static const char search_body[] =
    "  i64 query = (i64)GROUP * THREADS + THREAD, low = 0;\n"
    "  if (query >= arguments.count) return;\n"
    "  word wanted = grade_of(arguments.order, queries[query]);\n"
    "  for (i64 left = arguments.length; left > 0; left >>= 1) {\n"
    "    word seen = grade_of(arguments.order, keys[low + (left >> 1)]);\n"
    "    if (seen < wanted || (arguments.right && seen == wanted)) low += (left + 1) >> 1;\n"
    "  }\n"
    "  places[query] = low;\n"
    "}\n";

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
    pass.group_size = (int)ar_min64(GROUP_SIZE, target->max_group_size);
    pass.groups = ar_ceil_div(search->count, pass.group_size);
    ar_text source = {0};
    ar_print_order(&source, target, search->key_bytes);
    ar_text_add(&source, "#define THREADS %d\n%s", pass.group_size, search_arguments);
    ar_open_kernel(&source, target, pass.group_size,
                   "GLOBAL const key *keys, GLOBAL const key *queries, GLOBAL i64 *places");
    ar_text_add(&source, "%s", search_body);
    ar_add_source(builder, &source, &pass);
}

const ar_template ar_search_template = {build};
