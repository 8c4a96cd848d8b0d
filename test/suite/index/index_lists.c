/* Random lists of index items, against a reference that finds each element by its coordinates. */
#include "support/harness.h"
#include "support/tensor.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_AXES = 4, MOST_ITEMS = 12, MOST_ELEMENTS = 1 << 16 };

/* What an item, or one axis of a mask, gives to an axis of the array. */
typedef struct {
    ar_shape shape; /* of `coordinates`: one axis for a range */
    int64_t coordinates[700];
    int axis; /* of the array; -1 for a new axis and for a mask of rank 0 */
    bool advanced;
} part;

typedef struct {
    ar_shape shape;
    ar_index index;
    part parts[MOST_ITEMS];
    int part_count, axis;
    ar_shape joint; /* of the advanced parts, broadcast */
    int runs;       /* of neighbouring advanced items */
    bool in_run;
} listing;

static uint64_t seed;

static int64_t below(int64_t bound)
{
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)((seed >> 33) % (uint64_t)bound);
}

static part *add_part(listing *l, int axis, bool advanced, ar_shape shape)
{
    part *added = &l->parts[l->part_count++];
    added->shape = shape;
    added->axis = axis;
    added->advanced = advanced;
    return added;
}

static void add_item(listing *l, ar_index_item item, bool advanced)
{
    l->index.items[l->index.count++] = item;
    l->runs += advanced && !l->in_run;
    l->in_run = advanced;
}

static void add_run(listing *l, int64_t start, int64_t stop, int64_t step)
{
    int64_t extent = l->shape.dims[l->axis], low = step > 0 ? 0 : -1, ends[2] = {start, stop};
    for (int i = 0; i < 2; i++) {
        ends[i] += ends[i] < 0 ? extent : 0;
        ends[i] = ends[i] < low ? low : ends[i] > extent + low ? extent + low : ends[i];
    }
    if (stop == AR_END && step < 0)
        ends[1] = -1;
    part *run = add_part(l, l->axis++, false, AR_SHAPE(0));
    for (int64_t at = ends[0]; step > 0 ? at < ends[1] : at > ends[1]; at += step)
        run->coordinates[run->shape.dims[0]++] = at;
}

static void add_range(listing *l)
{
    int64_t extent = l->shape.dims[l->axis], step = below(3) ? 1 : below(7) - 3;
    step += !step;
    int64_t start = below(2) ? below(2 * extent + 3) - extent - 1 : step > 0 ? 0 : -1;
    int64_t stop = below(3) ? AR_END : below(2 * extent + 3) - extent - 1;
    add_item(l, AR_STEP(start, stop, step), false);
    add_run(l, start, stop, step);
}

/* A shape that broadcasts with the advanced parts so far. */
static ar_shape fitting_shape(const listing *l)
{
    ar_shape shape = {.rank = (int)below(3)};
    for (int d = 0; d < shape.rank; d++) {
        int own = d + l->joint.rank - shape.rank;
        int64_t taken = own < 0 ? 1 : l->joint.dims[own];
        shape.dims[d] = !below(4) ? 1 : taken != 1 ? taken : below(12) ? 1 + below(5) : 0;
    }
    return shape;
}

static void widen(listing *l, ar_shape shape)
{
    ar_shape *longer = shape.rank > l->joint.rank ? &shape : &l->joint;
    const ar_shape *shorter = longer == &shape ? &l->joint : &shape;
    for (int d = 0; d < shorter->rank; d++)
        if (shorter->dims[d] != 1)
            longer->dims[d + longer->rank - shorter->rank] = shorter->dims[d];
    l->joint = *longer;
}

static void add_integers(listing *l, bool as_array)
{
    static const ar_dtype dtypes[] = {AR_I64, AR_I32, AR_I8, AR_U64, AR_U32, AR_U16};
    int64_t extent = l->shape.dims[l->axis], which = below(COUNT(dtypes));
    part *picks = add_part(l, l->axis++, true, as_array ? fitting_shape(l) : AR_SCALAR_SHAPE);
    double given[64] = {0};
    for (int64_t i = 0; i < shape_size(picks->shape); i++) {
        picks->coordinates[i] = below(extent);
        given[i] = (double)(picks->coordinates[i] - (which < 3 ? below(2) * extent : 0));
    }
    widen(l, picks->shape);
    add_item(l,
             as_array ? AR_ARRAY(upload_doubles(given, dtypes[which], picks->shape))
                      : AR_AT((int64_t)given[0]),
             true);
}

