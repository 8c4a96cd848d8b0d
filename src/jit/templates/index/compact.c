/* A group turns its tile of the mask into words of 32 bits. An element's place is then the count
 * before its word, and that of the lower bits. No group waits for another. */
#include "jit/templates/index/compact.h"

#include "base/util.h"
#include "jit/emit/dialect.h"
#include "jit/templates/common/source.h"

#define THREADS 256
/* Of elements that a thread has in flight. */
#define BATCH_BYTES 32

static const char declarations[] = "typedef struct { i64 length, bytes; } argument_list;\n"
                                   "#define WORDS (TILE / 32)\n"
                                   "#define RAKE 16\n";

/* Leaves in `counts` the true elements before each word within its run, and in `runs` those of each
 * run. */
static const char count_words[] =
    "  SHARED u32 bits[WORDS], counts[WORDS], runs[WORDS / RAKE];\n"
    "  const i64 first = (i64)GROUP * TILE, left = arguments.length - first;\n"
    "  SHARE(i, WORDS) bits[i] = true_bits(mask + first + 32 * i, 32, left - 32 * i);\n"
    "  BARRIER;\n"
    "  SHARE(run, WORDS / RAKE) {\n"
    "    u32 total = 0;\n"
    "    EACH(i, RAKE) { counts[run * RAKE + i] = total; total += ONES(bits[run * RAKE + i]); }\n"
    "    runs[run] = total;\n"
    "  }\n"
    "  BARRIER;\n";

static const char give_count[] = "  if (THREAD == 0) {\n"
                                 "    u32 total = 0;\n"
                                 "    EACH(run, WORDS / RAKE) total += runs[run];\n"
                                 "    results[GROUP] = total;\n"
                                 "  }\n"
                                 "}\n";

static const char give_elements[] =
    "  SHARE(i, WORDS) {\n"
    "    u32 total = counts[i];\n"
    "    EACH(run, WORDS / RAKE) if (run < i / RAKE) total += runs[run];\n"
    "    counts[i] = total;\n"
    "  }\n"
    "  GLOBAL T *to = results + (GROUP ? ends[GROUP - 1] : 0);\n"
    "  BARRIER;\n"
    "  for (u32 start = THREAD; start < TILE; start += BATCH * THREADS) {\n"
    "    T batch[BATCH];\n"
    "    u32 kept = 0;\n"
    "    EACH(k, BATCH) {\n"
    "      u32 i = start + k * THREADS;\n"
    "      kept |= (bits[i / 32] >> i % 32 & 1) << k;\n"
    "      if (kept >> k & 1) batch[k] = ELEMENT(first + i);\n"
    "    }\n"
    "    EACH(k, BATCH) if (kept >> k & 1) {\n"
    "      u32 i = start + k * THREADS;\n"
    "      to[counts[i / 32] + ONES(bits[i / 32] & ((1u << i % 32) - 1))] = batch[k];\n"
    "    }\n"
    "  }\n"
    "}\n";

static ar_pass describe(const ar_builder *builder, const char *name, const ar_compaction *problem,
                        const int *slots, int count)
{
    return (ar_pass){.name = ar_label_of("%s", name),
                     .buffers = slots,
                     .buffer_count = count,
                     .read_count = count - 1,
                     .arguments = problem,
                     .argument_bytes = sizeof *problem,
                     .groups = ar_ceil_div(problem->length, AR_MASK_TILE),
                     .group_size = (int)ar_min64(THREADS, builder->target->max_group_size)};
}

static ar_text begin_source(const ar_target *target, const ar_pass *pass)
{
    ar_text out = ar_begin_source(target, pass->group_size);
    ar_text_add(&out, "#define TILE %d\n#define ONES %s\n%s", AR_MASK_TILE,
                target->dialect == AR_DIALECT_CUDA ? "__popc" : "popcount", declarations);
    return out;
}

static void build_count(ar_builder *builder, const void *problem)
{
    int slots[] = {builder->inputs[0], builder->outputs[0]};
    ar_pass pass = describe(builder, "count true", problem, slots, AR_COUNT(slots));
    if (builder->target->dialect == AR_DIALECT_C) {
        ar_add_routine(builder, AR_ROUTINE_COUNT_TRUE, NULL, 0, &pass);
        return;
    }
    ar_text out = begin_source(builder->target, &pass);
    ar_open_kernel(&out, builder->target, pass.group_size,
                   "GLOBAL const u8 *mask, GLOBAL i64 *results");
    ar_text_add(&out, "%s%s", count_words, give_count);
    ar_add_source(builder, &out, &pass);
}

static void build_compact(ar_builder *builder, const void *given)
{
    const ar_compaction *problem = given;
    int slots[] = {builder->inputs[0], builder->inputs[1], builder->inputs[2], builder->outputs[0]};
    ar_pass pass = describe(builder, "compact", problem, slots, AR_COUNT(slots));
    if (builder->target->dialect == AR_DIALECT_C) {
        ar_add_routine(builder, AR_ROUTINE_COMPACT, NULL, 0, &pass);
        return;
    }
    int bytes = problem->bytes ? (int)problem->bytes : 8;
    ar_text out = begin_source(builder->target, &pass);
    if (bytes == 16)
        ar_text_line(&out, "typedef struct __attribute__((aligned(16))) { u64 low, high; } T;");
    else
        ar_text_line(&out, "typedef u%d T;", 8 * bytes);
    ar_text_add(&out, "#define BATCH %d\n#define ELEMENT(at) %s\n",
                BATCH_BYTES / (int)ar_max64(bytes, 4), problem->bytes ? "values[at]" : "(at)");
    ar_open_kernel(&out, builder->target, pass.group_size,
                   "GLOBAL const u8 *mask, GLOBAL const i64 *ends, GLOBAL const T *values, "
                   "GLOBAL T *results");
    ar_text_add(&out, "%s%s", count_words, give_elements);
    ar_add_source(builder, &out, &pass);
}

const ar_template ar_count_true_template = {build_count}, ar_compact_template = {build_compact};
