/* Random programs of updates, lazy readers, releases and evaluations, against a model on the host.
 * An update in place must never show through another array. */
#include "support/draw.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

/* Large enough that a small update is made in place. */
enum { SIDE = 72, SIZE = SIDE * SIDE, VARIABLES = 4, PICKS = 5 };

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
                                 add_transpose, add_row,      reshape};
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
    int programs = is_interpreted() ? 200 : on_backend("cuda") ? 5 : 1;
    for (int n = 0; n < programs; n++)
        run_program(programs > 1 ? 40 : 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(no_array_sees_an_update_of_another)};
    return RUN_TESTS(tests);
}
