/* A GPU's scan along the last axis. The array is one sequence that starts anew at each row and at
 * each head, so rows of any length fill the tiles. A group scans one tile in shared memory.
 *
 * What lies before a tile comes from a tree. Level 0 holds the total of each tile, and each level
 * above it the total of RADIX nodes, which the last tile under them works out. A tile combines the
 * earlier siblings of each of its ancestors. Which nodes those are does not depend on timing, so
 * the bits repeat; and a node needs only its children, so waits do not form a chain.
 *
 * With has_ptx all this is one launch, in which a group waits for the nodes that it needs. Tiles go
 * by ticket, so it waits only for groups that are already running. Elsewhere a launch for each
 * level comes first, and nobody waits. */
#include "base/util.h"
#include "jit/emit/dialect.h"
#include "jit/templates/scan/scan.h"

#define THREADS 256
/* Of results, for each thread: from 4 to 32 of them. Half as many if they have exponents. */
#define THREAD_BYTES 128
#define FEWEST_ITEMS 4
/* The threads' totals are combined in runs of this many. */
#define RAKE 16
#define RADIX_BITS 5
#define MAX_LEVELS 7

typedef struct {
    ar_scan_job job;
    int64_t tiles, levels;
    int64_t first_level, end_level; /* whose nodes this launch works out */
    int64_t finish;                 /* whether it gives results */
} tile_pass;

/* A span is the total of some elements, since the last head among them if there is one. In the tree
 * each of its 32-bit words shares 64 bits with a flag, so the two arrive together with no fence. */
static const char spans[] =
    "typedef struct { scan_job job; i64 tiles, levels, first_level, end_level, finish; }\n"
    "  argument_list;\n"
    "#define RADIX (1 << RADIX_BITS)\n"
    "#define WORDS (sizeof(A) / 4)\n"
    "typedef struct { A value; u32 head; } span;\n"
    "typedef union { A value; u32 word[WORDS]; } words;\n"
    "INLINE span nothing(void) { span s = {IDENTITY, 0}; return s; }\n"
    "INLINE span join(span a, span b) {\n"
    "  if (!b.head) { b.value = combine(a.value, b.value); b.head = a.head; }\n"
    "  return b;\n"
    "}\n"
    "#define FOLD(total, list, count, most) \\\n"
    "  span total = nothing(); EACH(k, most) if (k < (count)) total = join(total, (list)[k]);\n"
    "#define NODE(level, number) \\\n"
    "  (tree + (1 + 2 * arguments.tiles - (2 * arguments.tiles >> (level)) + (number)) * WORDS)\n"
    "INLINE void publish(volatile GLOBAL u64 *node, span s) {\n"
    "  words w; w.value = s.value;\n"
    "  EACH(i, WORDS) node[i] = (u64)(2 | s.head) << 32 | w.word[i];\n"
    "}\n"
    "INLINE span await(volatile GLOBAL u64 *node) {\n"
    "  words w; u32 flags;\n"
    "  do {\n"
    "    flags = 3;\n"
    "    EACH(i, WORDS) { u64 both = node[i]; w.word[i] = (u32)both; flags &= both >> 32; }\n"
    "  } while (ONE_PASS && !flags);\n"
    "  span s = {w.value, flags & 1};\n"
    "  return s;\n"
    "}\n";

/* Memory is read and written in packs, side by side, but a thread scans ITEMS neighbours. A gap
 * after each thread's spreads them over the banks. */
