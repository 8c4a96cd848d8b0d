/* Random programs of updates, lazy readers, releases and evaluations, against a model on the host.
 * An update in place must never show through another array. */
#include "support/draw.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

/* Large enough that a small update is made in place. */
enum { SIDE = 128, SIZE = SIDE * SIDE, VARIABLES = 4, PICKS = 5, PLANES = 8 };

typedef struct {
    ar_array array;
    uint32_t model[SIDE][SIDE];
} variable;

/* Each step computes `to`, which starts as a copy of `a`, from `a` and `b`. They may be the same.
 */
typedef ar_array (*step)(variable *to, const variable *a, const variable *b);

static int below(int limit)
{
    return (int)(draw() % (uint32_t)limit);
}

/* Often at a border, where updates fuse. */
static int place(int limit)
{
    return below(2) ? below(limit) : below(2) * (limit - 1);
}

static ar_array set_element(variable *to, const variable *a, const variable *b)
{
    int i = place(SIDE), j = place(SIDE), k = below(2) ? i : place(SIDE), add = below(2);
    bool scalar = below(2);
    to->model[i][j] = (add ? a->model[i][j] : 0) + (scalar ? (uint32_t)k : b->model[k][j]);
    ar_array value = scalar ? ar_int(k) : ar_slice(b->array, AR_INDEX(AR_AT(k), AR_AT(j)));
    return (add ? ar_add_at : ar_set_slice)(a->array, AR_INDEX(AR_AT(i), AR_AT(j)), value);
}

static ar_array set_line(variable *to, const variable *a, const variable *b)
{
    int i = place(SIDE), k = place(SIDE), column = below(2), turned = below(2);
    for (int j = 0; j < SIDE; j++)
        *(column ? &to->model[j][i] : &to->model[i][j]) = b->model[k][turned ? SIDE - 1 - j : j];
    ar_array row =
        ar_slice(b->array, AR_INDEX(AR_AT(k), turned ? AR_STEP(-1, AR_END, -1) : AR_ALL));
    return ar_set_slice(a->array, column ? AR_INDEX(AR_ALL, AR_AT(i)) : AR_INDEX(AR_AT(i)), row);
}

static ar_array set_rows(variable *to, const variable *a, const variable *b)
{
    int count = below(2) ? 3 : SIDE - 2, i = place(SIDE - count + 1), k = place(SIDE - count + 1);
    memcpy(to->model[i], b->model[k], (size_t)count * sizeof *b->model);
    return ar_set_slice(a->array, AR_INDEX(AR_RANGE(i, i + count)),
                        ar_slice(b->array, AR_INDEX(AR_RANGE(k, k + count))));
}

/* A box of any size, perhaps of every other column, from itself and from a box that is often near.
 */
static ar_array combine_boxes(variable *to, const variable *a, const variable *b)
{
    int gap = 1 + !below(4), rows = 1 + place(SIDE - 1), columns = 1 + place(SIDE / gap - 1);
    int width = (columns - 1) * gap + 1, i = place(SIDE - rows), j = place(SIDE - width);
    int k = below(2) ? i + below(2) : place(SIDE - rows);
    int l = below(2) ? j + below(2) : place(SIDE - width), adds = below(2);
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < width; x += gap)
            to->model[i + y][j + x] = adds * a->model[i + y][j + x] + 3 * b->model[k + y][l + x];
    ar_array from = ar_slice(b->array, AR_INDEX(AR_RANGE(k, k + rows), AR_STEP(l, l + width, gap)));
    return (adds ? ar_add_at : ar_set_slice)(
        a->array, AR_INDEX(AR_RANGE(i, i + rows), AR_STEP(j, j + width, gap)),
        ar_mul(from, ar_int(3)));
}

static ar_array as_planes(ar_array a, bool last)
{
    return ar_reshape(a, last ? AR_SHAPE(-1, PLANES) : AR_SHAPE(PLANES, -1));
}

static ar_index plane(bool last, int k)
{
    return last ? AR_INDEX(AR_ALL, AR_AT(k)) : AR_INDEX(AR_AT(k));
}

static uint32_t *in_plane(const variable *v, bool last, int k, int n)
{
    return (uint32_t *)v->model + (last ? n * PLANES + k : k * (SIZE / PLANES) + n);
}

/* One plane after another, each from a plane of the same array as it is by then. */
static ar_array set_planes(variable *to, const variable *a, const variable *b)
{
    bool last = below(2);
    int shift = place(PLANES), count = below(2) ? PLANES : 1 + below(2 * PLANES);
    ar_array planes = as_planes(a->array, last);
    ar_array common = ar_mul(ar_slice(as_planes(b->array, last), plane(last, 0)), ar_int(5));
    ar_scope scope = ar_scope_begin();
    for (int i = 0; i < count; i++) {
        int k = i % PLANES, from = (i + shift) % PLANES;
        for (int n = 0; n < SIZE / PLANES; n++)
            *in_plane(to, last, k, n) = *in_plane(to, last, from, n) + 5 * *in_plane(b, last, 0, n);
        planes = ar_set_slice(planes, plane(last, k),
                              ar_add(ar_slice(planes, plane(last, from)), common));
    }
    return ar_scope_end(scope, ar_reshape(planes, AR_SHAPE(SIDE, SIDE)));
}