static void add_mask(listing *l, int rank)
{
    ar_shape shape = ar_make_shape(rank, l->shape.dims + l->axis);
    int64_t size = shape_size(shape), last = l->joint.rank ? l->joint.dims[l->joint.rank - 1] : 1;
    int64_t count = last != 1 ? last : size && below(8) ? 1 + below(size < 5 ? size : 5) : 0;
    if (count > size && size == 0)
        return;
    count = count > size ? 1 : count;
    bool mask[700] = {false};
    part *first = &l->parts[l->part_count];
    for (int d = 0; d < rank || d == 0; d++)
        add_part(l, rank ? l->axis++ : -1, true, AR_SHAPE(count));
    for (int64_t at = 0, found = 0; at < size; at++) {
        mask[at] = below(size - at) < count - found;
        for (int64_t d = rank - 1, rest = at; mask[at] && d >= 0; rest /= shape.dims[d--])
            first[d].coordinates[found] = rest % shape.dims[d];
        found += mask[at];
    }
    widen(l, AR_SHAPE(count));
    add_item(l, AR_ARRAY(ar_from_host(mask, AR_BOOL, shape)), true);
}

static void make_listing(listing *l)
{
    memset(l, 0, sizeof *l);
    l->shape.rank = (int)below(MOST_AXES + 1);
    for (int d = 0; d < l->shape.rank; d++)
        l->shape.dims[d] = !below(30) ? 0 : 1 + below(l->shape.rank < 3 ? 24 : 5);
    bool ellipsis = false, arrays = below(3);
    while (l->index.count < 6 && (below(6) || (ellipsis && l->axis < l->shape.rank))) {
        int64_t left = l->shape.rank - l->axis, kind = below(arrays ? 12 : 7);
        if (kind == 0) {
            add_item(l, AR_NEWAXIS, false);
            add_part(l, -1, false, AR_SHAPE(1));
        } else if (kind == 1 && !ellipsis) {
            ellipsis = true;
            add_item(l, AR_ELLIPSIS, false);
            for (int64_t count = below(left + 1); count > 0; count--)
                add_run(l, 0, AR_END, 1);
        } else if (kind >= 10) {
            add_mask(l, (int)below(left + 1));
        } else if (left && (kind < 5 || !l->shape.dims[l->axis])) {
            add_range(l);
        } else if (left) {
            add_integers(l, kind >= 7);
        }
    }
    while (l->axis < l->shape.rank) {
        if (ellipsis)
            add_item(l, AR_ALL, false);
        add_run(l, 0, AR_END, 1);
    }
}

/* Gives the result's shape, and for each part the last of the result's axes that it follows. */
static ar_shape result_shape(const listing *l, int *last_axes)
{
    ar_shape shape = l->runs > 1 ? l->joint : AR_SCALAR_SHAPE;
    int joint_end = l->runs > 1 ? shape.rank : -1;
    for (int p = 0; p < l->part_count; p++) {
        if (!l->parts[p].advanced)
            shape.dims[shape.rank++] = l->parts[p].shape.dims[0];
        for (int d = 0; l->parts[p].advanced && joint_end < 0 && d < l->joint.rank; d++)
            shape.dims[shape.rank++] = l->joint.dims[d];
        if (l->parts[p].advanced && joint_end < 0)
            joint_end = shape.rank;
        last_axes[p] = (l->parts[p].advanced ? joint_end : shape.rank) - 1;
    }
    return shape;
}

/* The position in an array whose last axis follows axis `last` of a point, with broadcasting. */
static int64_t position_in(const ar_shape *shape, const int64_t *point, int last)
{
    int64_t position = 0;
    for (int d = 0; d < shape->rank; d++)
        position = position * shape->dims[d] +
                   (shape->dims[d] == 1 ? 0 : point[last - (shape->rank - 1 - d)]);
    return position;
}

