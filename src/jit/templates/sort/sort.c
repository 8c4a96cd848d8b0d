/* Chooses the launches of a sort. On a GPU, rows that fit a tile take one launch. Longer ones take
 * a radix sort from the lowest byte up, with three launches a byte, which read the keys twice and
 * write them once. */
#include "base/util.h"
#include "jit/templates/common/source.h"
#include "jit/templates/sort/tile.h"

/* Keys in a row. Up to this many, comparing every pair is less work than a pass for each digit. */
#define MAX_COUNTING_LENGTH 64
/* Chunks for each compute unit: enough for the last groups to leave little of the device idle, and
 * few enough to scan quickly. */
#define CHUNKS_PER_UNIT 32
/* Counts that a thread of the scan is to take, so that a long line is not left to one thread. */
#define COUNTS_PER_SCANNER 8

static const char by_counting_kernel[] = {
#include "jit/templates/sort/by_counting.kernel.inc"
};
static const char in_tile_kernel[] = {
#include "jit/templates/sort/in_tile.kernel.inc"
};
static const char count_kernel[] = {
#include "jit/templates/sort/radix_count.kernel.inc"
};
static const char scan_kernel[] = {
#include "jit/templates/sort/radix_scan.kernel.inc"
};
static const char scatter_kernel[] = {
#include "jit/templates/sort/radix_scatter.kernel.inc"
};

static void add_kernel(ar_builder *builder, const char *kernel, ar_sort_tile tile,
                       const ar_sort_arguments *arguments, ar_pass pass)
{
    ar_text source = ar_begin_sort_source(builder->target, &tile);
    pass.arguments = arguments;
    pass.argument_bytes = sizeof *arguments;
    pass.group_size = tile.threads;
    ar_add_kernel(builder, &source, kernel, &pass);
}

static int64_t keys_in(ar_sort_tile tile)
{
    return (int64_t)tile.threads * tile.items;
}

static ar_sort_arguments arguments_of(const ar_sort_problem *sort)
{
    return (ar_sort_arguments){.order = sort->order,
                               .rows = sort->rows,
                               .length = (uint32_t)sort->length,
                               .with_values = (uint32_t)sort->with_values,
                               .with_positions = (uint32_t)sort->with_positions};
}

/* False if the rows are too long for it. */
static bool sort_in_groups(ar_builder *builder, const ar_sort_problem *sort)
{
    bool counting = sort->length <= MAX_COUNTING_LENGTH;
    int key_bytes = (int)sort->key_bytes;
    /* Counting holds grades in at least 4 bytes. The other kernel holds a u16 with each. */
    ar_sort_tile tile = ar_choose_sort_tile(builder->target, key_bytes,
                                            counting ? (int)ar_max64(4 - key_bytes, 0) : 2);
    if (sort->length > keys_in(tile))
        return false;
    ar_sort_arguments arguments = arguments_of(sort);
    add_kernel(builder, counting ? by_counting_kernel : in_tile_kernel, tile, &arguments,
               (ar_pass){{"sort short rows"},
                         AR_BUFFERS(builder->inputs[0], builder->outputs[0], builder->outputs[1]),
                         .read_count = 1,
                         .groups = ar_ceil_div(sort->rows, keys_in(tile) / sort->length)});
    return true;
}

static int spare(ar_builder *builder, const ar_sort_problem *sort, bool needed, int64_t item_bytes)
{
    return ar_scratch(builder, needed ? (size_t)(sort->rows * sort->length * item_bytes) : 0);
}

static void cut_into_chunks(const ar_target *target, ar_sort_tile tile, ar_sort_arguments *pass)
{
    int64_t wanted = ar_ceil_div((int64_t)CHUNKS_PER_UNIT * target->compute_units, pass->rows);
    int64_t length = ar_ceil_div(ar_ceil_div(pass->length, keys_in(tile)), wanted) * keys_in(tile);
    pass->chunk_length = (uint32_t)length;
    pass->chunks = (uint32_t)ar_ceil_div(pass->length, length);
    pass->scanners = (uint32_t)ar_min64(ar_ceil_pow2(ar_ceil_div(pass->chunks, COUNTS_PER_SCANNER)),
                                        tile.threads);
}