static ar_array stack_planes(variable *to, const variable *a, const variable *b)
{
    bool last = below(2);
    int shift = place(PLANES), turn = below(2), length = SIZE / PLANES;
    ar_array parts[PLANES], common = ar_slice(as_planes(b->array, last), plane(last, 1));
    for (int k = 0; k < PLANES; k++) {
        int from = (k + shift) % PLANES;
        for (int n = 0; n < length; n++)
            *in_plane(to, last, k, n) =
                *in_plane(a, last, from, (n + turn) % length) + *in_plane(b, last, 1, n);
        ar_array source = ar_slice(as_planes(a->array, last), plane(last, from));
        parts[k] = ar_add(ar_roll(source, AR_AXES(0), AR_SHAPE(-turn)), common);
    }
    ar_array stack = ar_stack(PLANES, parts, last);
    if (below(2)) {
        for (int n = 0; n < SIZE; n++)
            to->model[n / SIDE][n % SIDE] -= b->model[n / SIDE][n % SIDE];
        stack = ar_sub(stack, as_planes(b->array, last));
    }
    return ar_reshape(stack, AR_SHAPE(SIDE, SIDE));
}

static ar_array scatter_rows(variable *to, const variable *a, const variable *b)
{
    int32_t targets[PICKS], sources[PICKS], add = below(2);
    for (int n = 0; n < PICKS; n++) {
        targets[n] = place(SIDE);
        sources[n] = place(SIDE);
        for (int j = 0; j < SIDE; j++)
            to->model[targets[n]][j] =
                (add ? to->model[targets[n]][j] : 0) + b->model[sources[n]][j];
    }
    ar_array rows = ar_take(b->array, ar_from_host(sources, AR_I32, AR_SHAPE(PICKS)), 0);
    ar_array indices = ar_from_host(targets, AR_I32, AR_SHAPE(PICKS));
    return (add ? ar_add_at : ar_set_slice)(a->array, AR_INDEX(AR_ARRAY(indices)), rows);
}

/* The array that is updated is also the values, and gives the indices. */
static ar_array scatter_all(variable *to, const variable *a, const variable *b)
{
    for (int n = 0; n < SIZE; n++) {
        uint32_t at = b->model[n / SIDE][n % SIDE] % SIZE;
        to->model[at / SIDE][at % SIDE] = a->model[n / SIDE][n % SIDE];
    }
    return ar_put(a->array, ar_remainder(b->array, ar_int(SIZE)), a->array);
}

static ar_array set_masked(variable *to, const variable *a, const variable *b)
{
    for (int n = 0; n < SIZE; n++)
        if (a->model[n / SIDE][n % SIDE] < b->model[n / SIDE][n % SIDE])
            to->model[n / SIDE][n % SIDE] = 77;
    return ar_set_slice(a->array, AR_INDEX(AR_ARRAY(ar_less(a->array, b->array))), ar_int(77));
}

static ar_array add_transpose(variable *to, const variable *a, const variable *b)
{
    for (int n = 0; n < SIZE; n++)
        to->model[n / SIDE][n % SIDE] += b->model[n % SIDE][n / SIDE];
    return ar_add(a->array, ar_transpose(b->array));
}

static ar_array add_row(variable *to, const variable *a, const variable *b)
{
    int k = place(SIDE);
    for (int n = 0; n < SIZE; n++)
        to->model[n / SIDE][n % SIDE] += b->model[k][n % SIDE];
    return ar_add(a->array, ar_slice(b->array, AR_INDEX(AR_AT(k))));
}

/* Another array over the same memory. */
static ar_array reshape(variable *to, const variable *a, const variable *b)
{
    (void)to;
    (void)b;
    return ar_reshape(ar_reshape(a->array, AR_SHAPE(SIZE)), AR_SHAPE(SIDE, SIDE));
}

static void check(const variable *v)
{
    static uint32_t values[SIZE];
    assert_ok(ar_to_host(v->array, values, sizeof values));
    assert_memory_equal(values, v->model, sizeof values);
}

static void run_program(int length)
{
    static const step steps[] = {set_element,   set_element,  set_line,    set_line,
                                 set_rows,      scatter_rows, scatter_all, set_masked,
                                 add_transpose, add_row,      reshape,     combine_boxes,
                                 combine_boxes, set_planes,   stack_planes};
    static variable variables[VARIABLES], result;
    ar_scope scope = ar_scope_begin();
    ar_array kept[VARIABLES];
    for (int v = 0; v < VARIABLES; v++) {
        for (int n = 0; n < SIZE; n++)
            variables[v].model[n / SIDE][n % SIDE] = draw();
        kept[v] = variables[v].array =
            ar_from_host(variables[v].model, AR_U32, AR_SHAPE(SIDE, SIDE));
    }
    for (int n = 0; n < length; n++) {
        int a = below(VARIABLES), b = below(2) ? a : below(VARIABLES);
        int to = below(4) ? a : below(VARIABLES), then = below(16);
        result = variables[a];
        kept[to] = result.array = steps[below(COUNT(steps))](&result, &variables[a], &variables[b]);
        variables[to] = result;
        if (below(4))
            assert_ok(ar_scope_sweep(scope, VARIABLES, kept));
        if (then == 0)
            assert_ok(ar_eval_many(VARIABLES, kept));
        else if (then < 4)
            check(&variables[then == 1 ? b : to]);
    }
    for (int v = 0; v < VARIABLES; v++)
        check(&variables[v]);
    assert_ok(ar_scope_end_keeping(scope, 0, NULL));
}

/* Nearly every plan has kernels of its own, and the planner is the same for all backends. */
static void no_array_sees_an_update_of_another(void **state)
{
    (void)state;
    int programs = is_interpreted() ? 100 : on_backend("cuda") ? 5 : 1;
    for (int n = 0; n < programs; n++)
        run_program(programs > 1 ? 40 : 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(no_array_sees_an_update_of_another)};
    return RUN_TESTS(tests);
}
