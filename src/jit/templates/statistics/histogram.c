/* On a GPU, a few groups for each compute unit go over the values. Counts that fit are gathered in
 * shared memory first; all else is added to the result atomically. */
#include "jit/templates/statistics/histogram.h"

#include "base/util.h"
#include "jit/emit/dialect.h"

#define THREADS 512
#define GROUPS_PER_UNIT 4
/* Values that a thread has in flight. */
#define BATCH 8
#define SHARED_COUNTS 8192
/* Of each count in shared memory, as far as there is room: with one for each bank, none collide. */
#define MOST_REPLICAS 32
/* What a group takes: enough to pay for its counts, and too few to overflow one. */
#define LEAST_SHARE 16384
#define GREATEST_SHARE ((int64_t)1 << 31)
#define MOST_COPIES 64
#define VALUES_PER_COPY 65536
/* The sums of all copies should stay in a GPU's cache. */
#define CACHED_SUMS (1 << 20)

static const char declarations[] =
    "typedef union { E value; u64 bits; } scalar;\n"
    "typedef struct { scalar scale, margin; i64 length, bins, copies; integer_format format;\n"
    "  i64 replicas; } argument_list;\n"
    "#define FETCH(S) EACH(k, BATCH) if (k * THREADS < left) \\\n"
    "  batch[k] = TAKE(((GLOBAL const S *)values)[at + k * THREADS]);\n";

static const char integer_values[] = "#define BY_INPUT(DO) BY_WIDTH(arguments.format, DO)\n"
                                     "#define TAKE(x) (E)(V)EXTEND(x, arguments.format)\n";

static const char float_values[] = "#define BY_INPUT(DO) { DO(V) }\n"
                                   "#define TAKE(x) (E)(x)\n";

static const char by_number[] = "typedef i64 bin_number;\n"
                                "#define FIND(x) (x)\n";

static const char by_edges[] =
    "typedef int bin_number;\n"
    "INLINE int find(E x, GLOBAL const E *edges, int bins, E first, E last, E scale, E margin) {\n"
    "  if (!(x >= first && x <= last)) return -1;\n"
    "  int low = 0, high = bins - 1;\n"
    "  if (GUESSES && margin < (E)0.5f) {\n"
    "    E place = (x - first) * scale;\n"
    "    int guess = (int)place;\n"
    "    E within = place - guess;\n"
    "    if (within > margin && within < 1 - margin) return guess;\n"
    "    low = max(guess - 1, low); high = min(guess + 1, high);\n"
    "  }\n"
    "  while (low < high) {\n"
    "    int middle = high - (high - low) / 2;\n"
    "    if (edges[middle] <= x) low = middle; else high = middle - 1;\n"
    "  }\n"
    "  return low;\n"
    "}\n"
    "#define FIND(x) \\\n"
    "  find(x, edges, bins, first, last, arguments.scale.value, arguments.margin.value)\n";

/* Not every device has atomics of 64 bits. Whoever makes the low half wrap carries. */
static const char add_in_halves[] = "INLINE void add(GLOBAL u64 *sum, u64 x) {\n"
                                    "  u32 old = atomic_add_u32((GLOBAL u32 *)sum, (u32)x);\n"
                                    "  u32 high = (x + old) >> 32;\n"
                                    "  if (high) atomic_add_u32((GLOBAL u32 *)sum + 1, high);\n"
                                    "}\n";

static const char buffers[] =
    "GLOBAL const V *values, GLOBAL const E *edges, GLOBAL const W *weights, GLOBAL T *results";

static const char body[] =
    "  SHARED u32 counts[WEIGHTED ? 1 : SHARED_COUNTS];\n"
    "  const bin_number bins = arguments.bins;\n"
    "  const u32 replicas = WEIGHTED ? 0 : arguments.replicas, replica = THREAD & (replicas - 1);\n"
    "  const E first = HAS_EDGES ? edges[0] : 0, last = HAS_EDGES ? edges[bins] : 0;\n"
    "  GLOBAL T *sums = results + (u32)GROUP % (u32)arguments.copies * arguments.bins;\n"
    "  SHARE(i, (u32)bins * replicas) counts[i] = 0;\n"
    "  BARRIER;\n"
    "  for (i64 at = (i64)GROUP * (BATCH * THREADS) + THREAD; at < arguments.length;\n"
    "       at += (i64)GROUPS * (BATCH * THREADS)) {\n"
    "    const u32 left = min(arguments.length - at, (i64)(BATCH * THREADS));\n"
    "    E batch[BATCH];\n"
    "    T weight[BATCH];\n"
    "    BY_INPUT(FETCH)\n"
    "    EACH(k, BATCH) weight[k] = WEIGHTED && k * THREADS < left ? weights[at + k * THREADS] : "
    "1;\n"
    "    EACH(k, BATCH) if (k * THREADS < left) {\n"
    "      const bin_number bin = FIND(batch[k]);\n"
    "      if (bin >= 0 && replicas) COUNT(counts + (u32)bin * replicas + replica);\n"
    "      else if (bin >= 0) add(sums + bin, weight[k]);\n"
    "    }\n"
    "  }\n"
    "  BARRIER;\n"
    "  SHARE(bin, replicas ? (u32)bins : 0) {\n"
    "    u32 total = 0;\n"
    "    for (u32 i = 0; i < replicas; i++)\n"
    "      total += counts[bin * replicas + ((bin + i) & (replicas - 1))];\n"
    "    if (total) add(sums + bin, (T)total);\n"
    "  }\n"
    "}\n";