static const char staging[] =
    "#define TILE (THREADS * ITEMS)\n"
    "#define BATCH (ITEMS / 4)\n"
    "#define ROLLED _Pragma(\"unroll 1\")\n"
    "#define PACK (16 / sizeof(T))\n"
    "#define PACK_OF(S) struct __attribute__((aligned(PACK * sizeof(S)))) { S item[PACK]; }\n"
    "#define STAGED(i) staged[(i) + (i) / ITEMS]\n"
    "#define PACKED(k, i) STAGED(((k) * THREADS + thread) * (u32)PACK + (i))\n"
    "#define STAGE(S) \\\n"
    "  GLOBAL const S *from = (GLOBAL const S *)values + first; \\\n"
    "  if (left >= TILE) { \\\n"
    "    typedef PACK_OF(S) pack; pack packs[ITEMS / PACK]; \\\n"
    "    EACH(k, ITEMS / PACK) packs[k] = ((GLOBAL const pack *)from)[k * THREADS + thread]; \\\n"
    "    EACH(k, ITEMS / PACK) EACH(i, PACK) PACKED(k, i) = TAKE(packs[k].item[i]); \\\n"
    "  } else { \\\n"
    "    SHARE(i, TILE) STAGED(i) = i < left ? TAKE(from[i]) : NEUTRAL; \\\n"
    "  }\n";

static const char buffers[] =
    "GLOBAL const T *values, GLOBAL const u8 *heads, GLOBAL T *results, GLOBAL u64 *tree";

static const char scan_within[] =
    "  SHARED T staged[TILE + THREADS];\n"
    "  SHARED span totals[THREADS + THREADS / RAKE], runs[THREADS / RAKE];\n"
    "  SHARED span seen[MAX_LEVELS * RADIX], earlier[MAX_LEVELS];\n"
    "  const scan_job job = arguments.job;\n"
    "  const u32 thread = THREAD, levels = arguments.levels;\n"
    "#if ONE_PASS\n"
    "  SHARED u32 ticket;\n"
    "  if (thread == 0) ticket = levels ? COUNT((GLOBAL u32 *)tree) : GROUP;\n"
    "  BARRIER;\n"
    "  const i64 tile = ticket;\n"
    "#else\n"
    "  const i64 tile = (((i64)GROUP + 1) << RADIX_BITS * arguments.first_level) - 1;\n"
    "#endif\n"
    "  const i64 first = tile * TILE, left = job.outer * job.length - first;\n"
    "  BY_INPUT(STAGE)\n"
    "  const i64 start = first + thread * ITEMS, into_row = (u64)start % (u64)job.length;\n"
    "  u32 starts = job.keyed ? true_bits(heads + start, ITEMS, left - thread * ITEMS) : 0;\n"
    "  for (i64 i = into_row ? job.length - into_row : 0; i < ITEMS; i += job.length)\n"
    "    starts |= 1u << i;\n"
    "  BARRIER;\n"
    "  LOCAL T *items = staged + thread * (ITEMS + 1);\n"
    "  span own = {IDENTITY, starts != 0};\n"
    "  EACH(i, ITEMS) own.value = combine(starts >> i & 1 ? IDENTITY : own.value, "
    "LIFT(items[i]));\n"
    "  totals[thread + thread / RAKE] = own;\n"
    "  BARRIER;\n"
    "  if (thread < THREADS / RAKE) {\n"
    "    LOCAL span *run = totals + thread * (RAKE + 1);\n"
    "    span total = nothing();\n"
    "    EACH(i, RAKE) { span next = run[i]; run[i] = total; total = join(total, next); }\n"
    "    runs[thread] = total;\n"
    "  }\n"
    "  BARRIER;\n"
    "  FOLD(in_tile, runs, thread / RAKE, THREADS / RAKE)\n"
    "  const span in_run = totals[thread + thread / RAKE];\n";

