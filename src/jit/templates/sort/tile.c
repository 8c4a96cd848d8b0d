/* Sizes the tile of a GPU sort, and defines it for tile.kernel. */
#include "jit/templates/sort/tile.h"

#include "base/util.h"
#include "jit/emit/dialect.h"
#include "jit/templates/common/source.h"

/* Threads in a group. Each needs a digit to look after. */
#define MAX_THREADS ((int)AR_DIGITS)
/* Keys for each thread, which holds them and their places in registers. */
#define MAX_ITEMS 16
/* The work on digits is the same for any tile, so a group shrinks before its threads get fewer keys
 * than this. */
#define MIN_ITEMS 4
/* Threads in a team: a warp, and as many as a u32 has bits for. */
#define LANES 32
/* Groups that are to share a compute unit, so that some work while others wait at a barrier. Keys
 * of 8 bytes take more registers, and get one fewer. */
#define RESIDENT_GROUPS 3

/* Shared memory besides the keys: no less than a workspace and radix_scatter.kernel's offsets take.
 */
static int64_t fixed_bytes(int64_t threads)
{
    const int64_t thread_bytes = 6, tally_bytes = 2, offset_bytes = 4, padding = 64;
    int64_t digit_bytes = tally_bytes * ar_ceil_div(threads, LANES) + offset_bytes;
    return thread_bytes * threads + digit_bytes * AR_DIGITS + padding;
}

ar_sort_tile ar_choose_sort_tile(const ar_target *target, int key_bytes, int extra_bytes)
{
    for (int64_t threads = ar_group_size(target, MAX_THREADS);; threads /= 2) {
        int64_t room = (int64_t)target->shared_bytes - fixed_bytes(threads);
        int64_t items = room / (threads * (key_bytes + extra_bytes));
        if (items >= MIN_ITEMS || threads == 1)
            return (ar_sort_tile){key_bytes, (int)threads, (int)ar_clamp64(items, 1, MAX_ITEMS),
                                  false};
    }
}

ar_text ar_begin_sort_source(const ar_target *target, const ar_sort_tile *tile)
{
    ar_text source = ar_begin_source(target, tile->threads);
    ar_print_teamwork(&source, target);
    ar_define_keys(&source, tile->key_bytes);
    ar_text_add(&source, "#define ITEMS %du\n#define LANES %du\n", tile->items,
                (int)ar_min64(LANES, tile->threads));
    ar_define(&source, "RESIDENT_GROUPS", RESIDENT_GROUPS - (tile->key_bytes > 4));
    ar_define(&source, "CARRIES", tile->carries_positions);
    return source;
}
