/* A scan in which one thread walks one chunk of one column. An axis of several chunks takes their
 * totals, makes a tree of those with a pass for each level, and goes over the chunks again. */
#include "base/util.h"
#include "jit/emit/dialect.h"
#include "jit/templates/scan/scan.h"

#define CHUNK 64
#define RADIX (1 << AR_CHUNK_RADIX_BITS)
#define THREADS 128
/* Rows that a thread has in flight. They are combined with each other before the carry. */
#define BATCH 8
/* With this many columns for each compute unit a GPU is busy enough, and so a chunk may be as long
 * as rounding errors allow. */
#define BUSY_COLUMNS 512
#define LONGEST_CHUNK 1024

static const char declarations[] =
    "typedef struct { scan_job job; i64 chunk, chunks, stage, from, to; } argument_list;\n"
    "#define RADIX (1 << RADIX_BITS)\n"
    "#define DEPTH (ROUNDS ? LEVELS : 1)\n"
    "#define FETCH(S) EACH(i, BATCH) if (i < left) { \\\n"
    "  S x = ((GLOBAL const S *)values)[at + i * job.inner]; batch[i] = TAKE(x); }\n";

static const char buffers[] = "GLOBAL const T *values, GLOBAL const u8 *heads, "
                              "GLOBAL A *carries, GLOBAL u8 *marks, GLOBAL T *results";

static const char find_chunk[] =
    "  scan_job job = arguments.job;\n"
    "  const i64 own = (i64)GROUP * THREADS + THREAD, strip = own / job.inner;\n"
    "  const i64 slab = strip / arguments.chunks, chunk = strip - slab * arguments.chunks;\n"
    "  if (slab >= job.outer) return;\n"
    "  const i64 first = chunk * arguments.chunk, column = own - strip * job.inner;\n"
    "  i64 at = (slab * job.length + first) * job.inner + column;\n"
    "  int left = job.length - first < arguments.chunk ? job.length - first : arguments.chunk;\n"
    "  const bool finish = arguments.stage == RESULTS;\n"
    "  A carry = IDENTITY;\n"
    "  u32 marked = 0;\n";

static const char scan_level[] =
    "  for (at += arguments.from; left > 0; left -= BATCH, at += BATCH * job.inner) {\n"
    "    A nodes[BATCH];\n"
    "    u32 starts = 0;\n"
    "    EACH(i, BATCH) if (i < left) nodes[i] = carries[at + i * job.inner];\n"
    "    if (job.keyed) {\n"
    "      EACH(i, BATCH) if (i < left) starts |= (u32)marks[at + i * job.inner] << i;\n"
    "    }\n"
    "    EACH(i, BATCH) if (i < left) {\n"
    "      if (starts >> i & 1) { carry = IDENTITY; marked = 1; }\n"
    "      carries[at + i * job.inner] = carry = combine(carry, nodes[i]);\n"
    "      if (job.keyed) marks[at + i * job.inner] = marked;\n"
    "    }\n"
    "  }\n";

static const char find_prefixes[] =
    "  A prefix[DEPTH];\n"
    "  EACH(level, DEPTH) prefix[level] = IDENTITY;\n"
    "  i64 node = finish ? chunk : 0, count = arguments.chunks, base = column;\n"
    "  u32 depth = 0;\n"
    "  EACH(level, LEVELS) if (node) {\n"
    "    const i64 before = base + (slab * count + node - 1) * job.inner;\n"
    "    if (node & (RADIX - 1)) {\n"
    "      prefix[level % DEPTH] = take_in(PREFIX(carries[before]), prefix[level % DEPTH]);\n"
    "      depth = level + 1;\n"
    "      if (job.keyed && marks[before]) node = 0;\n"
    "    }\n"
    "    base += job.outer * count * job.inner;\n"
    "    count = (count + RADIX - 1) >> RADIX_BITS;\n"
    "    node >>= RADIX_BITS;\n"
    "  }\n";

/* Bit i of `open` is set if no head lies between the prefixes and row i. The empty asm keeps
 * the compiler from holding each row's offset in registers, which would halve the threads that run.
 */
static const char scan_rows[] =
    "  for (u32 starts = !first; left > 0; left -= BATCH, at += BATCH * job.inner, starts = 0) {\n"
    "#if HAS_PTX\n"
    "    asm volatile(\"\" : \"+l\"(job.inner));\n"
    "#endif\n"
    "    T batch[BATCH];\n"
    "    A sums[BATCH], run = IDENTITY;\n"
    "    BY_INPUT(FETCH)\n"
    "    if (job.keyed) {\n"
    "      EACH(i, BATCH) if (i < left) starts |= (u32)(heads[at + i * job.inner] != 0) << i;\n"
    "    }\n"
    "    const u32 open = marked ? 0 : (starts - 1) & ~starts;\n"
    "    marked |= starts;\n"
    "    EACH(i, BATCH) {\n"
    "      if (starts >> i & 1) carry = run = IDENTITY;\n"
    "      A before = run;\n"
    "      if (i < left) run = combine(run, LIFT(batch[i]));\n"
    "      sums[i] = combine(carry, job.exclusive ? before : run);\n"
    "    }\n"
    "    carry = combine(carry, run);\n"
    "    if (!finish) continue;\n"
    "    EACH(level, DEPTH) if (level < depth) {\n"
    "      EACH(i, BATCH) if (open >> i & 1) sums[i] = take_in(prefix[level], sums[i]);\n"
    "    }\n"
    "    EACH(i, BATCH) if (i < left)\n"
    "      results[at + i * job.inner] = job.exclusive && starts >> i & 1 ? INITIAL : "
    "GIVE(sums[i]);\n"
    "  }\n";

