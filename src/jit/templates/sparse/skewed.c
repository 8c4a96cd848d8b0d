/* Entries and the ends of rows form one list, which is cut into tiles of equal length, so that each
 * group has the same work whatever the rows are like. A first pass finds the row where each tile
 * begins. The second reads a tile's entries side by side, leaves their products in shared memory,
 * and adds those up by row. What it has of a row that goes on is its carry, which the third pass
 * adds to that row. The order of every sum is fixed. */
#include "jit/templates/sparse/skewed.h"

#include "base/dtype.h"
#include "base/util.h"
#include "jit/emit/dialect.h"
#include "jit/templates/common/source.h"

#define GROUP_SIZE 256
/* Loads that a thread has in flight, if shared memory allows. */
#define THREAD_ENTRIES 8
/* Threads that add up the carries into one row. */
#define CARRY_LANES 32

static const char real_numbers[] = "typedef part number;\n"
                                   "INLINE number zero(void) { return 0; }\n"
                                   "INLINE number plus(number a, number b) { return a + b; }\n"
                                   "INLINE number times(number a, number b) { return a * b; }\n";

static const char complex_numbers[] =
    "typedef struct __attribute__((aligned(2 * sizeof(part)))) { part re, im; } number;\n"
    "INLINE number zero(void) { number z = {0, 0}; return z; }\n"
    "INLINE number plus(number a, number b) { number z = {a.re + b.re, a.im + b.im}; return z; }\n"
    "INLINE number times(number a, number b) {\n"
    "  number z = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};\n"
    "  return z;\n"
    "}\n";

static const char find_rows[] =
    "  i64 tile = (i64)GROUP * THREADS + THREAD, low = 0;\n"
    "  if (tile > arguments.tiles) return;\n"
    "  for (i64 left = arguments.rows; left > 0; left >>= 1) {\n"
    "    i64 next = low + (left >> 1) + 1;\n"
    "    if (pointers[next] + next <= tile * TILE) low += (left + 1) >> 1;\n"
    "  }\n"
    "  firsts[tile] = low;\n";

/* A long row takes whole chunks of 16 products at a time. Products are padded, so that the threads
 * that add up the chunks use different banks. */
static const char sum_tiles[] =
    "#define PRODUCT(i) products[(i) + (i) / 16]\n"
    "  const i64 first = firsts[GROUP], last = firsts[GROUP + 1], base = (i64)GROUP * TILE - "
    "first;\n"
    "  const u32 rows = (u32)(last - first);\n"
    "  const i64 left = arguments.entries - base;\n"
    "  const u32 count = left < (i64)(TILE - rows) ? (u32)left : TILE - rows;\n"
    "  subscript picks[TILE / THREADS];\n"
    "  number terms[TILE / THREADS];\n"
    "  EACH(k, TILE / THREADS) {\n"
    "    u32 i = k * THREADS + THREAD;\n"
    "    picks[k] = 0; terms[k] = zero();\n"
    "    if (i < count) { picks[k] = columns[base + i]; terms[k] = values[base + i]; }\n"
    "  }\n"
    "  EACH(k, TILE / THREADS)\n"
    "    if (k * THREADS + THREAD < count) terms[k] = times(terms[k], x[picks[k]]);\n"
    "  EACH(k, TILE / THREADS) PRODUCT(k * THREADS + THREAD) = terms[k];\n"
    "  BARRIER;\n"
    "  for (u32 chunk = THREAD; chunk < TILE / 16; chunk += THREADS) {\n"
    "    number sum = zero();\n"
    "    EACH(k, 16) sum = plus(sum, products[chunk * 17 + k]);\n"
    "    chunks[chunk] = sum;\n"
    "  }\n"
    "  BARRIER;\n"
    "  for (u32 r = THREAD; r <= rows; r += THREADS) {\n"
    "    u32 i = r ? (u32)(pointers[first + r] - base) : 0;\n"
    "    const u32 end = r < rows ? (u32)(pointers[first + r + 1] - base) : count;\n"
    "    number sum = zero();\n"
    "    for (; i < end && i % 16; i++) sum = plus(sum, PRODUCT(i));\n"
    "    for (; i + 16 <= end; i += 16) sum = plus(sum, chunks[i / 16]);\n"
    "    for (; i < end; i++) sum = plus(sum, PRODUCT(i));\n"
    "    if (r < rows) y[first + r] = sum; else carries[GROUP] = sum;\n"
    "  }\n";