int64_t ar_histogram_copies(const ar_target *target, const ar_histogram_problem *problem)
{
    const ar_histogram_job *job = &problem->job;
    int64_t copies = job->length / ar_max64(VALUES_PER_COPY, 4 * job->bins);
    if (target->dialect != AR_DIALECT_C)
        copies = !problem->kind.weights && job->bins <= SHARED_COUNTS
                     ? 1
                     : ar_min64(copies, CACHED_SUMS / job->bins);
    return ar_clamp64(copies, 1, MOST_COPIES);
}

static int shared_counts(const ar_target *target)
{
    return (int)ar_min64(SHARED_COUNTS, (int64_t)target->shared_bytes / 4);
}

static const char *name_or(ar_dtype dtype, ar_dtype otherwise)
{
    return ar_dtypes[dtype ? dtype : otherwise].name;
}

static ar_text write_source(const ar_target *target, ar_histogram_kind kind, int threads)
{
    ar_text out = ar_begin_source(target, threads);
    ar_print_atomics(&out, target);
    ar_text_add(&out,
                "typedef %s V; typedef %s E; typedef %s W; typedef %s T;\n"
                "#define BATCH %d\n#define SHARED_COUNTS %d\n"
                "#define WEIGHTED %d\n#define HAS_EDGES %d\n#define GUESSES %d\n%s%s%s",
                ar_dtypes[kind.values].name, name_or(kind.edges, AR_I64),
                name_or(kind.weights, kind.sums), ar_dtypes[kind.sums].name, BATCH,
                shared_counts(target), kind.weights != AR_NO_DTYPE, kind.edges != AR_NO_DTYPE,
                ar_dtype_is(kind.edges, AR_KIND_FLOAT), declarations,
                ar_dtype_is(kind.values, AR_KIND_FLOAT) ? float_values : integer_values,
                kind.edges ? by_edges : by_number);
    if (kind.sums == AR_U64 && !target->has_ptx)
        ar_text_add(&out, "%s", add_in_halves);
    else
        ar_text_line(&out, "#define add atomic_add_%s", ar_dtypes[kind.sums].name);
    ar_open_kernel(&out, target, threads, buffers);
    ar_text_add(&out, "%s", body);
    return out;
}

static void build(ar_builder *builder, const void *given)
{
    const ar_histogram_problem *problem = given;
    const ar_histogram_job *job = &problem->job;
    const ar_target *target = builder->target;
    struct {
        ar_histogram_job job;
        int64_t replicas;
    } arguments = {*job, MOST_REPLICAS};
    ar_pass pass = {
        {"histogram"},
        AR_BUFFERS(builder->inputs[0], builder->inputs[1], builder->inputs[2], builder->outputs[0]),
        .read_count = 3,
        .arguments = &arguments,
        .argument_bytes = sizeof arguments,
        .with_scalars = true};
    if (target->dialect == AR_DIALECT_C) {
        ar_add_routine(builder, AR_ROUTINE_HISTOGRAM, &problem->kind, sizeof problem->kind, &pass);
        return;
    }
    while (arguments.replicas > shared_counts(target) / job->bins)
        arguments.replicas /= 2;
    pass.group_size = (int)ar_min64(THREADS, target->max_group_size);
    pass.groups = ar_max64(ar_min64(ar_ceil_div(job->length, LEAST_SHARE),
                                    (int64_t)target->compute_units * GROUPS_PER_UNIT),
                           ar_ceil_div(job->length, GREATEST_SHARE));
    ar_add_clearing(builder, builder->outputs[0],
                    job->copies * job->bins * ar_dtypes[problem->kind.sums].size);
    ar_text source = write_source(target, problem->kind, pass.group_size);
    ar_add_source(builder, &source, &pass);
}

const ar_template ar_histogram_template = {build};
