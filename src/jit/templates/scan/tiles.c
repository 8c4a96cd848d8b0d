/* The launches of a GPU's scan along the last axis. The array is one sequence that starts anew at
 * each row and at each head, so rows of any length fill the tiles. A group scans one tile in shared
 * memory.
 *
 * What lies before a tile comes from a tree. Level 0 holds the total of each tile, and each level
 * above it the total of 32 nodes, which the last tile under them works out. A tile combines the
 * earlier siblings of each of its ancestors. Which nodes those are does not depend on timing, so
 * the bits repeat; and a node needs only its children, so waits do not form a chain.
 *
 * With has_ptx all this is one launch, in which a group waits for the nodes that it needs. Tiles go
 * by ticket, so it waits only for groups that are already running. Elsewhere a launch for each
 * level comes first, and nobody waits. */
#include "base/util.h"
#include "jit/templates/common/source.h"
#include "jit/templates/scan/scan.h"

#define THREADS 256
/* Bytes of results for each thread, which makes a tile of 32 KiB. That is at most 32 items, as many
 * as a u32 has bits for their heads. Products, which have exponents too, get half as many. */
#define THREAD_BYTES 128
/* Items for each thread where shared memory is short. It loads them, and their heads, in fours. */
#define MIN_ITEMS 4
/* Threads whose totals one thread combines. It is the square root of THREADS, so the runs are as
 * few as that. */
#define RAKE 16

static const char tiles_kernel[] = {
#include "jit/templates/scan/tiles.kernel.inc"
};

typedef struct {
    ar_scan_kind kind;
    int threads, items;
    int slots[4];
} tiling;

static int rake_of(const tiling *tile)
{
    return (int)ar_min64(RAKE, tile->threads);
}

/* What tiles.kernel declares. */
static size_t shared_bytes(const tiling *tile)
{
    int elements = tile->threads * (tile->items + 1);
    int span_count =
        tile->threads + 2 * tile->threads / rake_of(tile) + AR_TILE_LEVELS * (AR_TILE_RADIX + 1);
    int size = ar_dtypes[tile->kind.type].size, total = ar_scan_total_bytes(tile->kind);
    /* A span's flag is padded as the total is aligned, and the ticket fits in one more span. */
    int span = total + (ar_scan_is_scaled(tile->kind) ? total / 2 : total);
    return (size_t)elements * (size_t)size + (size_t)(span_count + 1) * (size_t)span;
}

static tiling choose_tiling(const ar_target *target, ar_scan_kind kind)
{
    tiling tile = {.kind = kind,
                   .threads = ar_group_size(target, THREADS),
                   .items = THREAD_BYTES / ar_dtypes[kind.type].size >> ar_scan_is_scaled(kind)};
    while (shared_bytes(&tile) > target->shared_bytes && tile.items > MIN_ITEMS)
        tile.items /= 2;
    while (shared_bytes(&tile) > target->shared_bytes && tile.threads > 1)
        tile.threads /= 2;
    return tile;
}

static void add_pass(ar_builder *builder, const tiling *tile, const ar_tile_pass *arguments)
{
    ar_text source = ar_begin_scan_source(builder->target, tile->kind, tile->threads);
    ar_define(&source, "ITEMS", tile->items);
    ar_define(&source, "RAKE", rake_of(tile));
    ar_add_kernel(
        builder, &source, tiles_kernel,
        &(ar_pass){.name = ar_label_of(arguments->finish ? "scan" : "scan totals"),
                   .buffers = tile->slots,
                   .buffer_count = AR_COUNT(tile->slots),
                   .read_count = 2,
                   .arguments = arguments,
                   .argument_bytes = sizeof *arguments,
                   .groups = arguments->tiles >> AR_TILE_RADIX_BITS * arguments->first_level,
                   .group_size = tile->threads});
}

void ar_scan_in_tiles(ar_builder *builder, const ar_scan_problem *problem, int values, int heads,
                      int results)
{
    const ar_scan_job *job = &problem->job;
    tiling tile = choose_tiling(builder->target, problem->kind);
    int64_t size = (int64_t)tile.threads * tile.items;
    ar_tile_pass pass = {.job = *job, .tiles = ar_ceil_div(job->outer * job->length, size)};
    /* There is no tree if each tile starts a row. */
    while (size % job->length && (pass.tiles - 1) >> AR_TILE_RADIX_BITS * pass.levels)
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