static const char add_carries[] =
    "  const i64 tile = ((i64)GROUP * THREADS + THREAD) / LANES;\n"
    "  const i64 row = tile < arguments.tiles ? firsts[tile] : 0;\n"
    "  const bool ends_here = tile < arguments.tiles && row < firsts[tile + 1];\n"
    "  const i64 from = ends_here ? (pointers[row] + row) / TILE : tile;\n"
    "  number sum = zero();\n"
    "#pragma unroll 4\n"
    "  for (i64 t = from + THREAD % LANES; t < tile; t += LANES) sum = plus(sum, carries[t]);\n"
    "  sums[THREAD] = sum;\n"
    "  BARRIER;\n"
    "  if (THREAD % LANES == 0 && from < tile) {\n"
    "    for (int k = 1; k < LANES && from + k < tile; k++) sum = plus(sum, sums[THREAD + k]);\n"
    "    y[row] = plus(sum, y[row]);\n"
    "  }\n";

typedef struct {
    ar_builder *builder;
    const ar_skewed_problem *problem;
    int threads, tile, lanes;
    int64_t tiles;
} geometry;

static geometry choose_geometry(ar_builder *builder, const ar_skewed_problem *problem)
{
    int threads = GROUP_SIZE, bytes = ar_dtypes[problem->dtype].size;
    int tile = GROUP_SIZE * (bytes > 4 ? THREAD_ENTRIES / 2 : THREAD_ENTRIES);
    while (tile > 16 && (size_t)(tile + tile / 8) * (size_t)bytes > builder->target->shared_bytes)
        tile /= 2;
    while (threads > tile || threads > builder->target->max_group_size)
        threads /= 2;
    return (geometry){builder,
                      problem,
                      threads,
                      tile,
                      (int)ar_min64(threads, CARRY_LANES),
                      ar_ceil_div(problem->rows + problem->entries, tile)};
}

static void add_pass(const geometry *shape, ar_pass pass, const char *buffers, const char *shared,
                     const char *body)
{
    const ar_skewed_problem *problem = shape->problem;
    const ar_target *target = shape->builder->target;
    ar_dtype part = ar_dtypes[problem->dtype].part;
    const int64_t arguments[3] = {problem->rows, problem->entries, shape->tiles};
    pass.arguments = arguments;
    pass.argument_bytes = sizeof arguments;
    pass.group_size = shape->threads;
    ar_text source = ar_begin_source(target, shape->threads);
    ar_text_add(&source,
                "#define TILE %d\n#define LANES %d\ntypedef %s subscript;\ntypedef %s part;\n%s"
                "typedef struct { i64 rows, entries, tiles; } argument_list;\n",
                shape->tile, shape->lanes, ar_dtypes[problem->index_dtype].name,
                ar_dtypes[part].name, part == problem->dtype ? real_numbers : complex_numbers);
    ar_open_kernel(&source, target, shape->threads, buffers);
    ar_text_add(&source, "%s%s}\n", shared, body);
    ar_add_source(shape->builder, &source, &pass);
}

static void build(ar_builder *builder, const void *problem)
{
    geometry shape = choose_geometry(builder, problem);
    const int *in = builder->inputs, y = builder->outputs[0];
    int firsts = ar_scratch(builder, (size_t)(shape.tiles + 1) * sizeof(int64_t));
    int carries =
        ar_scratch(builder, (size_t)shape.tiles * (size_t)ar_dtypes[shape.problem->dtype].size);
    add_pass(&shape,
             (ar_pass){{"sparse product, first rows"},
                       AR_BUFFERS(in[0], firsts),
                       .read_count = 1,
                       .groups = ar_ceil_div(shape.tiles + 1, shape.threads)},
             "GLOBAL const subscript *pointers, GLOBAL i64 *firsts", "", find_rows);
    add_pass(&shape,
             (ar_pass){{"sparse product, tiles"},
                       AR_BUFFERS(in[0], in[1], in[2], in[3], firsts, carries, y),
                       .read_count = 5,
                       .groups = shape.tiles},
             "GLOBAL const subscript *pointers, GLOBAL const subscript *columns, "
             "GLOBAL const number *values, GLOBAL const number *x, GLOBAL const i64 *firsts, "
             "GLOBAL number *carries, GLOBAL number *y",
             "  SHARED number products[TILE + TILE / 16]; SHARED number chunks[TILE / 16];\n",
             sum_tiles);
    add_pass(&shape,
             (ar_pass){{"sparse product, carries"},
                       AR_BUFFERS(in[0], firsts, carries, y),
                       .read_count = 3,
                       .groups = ar_ceil_div(shape.tiles * shape.lanes, shape.threads)},
             "GLOBAL const subscript *pointers, GLOBAL const i64 *firsts, "
             "GLOBAL const number *carries, GLOBAL number *y",
             "  SHARED number sums[THREADS];\n", add_carries);
}

const ar_template ar_skewed_template = {build};