/* Leaves the scanned counts of the pass's digit. */
static void count_digits(ar_builder *builder, ar_sort_tile tile, const ar_sort_arguments *pass,
                         int keys, int counts, int totals)
{
    /* Neither kernel needs the scatter's own tile, so more sorts share them. */
    ar_sort_tile counting = ar_choose_sort_tile(builder->target, tile.key_bytes, 0);
    ar_sort_tile scanning = {.key_bytes = 4, .threads = tile.threads, .items = 1};
    add_kernel(builder, count_kernel, counting, pass,
               (ar_pass){{"sort: count digits"},
                         AR_BUFFERS(keys, counts),
                         .read_count = 1,
                         .groups = pass->rows * pass->chunks});
    add_kernel(builder, scan_kernel, scanning, pass,
               (ar_pass){{"sort: scan counts"},
                         AR_BUFFERS(counts, totals),
                         .groups = pass->rows * pass->scanners * (AR_DIGITS / tile.threads)});
}

/* Passes go back and forth between a spare array and the output, so that the last ends there. */
static void sort_in_passes(ar_builder *builder, const ar_sort_problem *sort)
{
    int passes = (int)sort->key_bytes;
    ar_sort_tile tile = ar_choose_sort_tile(builder->target, passes, sort->with_positions ? 4 : 0);
    tile.carries_positions = sort->with_positions;
    ar_sort_arguments pass = arguments_of(sort);
    cut_into_chunks(builder->target, tile, &pass);
    size_t total_bytes = (size_t)sort->rows * AR_DIGITS * sizeof(uint32_t);
    int totals = ar_scratch(builder, total_bytes);
    int counts = ar_scratch(builder, total_bytes * pass.chunks);
    int keys[2] = {sort->with_values ? builder->outputs[0]
                                     : spare(builder, sort, passes > 2, sort->key_bytes),
                   spare(builder, sort, passes > 1, sort->key_bytes)};
    int origins[2] = {builder->outputs[1],
                      spare(builder, sort, passes > 1 && sort->with_positions, 4)};
    for (int done = 0; done < passes; done++) {
        int to = (passes - 1 - done) % 2, from = done ? keys[!to] : builder->inputs[0];
        pass.shift = 8 * (uint32_t)done;
        pass.last = done == passes - 1;
        pass.with_values = !pass.last || sort->with_values;
        pass.regrades = !done && !sort->with_values;
        count_digits(builder, tile, &pass, from, counts, totals);
        add_kernel(builder, scatter_kernel, tile, &pass,
                   (ar_pass){{"sort: scatter"},
                             AR_BUFFERS(from, done ? origins[!to] : from, counts, totals, keys[to],
                                        origins[to]),
                             .read_count = 4,
                             .groups = sort->rows * pass.chunks});
        if (pass.regrades)
            pass.order.sign = pass.order.flip = 0;
    }
}

static void sort_on_host(ar_builder *builder, const ar_sort_problem *sort)
{
    int buffers[7] = {builder->inputs[0], builder->outputs[0], builder->outputs[1]};
    bool split = sort->length > AR_SORT_PIECE;
    for (int i = 0; i < 2; i++) {
        buffers[3 + i] = spare(builder, sort, split, sort->key_bytes);
        buffers[5 + i] = spare(builder, sort, split && sort->with_positions, 4);
    }
    ar_add_routine(
        builder, AR_ROUTINE_SORT, sort, sizeof *sort,
        &(ar_pass){
            {"sort"}, .buffers = buffers, .buffer_count = AR_COUNT(buffers), .read_count = 1});
}

static void build(ar_builder *builder, const void *problem)
{
    if (builder->target->dialect == AR_DIALECT_C)
        sort_on_host(builder, problem);
    else if (!sort_in_groups(builder, problem))
        sort_in_passes(builder, problem);
}

const ar_template ar_sort_template = {build};
