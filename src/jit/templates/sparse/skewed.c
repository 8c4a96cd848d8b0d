/* The launches of a merge-based sparse product.
 *
 * Entries and the ends of rows are merged into one list, which is cut into tiles of equal length,
 * so that each group has the same work whatever the rows are like. The first launch finds the row
 * where each tile begins. The second adds up a tile's products by row; what it has of a row that
 * goes on is its carry. The third adds the carries to their rows. Every sum has a fixed order. */
#include "jit/templates/sparse/skewed.h"

#include "base/dtype.h"
#include "base/util.h"
#include "jit/templates/common/source.h"
#include "jit/templates/sparse/skewed_arguments.h"

#define THREADS 256
/* Entries that a thread loads at once, so that the loads overlap. Numbers of more than 4 bytes take
 * more registers and shared memory, so a thread has half as many of those. */
#define THREAD_ENTRIES 8
/* Threads that add up the carries into one row: a warp. */
#define CARRY_LANES 32

static const char rows_kernel[] = {
#include "jit/templates/sparse/skewed_rows.kernel.inc"
};
static const char tiles_kernel[] = {
#include "jit/templates/sparse/skewed_tiles.kernel.inc"
};
static const char carries_kernel[] = {
#include "jit/templates/sparse/skewed_carries.kernel.inc"
};

typedef struct {
    ar_builder *builder;
    const ar_skewed_problem *problem;
    int threads, tile, lanes;
    int64_t tiles;
} geometry;

/* The products, and for each chunk a gap and a sum. */
static size_t shared_bytes(int tile, int number_bytes)
{
    return (size_t)(tile + 2 * tile / AR_SKEWED_CHUNK) * (size_t)number_bytes;
}

static geometry choose_geometry(ar_builder *builder, const ar_skewed_problem *problem)
{
    int bytes = ar_dtypes[problem->dtype].size;
    int tile = THREADS * (bytes > 4 ? THREAD_ENTRIES / 2 : THREAD_ENTRIES);
    while (tile > AR_SKEWED_CHUNK && shared_bytes(tile, bytes) > builder->target->shared_bytes)
        tile /= 2;
    int threads = ar_group_size(builder->target, (int)ar_min64(THREADS, tile));
    return (geometry){builder,
                      problem,
                      threads,
                      tile,
                      (int)ar_min64(threads, CARRY_LANES),
                      ar_ceil_div(problem->rows + problem->entries, tile)};
}

static void add_pass(const geometry *shape, const char *kernel, ar_pass pass)
{
    const ar_skewed_problem *problem = shape->problem;
    const ar_skewed_arguments arguments = {problem->rows, problem->entries, shape->tiles};
    pass.arguments = &arguments;
    pass.argument_bytes = sizeof arguments;
    pass.group_size = shape->threads;
    ar_text source = ar_begin_source(shape->builder->target, shape->threads);
    ar_define(&source, "TILE", shape->tile);
    ar_define(&source, "LANES", shape->lanes);
    ar_define_type(&source, "index_type", (ar_dtype)problem->index_dtype);
    ar_define_real(&source, (ar_dtype)problem->dtype);
    ar_add_kernel(shape->builder, &source, kernel, &pass);
}

static void build(ar_builder *builder, const void *problem)
{
    geometry shape = choose_geometry(builder, problem);
    const int *in = builder->inputs, y = builder->outputs[0];
    int firsts = ar_scratch(builder, (size_t)(shape.tiles + 1) * sizeof(int64_t));
    int carries =
        ar_scratch(builder, (size_t)shape.tiles * (size_t)ar_dtypes[shape.problem->dtype].size);
    add_pass(&shape, rows_kernel,
             (ar_pass){{"sparse product, first rows"},
                       AR_BUFFERS(in[0], firsts),
                       .read_count = 1,
                       .groups = ar_ceil_div(shape.tiles + 1, shape.threads)});
    add_pass(&shape, tiles_kernel,
             (ar_pass){{"sparse product, tiles"},
                       AR_BUFFERS(in[0], in[1], in[2], in[3], firsts, carries, y),
                       .read_count = 5,
                       .groups = shape.tiles});
    add_pass(&shape, carries_kernel,
             (ar_pass){{"sparse product, carries"},
                       AR_BUFFERS(in[0], firsts, carries, y),
                       .read_count = 3,
                       .groups = ar_ceil_div(shape.tiles * shape.lanes, shape.threads)});
}

const ar_template ar_skewed_template = {build};