static const char climb_tree[] =
    "  if (thread == THREADS - 1 && arguments.first_level == 0 && arguments.end_level)\n"
    "    publish(NODE(0, tile), join(in_tile, join(in_run, own)));\n"
    "  u32 height = arguments.first_level ? arguments.first_level : 1;\n"
    "#define ENDS_NODE \\\n"
    "  (height < arguments.end_level && !((tile + 1) & (((i64)1 << RADIX_BITS * height) - 1)))\n"
    "#if ONE_PASS\n"
    "  for (; ENDS_NODE; height++)\n"
    "#endif\n"
    "  {\n"
    "    const i64 node = tile >> RADIX_BITS * height;\n"
    "    BARRIER;\n"
    "    SHARE(i, ENDS_NODE ? RADIX : 0) seen[i] = await(NODE(height - 1, node * RADIX + i));\n"
    "    BARRIER;\n"
    "    if (thread == 0 && ENDS_NODE) {\n"
    "      FOLD(total, seen, RADIX, RADIX)\n"
    "      publish(NODE(height, node), total);\n"
    "    }\n"
    "  }\n"
    "  BARRIER;\n"
    "  const u32 above = arguments.finish ? levels : 0;\n"
    "  SHARE(i, above * RADIX) {\n"
    "    const i64 node = tile >> RADIX_BITS * (i / RADIX);\n"
    "    if (i % RADIX < (node & (RADIX - 1)))\n"
    "      seen[i] = await(NODE(i / RADIX, (node & -RADIX) + i % RADIX));\n"
    "  }\n"
    "  BARRIER;\n"
    "  SHARE(level, above) {\n"
    "    const u32 siblings = tile >> RADIX_BITS * level & (RADIX - 1);\n"
    "    FOLD(total, seen + level * RADIX, siblings, RADIX)\n"
    "    total.value = PREFIX(total.value);\n"
    "    earlier[level] = total;\n"
    "  }\n"
    "  BARRIER;\n";

/* Items before a thread's first head, whose bits are set in `open`, take in each prefix up to the
 * first that has a head. Where the order does not matter, the prefixes are joined first. A batch at
 * a time needs few registers, and the loop starts from a hidden 0 as EACH does. */
static const char give_results[] =
    "  span before = in_run;\n"
    "  const A second = in_run.head ? IDENTITY : PREFIX(in_tile.value);\n"
    "  u32 reach = 0, closed = in_run.head | in_tile.head, open = (starts - 1) & ~starts;\n"
    "#if ROUNDS\n"
    "  for (; reach < above && !closed; reach++) closed = earlier[reach].head;\n"
    "#else\n"
    "  before = join(in_tile, before);\n"
    "  EACH(level, MAX_LEVELS) if (level < above) before = join(earlier[level], before);\n"
    "#endif\n"
    "  const A nearest = PREFIX(before.value);\n"
    "  A run = IDENTITY;\n"
    "  ROLLED for (u32 batch = THREAD / THREADS; batch < ITEMS / BATCH; batch++) {\n"
    "    A sums[BATCH];\n"
    "    EACH(i, BATCH) {\n"
    "      if (starts >> i & 1) run = IDENTITY;\n"
    "      A last = run;\n"
    "      run = combine(run, LIFT(items[i]));\n"
    "      sums[i] = job.exclusive ? last : run;\n"
    "      if (open >> i & 1) sums[i] = take_in(nearest, sums[i]);\n"
    "      if (ROUNDS && open >> i & 1) sums[i] = take_in(second, sums[i]);\n"
    "    }\n"
    "    ROLLED for (u32 level = 0; level < reach; level++) {\n"
    "      const A prefix = earlier[level].value;\n"
    "      EACH(i, BATCH) if (open >> i & 1) sums[i] = take_in(prefix, sums[i]);\n"
    "    }\n"
    "    EACH(i, BATCH) items[i] = job.exclusive && starts >> i & 1 ? INITIAL : GIVE(sums[i]);\n"
    "    items += BATCH, starts >>= BATCH, open >>= BATCH;\n"
    "  }\n"
    "  BARRIER;\n"
    "  if (arguments.finish && left >= TILE) {\n"
    "    typedef PACK_OF(T) pack;\n"
    "    EACH(k, ITEMS / PACK) {\n"
    "      pack whole;\n"
    "      EACH(i, PACK) whole.item[i] = PACKED(k, i);\n"
    "      ((GLOBAL pack *)(results + first))[k * THREADS + thread] = whole;\n"
    "    }\n"
    "  } else if (arguments.finish) {\n"
    "    SHARE(i, left) results[first + i] = STAGED(i);\n"
    "  }\n"
    "}\n";