static void compare(ar_array a, ar_shape shape, const double *expected, int round)
{
    check_shape(a, shape, __FILE__, __LINE__);
    double *actual = read_doubles(a);
    for (int64_t i = 0; i < shape_size(shape); i++)
        if (actual[i] != expected[i])
            fail_msg("round %d: element %d is %g, not %g", round, (int)i, actual[i], expected[i]);
    free(actual);
}

static ar_shape shape_of_values(ar_shape result)
{
    int dropped = below(2) ? 0 : (int)below(result.rank + 1);
    ar_shape shape = ar_make_shape(result.rank - dropped, result.dims + dropped);
    for (int d = 0; d < shape.rank; d++)
        shape.dims[d] = below(5) ? shape.dims[d] : 1;
    return shape;
}

static void try_listing(const listing *l, int round)
{
    static double old[MOST_ELEMENTS], given[MOST_ELEMENTS], read[MOST_ELEMENTS];
    static double set[MOST_ELEMENTS], added[MOST_ELEMENTS];
    int last_axes[MOST_ITEMS];
    ar_shape shape = result_shape(l, last_axes), values_shape = shape_of_values(shape);
    if (shape_size(shape) > MOST_ELEMENTS || shape_size(values_shape) > MOST_ELEMENTS)
        return;
    for (int64_t i = 0; i < shape_size(l->shape); i++)
        old[i] = set[i] = added[i] = (double)i;
    for (int64_t i = 0; i < shape_size(values_shape); i++)
        given[i] = (double)(-1 - i);
    for (int64_t i = 0; i < shape_size(shape); i++) {
        int64_t point[AR_MAX_RANK], own[MOST_AXES] = {0};
        for (int64_t d = shape.rank - 1, rest = i; d >= 0; rest /= shape.dims[d--])
            point[d] = rest % shape.dims[d];
        for (const part *p = l->parts; p < l->parts + l->part_count; p++)
            if (p->axis >= 0)
                own[p->axis] =
                    p->coordinates[position_in(&p->shape, point, last_axes[p - l->parts])];
        int64_t at = position_in(&l->shape, own, l->shape.rank - 1);
        read[i] = old[at];
        set[at] = given[position_in(&values_shape, point, shape.rank - 1)];
        added[at] += set[at];
    }
    ar_array a = upload_doubles(old, AR_I32, l->shape);
    if (below(2))
        a = ar_transpose(ar_add(ar_transpose(a), ar_int(0)));
    ar_array values =
        values_shape.rank || below(2) ? upload_doubles(given, AR_I32, values_shape) : ar_int(-1);
    compare(ar_slice(a, l->index), shape, read, round);
    ar_array updated = ar_set_slice(a, l->index, values);
    /* One element first, while the update is pending. */
    ar_index one = {.count = l->shape.rank};
    int64_t at = 0;
    for (int d = 0; d < one.count && shape_size(l->shape); d++) {
        one.items[d] = AR_AT(below(l->shape.dims[d]));
        at = at * l->shape.dims[d] + one.items[d].start;
    }
    if (shape_size(l->shape))
        compare(ar_slice(updated, one), AR_SCALAR_SHAPE, set + at, round);
    compare(updated, l->shape, set, round);
    compare(ar_add_at(a, l->index, values), l->shape, added, round);
    compare(a, l->shape, old, round);
}

static void random_lists_read_set_and_add(void **state)
{
    (void)state;
    static listing l;
    const char *chosen = getenv("TEST_ROUNDS");
    int rounds = chosen ? (int)strtol(chosen, NULL, 10) : is_interpreted() ? 8000 : 1;
    for (int round = 0; round < rounds; round++) {
        ar_scope scope = ar_scope_begin();
        seed = 977 * (uint64_t)round + 5;
        /* Where kernels are costly, they go to the lists that mix the most. */
        do
            make_listing(&l);
        while (!is_interpreted() &&
               (l.joint.rank == 0 || shape_size(l.joint) < 2 || l.shape.rank < 3));
        try_listing(&l, round);
        ar_scope_end(scope, AR_NONE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(random_lists_read_set_and_add)};
    return RUN_TESTS(tests);
}