static const char give_total[] =
    "  if (!finish) carries[arguments.to + own] = carry;\n"
    "  if (!finish && job.keyed) marks[arguments.to + own] = marked != 0;\n"
    "}\n";

static void add_pass(ar_builder *builder, ar_scan_kind kind, const ar_chunk_pass *arguments,
                     const int slots[5])
{
    const ar_target *target = builder->target;
    ar_pass pass = {.name =
                        ar_label_of(arguments->stage == AR_CHUNK_RESULTS ? "scan" : "scan totals"),
                    .buffers = slots,
                    .buffer_count = 5,
                    .read_count = 2,
                    .arguments = arguments,
                    .argument_bytes = sizeof *arguments};
    if (target->dialect == AR_DIALECT_C) {
        ar_add_routine(builder, AR_ROUTINE_SCAN, &kind, sizeof kind, &pass);
        return;
    }
    pass.group_size = (int)ar_min64(THREADS, target->max_group_size);
    pass.groups = ar_ceil_div(arguments->job.outer * arguments->chunks * arguments->job.inner,
                              pass.group_size);
    ar_text out = ar_begin_scan_source(target, kind, pass.group_size);
    ar_text_add(&out,
                "#define BATCH %d\n#define RADIX_BITS %d\n#define LEVELS %d\n"
                "#define RESULTS %d\n#define HAS_PTX %d\n%s",
                BATCH, AR_CHUNK_RADIX_BITS, AR_CHUNK_LEVELS, AR_CHUNK_RESULTS, target->has_ptx,
                declarations);
    ar_open_kernel(&out, target, pass.group_size, buffers);
    if (arguments->stage == AR_CHUNK_CARRIES)
        ar_text_add(&out, "%s%s%s", find_chunk, scan_level, give_total);
    else
        ar_text_add(&out, "%s%s%s%s", find_chunk, find_prefixes, scan_rows, give_total);
    ar_add_source(builder, &out, &pass);
}

/* On the CPU it depends on the shape alone, and so do the results' bits. */
static int64_t chunk_length(const ar_target *target, const ar_scan_job *job)
{
    bool busy = target->dialect != AR_DIALECT_C &&
                job->outer * job->inner >= (int64_t)target->compute_units * BUSY_COLUMNS;
    return busy ? LONGEST_CHUNK : CHUNK;
}

/* Of all levels, the root too. */
static size_t node_count(const ar_chunk_pass *pass)
{
    int64_t nodes = 1;
    for (int64_t count = pass->chunks; count > 1; count = ar_ceil_div(count, RADIX))
        nodes += count;
    return (size_t)(pass->job.outer * nodes * pass->job.inner);
}

static void add_tree(ar_builder *builder, ar_scan_kind kind, ar_chunk_pass pass, const int slots[5])
{
    pass.stage = AR_CHUNK_TOTALS;
    add_pass(builder, kind, &pass, slots);
    pass.stage = AR_CHUNK_CARRIES;
    pass.chunk = RADIX;
    while (pass.chunks > 1) {
        pass.from = pass.to;
        pass.to += pass.job.outer * pass.chunks * pass.job.inner;
        pass.job.length = pass.chunks;
        pass.chunks = ar_ceil_div(pass.chunks, RADIX);
        add_pass(builder, kind, &pass, slots);
    }
}

void ar_scan_in_chunks(ar_builder *builder, const ar_scan_problem *problem, int values, int heads,
                       int results)
{
    const ar_scan_job *job = &problem->job;
    ar_chunk_pass pass = {
        .job = *job, .chunk = chunk_length(builder->target, job), .stage = AR_CHUNK_RESULTS};
    pass.chunks = ar_ceil_div(job->length, pass.chunk);
    int slots[5] = {values, heads, results, results, results};
    if (pass.chunks > 1) {
        size_t count = node_count(&pass);
        slots[2] = ar_scratch(builder, count * (size_t)ar_scan_total_bytes(problem->kind));
        slots[3] = ar_scratch(builder, count);
        add_tree(builder, problem->kind, pass, slots);
    }
    add_pass(builder, problem->kind, &pass, slots);
}
