/* The order of a contraction. A pair costs the points of all of its labels. */
#include "ops/linalg/einsum.h"

#include <string.h>

/* Six terms have 2,700 orders. */
#define MOST_SEARCHED 6

static double points_of(uint64_t set, const int64_t *extents)
{
    double points = 1;
    for (; set; set &= set - 1)
        points *= (double)extents[__builtin_ctzll(set)];
    return points;
}

/* The labels that are left when a pair has been contracted. */
static uint64_t left_of(const uint64_t *sets, int count, uint64_t kept, ar_pair pair)
{
    for (int i = 0; i < count; i++)
        kept |= i == pair.first || i == pair.second ? 0 : sets[i];
    return (sets[pair.first] | sets[pair.second]) & kept;
}

static double least_cost(const uint64_t *sets, int count, uint64_t kept, const int64_t *extents,
                         ar_pair *best);

static double cost_from(const uint64_t *sets, int count, uint64_t kept, const int64_t *extents,
                        ar_pair pair)
{
    uint64_t left = left_of(sets, count, kept, pair), next[MOST_SEARCHED];
    /* With too many to search, the pair that shrinks the data most. */
    if (count > MOST_SEARCHED)
        return points_of(left, extents) - points_of(sets[pair.first], extents) -
               points_of(sets[pair.second], extents);
    memcpy(next, sets, (size_t)count * sizeof *sets);
    next[pair.first] = left;
    next[pair.second] = next[count - 1];
    return points_of(sets[pair.first] | sets[pair.second], extents) +
           least_cost(next, count - 1, kept, extents, &pair);
}

static double least_cost(const uint64_t *sets, int count, uint64_t kept, const int64_t *extents,
                         ar_pair *best)
{
    double least = 0;
    *best = (ar_pair){0, 1};
    for (int second = 1; second < count; second++)
        for (int first = 0; first < second; first++) {
            double cost = cost_from(sets, count, kept, extents, (ar_pair){first, second});
            if (second == 1 || cost < least) {
                least = cost;
                *best = (ar_pair){first, second};
            }
        }
    return least;
}

ar_pair ar_choose_pair(const uint64_t *sets, int count, uint64_t kept, const int64_t *extents)
{
    ar_pair best;
    least_cost(sets, count, kept, extents, &best);
    return best;
}