typedef struct {
    ar_scan_kind kind;
    int threads, items;
    int slots[4];
} tiling;

static int rake_of(const tiling *tile)
{
    return (int)ar_min64(RAKE, tile->threads);
}

static size_t shared_bytes(const tiling *tile)
{
    int elements = tile->threads * (tile->items + 1);
    int span_count =
        tile->threads + 2 * tile->threads / rake_of(tile) + MAX_LEVELS * ((1 << RADIX_BITS) + 1);
    int size = ar_dtypes[tile->kind.type].size, total = ar_scan_total_bytes(tile->kind);
    /* A span's flag is padded as the total is aligned, and the ticket fits in one more span. */
    int span = total + (ar_scan_is_scaled(tile->kind) ? total / 2 : total);
    return (size_t)elements * (size_t)size + (size_t)(span_count + 1) * (size_t)span;
}

static tiling choose_tiling(const ar_target *target, ar_scan_kind kind)
{
    tiling tile = {.kind = kind,
                   .threads = (int)ar_min64(THREADS, target->max_group_size),
                   .items = THREAD_BYTES / ar_dtypes[kind.type].size >> ar_scan_is_scaled(kind)};
    while (shared_bytes(&tile) > target->shared_bytes && tile.items > FEWEST_ITEMS)
        tile.items /= 2;
    while (shared_bytes(&tile) > target->shared_bytes && tile.threads > 1)
        tile.threads /= 2;
    return tile;
}

static void add_pass(ar_builder *builder, const tiling *tile, const tile_pass *arguments)
{
    ar_text out = ar_begin_scan_source(builder->target, tile->kind, tile->threads);
    ar_text_add(&out,
                "#define ITEMS %d\n#define RAKE %d\n#define RADIX_BITS %d\n"
                "#define MAX_LEVELS %d\n#define ONE_PASS %d\n%s%s",
                tile->items, rake_of(tile), RADIX_BITS, MAX_LEVELS, builder->target->has_ptx, spans,
                staging);
    ar_open_kernel(&out, builder->target, tile->threads, buffers);
    ar_text_add(&out, "%s%s%s", scan_within, climb_tree, give_results);
    ar_add_source(builder, &out,
                  &(ar_pass){.name = ar_label_of(arguments->finish ? "scan" : "scan totals"),
                             .buffers = tile->slots,
                             .buffer_count = AR_COUNT(tile->slots),
                             .read_count = 2,
                             .arguments = arguments,
                             .argument_bytes = sizeof *arguments,
                             .groups = arguments->tiles >> RADIX_BITS * arguments->first_level,
                             .group_size = tile->threads});
}

void ar_scan_in_tiles(ar_builder *builder, const ar_scan_problem *problem, int values, int heads,
                      int results)
{
    const ar_scan_job *job = &problem->job;
    tiling tile = choose_tiling(builder->target, problem->kind);
    int64_t size = (int64_t)tile.threads * tile.items;
    tile_pass pass = {.job = *job, .tiles = ar_ceil_div(job->outer * job->length, size)};
    /* There is no tree if each tile starts a row. */
    while (size % job->length && (pass.tiles - 1) >> RADIX_BITS * pass.levels)
        pass.levels++;
    /* The ticket, and the levels, each with half the room of the one below. */
    int64_t bytes = pass.levels ? (1 + 2 * pass.tiles) * 2 * ar_scan_total_bytes(tile.kind) : 0;
    int tree = ar_scratch(builder, (size_t)bytes);
    tile = (tiling){tile.kind, tile.threads, tile.items, {values, heads, results, tree}};
    if (builder->target->has_ptx) {
        if (pass.levels)
            ar_add_clearing(builder, tree, bytes);
        pass.end_level = pass.levels;
    } else {
        for (pass.end_level = 1; pass.end_level <= pass.levels; pass.first_level = pass.end_level++)
            add_pass(builder, &tile, &pass);
        pass.first_level = pass.end_level = 0;
    }
    pass.finish = true;
    add_pass(builder, &tile, &pass);
}
