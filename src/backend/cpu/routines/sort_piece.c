/* Sorting what fits the cache. An item is a key's number, under the leading bits in which the
 * grades differ. A radix sort on those bits leaves few ties, which are then sorted in the same way,
 * so a wide key costs little more than a narrow one. */
#include "backend/cpu/routines/sort.h"

#include <string.h>

/* Up to this many keys, comparing every pair is quickest: it has no branch to mispredict. */
#define FEW 24
/* A pass sorts by a byte. Three of those tell nearly all of AR_SORT_PIECE keys apart. */
#define DIGITS 256
#define MOST_PASSES 3
/* Up to this many keys, a pass fewer does so. */
#define SHORT 128

static void sort_few(const uint64_t *grades, const uint64_t *items, int64_t count, uint64_t *sorted)
{
    uint64_t held[FEW];
    for (int64_t i = 0; i < count; i++)
        held[i] = grades[(uint32_t)items[i]];
    for (int64_t i = 0; i < count; i++) {
        int64_t place = 0;
        for (int64_t k = 0; k < i; k++)
            place += held[k] <= held[i];
        for (int64_t k = i + 1; k < count; k++)
            place += held[k] < held[i];
        sorted[place] = items[i];
    }
}

static void move_by_digit(const uint64_t *from, int64_t count, int shift, uint32_t *next,
                          uint64_t *to)
{
    for (uint32_t digit = 0, sum = 0; digit < DIGITS; digit++) {
        uint32_t own = next[digit];
        next[digit] = sum;
        sum += own;
    }
    for (int64_t i = 0; i < count; i++) {
        uint64_t item = from[i];
        to[next[item >> shift & (DIGITS - 1)]++] = item;
    }
}

static uint64_t *sort_items(const uint64_t *grades, uint64_t *items, int64_t count,
                            ar_grade_range range, uint64_t *spare);

static void settle_ties(const uint64_t *grades, uint64_t *items, int64_t count, uint64_t *spare)
{
    for (int64_t end = 1; end < count; end++) {
        if ((items[end - 1] ^ items[end]) >> 32)
            continue;
        int64_t begin = end - 1;
        ar_grade_range range = AR_NO_GRADES;
        for (end = begin; end < count && !((items[begin] ^ items[end]) >> 32); end++)
            ar_widen_range(&range, grades[(uint32_t)items[end]]);
        if (sort_items(grades, items + begin, end - begin, range, spare) == spare)
            memcpy(items + begin, spare, (size_t)(end - begin) * sizeof *items);
    }
}

/* Gives `items` or `spare`, whichever has the result. */
static uint64_t *sort_items(const uint64_t *grades, uint64_t *items, int64_t count,
                            ar_grade_range range, uint64_t *spare)
{
    if (range.low == range.high)
        return items;
    if (count <= FEW) {
        sort_few(grades, items, count, spare);
        return spare;
    }
    int shift = ar_shift_to_fit(range, 8 * (MOST_PASSES - (count <= SHORT)));
    uint32_t counts[MOST_PASSES][DIGITS] = {{0}};
    uint64_t highest = (range.high - range.low) >> shift;
    for (int64_t i = 0; i < count; i++) {
        uint64_t number = (uint32_t)items[i], leading = (grades[number] - range.low) >> shift;
        items[i] = leading << 32 | number;
        counts[0][leading % DIGITS]++;
        counts[1][leading / DIGITS % DIGITS]++;
        if (highest >> 16)
            counts[2][leading >> 16]++;
    }
    for (int pass = 0; highest >> 8 * pass; pass++) {
        uint64_t *from = items;
        move_by_digit(from, count, 32 + 8 * pass, counts[pass], spare);
        items = spare;
        spare = from;
    }
    if (shift)
        settle_ties(grades, items, count, spare);
    return items;
}

const uint64_t *ar_sort_piece(const uint64_t *grades, int64_t count, ar_grade_range range,
                              uint64_t *work)
{
    for (int64_t i = 0; i < count; i++)
        work[i] = (uint64_t)i;
    return sort_items(grades, work, count, range, work + count);
}
