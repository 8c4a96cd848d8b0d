#include "support/random_loop.h"

#include "support/harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { GRIDS = 3, SAVED = 3, COLUMNS = 32, PICKED = 16, MOST_STATEMENTS = 8, MOST_LOGGED = 1024 };
/* The variables, after the grids and the saved ones. */
enum { TOTAL = GRIDS + SAVED, TALLY, WEIGHTS, KERNEL, VECTOR, VARIABLES };

typedef struct {
    int kind, to, from, other;
    int period;
} statement;

typedef struct {
    loop_options options;
    loop_outcome *outcome;
    uint64_t random;
    int64_t rows;
    int round;
    double *host;
    ar_array variables[VARIABLES], log[MOST_LOGGED], temporaries[64];
    int logged, temporary_count;
} loop;

static int below(uint64_t *random, int64_t bound)
{
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (int)((int64_t)(*random >> 33) % bound);
}

/* Whether it was a temporary. */
static bool take(loop *run, ar_array a)
{
    for (int i = 0; i < run->temporary_count; i++)
        if (run->temporaries[i].bits == a.bits) {
            run->temporaries[i] = run->temporaries[--run->temporary_count];
            return true;
        }
    return false;
}

static void used(loop *run, ar_array a)
{
    if (run->options.style == LOOP_COUNTS && take(run, a))
        assert_ok(ar_release(a));
}

static ar_array held(loop *run, ar_array a)
{
    assert_ok(ar_check(a));
    return run->temporaries[run->temporary_count++] = a;
}

static ar_array made(loop *run, ar_array result, ar_array a, ar_array b)
{
    used(run, a);
    used(run, b);
    if (run->options.eager)
        assert_ok(ar_eval(result));
    return held(run, result);
}

static ar_array fresh(loop *run, ar_array result)
{
    return made(run, result, AR_NONE, AR_NONE);
}

static ar_array unary(loop *run, ar_array (*op)(ar_array), ar_array a)
{
    return made(run, op(a), a, AR_NONE);
}

static ar_array binary(loop *run, ar_array (*op)(ar_array, ar_array), ar_array a, ar_array b)
{
    return made(run, op(a, b), a, b);
}

static ar_array times(loop *run, ar_array a, double factor)
{
    return binary(run, ar_mul, a, held(run, ar_num(factor)));
}

static ar_array reduced(loop *run, ar_array (*op)(ar_array, ar_axes), ar_array a, ar_axes axes)
{
    return made(run, op(a, axes), a, AR_NONE);
}

static void assign(loop *run, int variable, ar_array value)
{
    ar_array old = run->variables[variable];
    take(run, value);
    run->variables[variable] = value;
    if (old.bits)
        used(run, held(run, old));
}

/* The old array is let go of before the new one is evaluated, so that it can be done in place. */
static void update(loop *run, int variable, ar_array result, ar_array values)
{
    assign(run, variable, result);
    take(run, made(run, result, values, AR_NONE));
}

static void note(loop *run, double value)
{
    if (run->outcome->value_count < LOOP_MOST_VALUES)
        run->outcome->values[run->outcome->value_count++] = value;
}

static double probe(loop *run, ar_array a)
{
    double value = read_double(a);
    used(run, a);
    note(run, value);
    return value;
}

static void append(loop *run, ar_array a)
{
    if (run->logged < MOST_LOGGED)
        run->log[run->logged++] = ar_retain(a);
    used(run, a);
}

static ar_array uploaded(loop *run, ar_shape shape)
{
    return held(run, ar_from_host(run->host + run->round % COLUMNS, AR_F64, shape));
}

static ar_array some_rows(loop *run)
{
    int64_t rows[PICKED];
    for (int i = 0; i < PICKED; i++)
        rows[i] = below(&run->random, run->rows);
    return held(run, ar_from_host(rows, AR_I64, AR_SHAPE(PICKED)));
}

static ar_index moving_rows(loop *run)
{
    int64_t first = 1 + below(&run->random, run->rows - 5);
    return AR_INDEX(AR_RANGE(first, first + 3));
}

#define TO run->variables[s->to]
#define FROM run->variables[s->from]
#define OTHER run->variables[s->other]
#define STATEMENT(name) static void name(loop *run, const statement *s)

STATEMENT(stencil)
{
    ar_array down = fresh(run, ar_roll(FROM, AR_AXES(0), AR_SHAPE(1)));
    ar_array right = fresh(run, ar_roll(FROM, AR_AXES(1), AR_SHAPE(1)));
    assign(run, s->to, times(run, binary(run, ar_add, down, right), 0.5));
}

STATEMENT(mix)
{
    ar_array half = times(run, FROM, 0.5);
    assign(run, s->to, binary(run, ar_sub, half, times(run, OTHER, 0.49)));
}

STATEMENT(costly)
{
    assign(run, s->to, unary(run, ar_cos, times(run, binary(run, ar_add, FROM, OTHER), 0.5)));
}

STATEMENT(centre)
{
    ar_array mean = reduced(run, ar_mean, FROM, AR_KEEP_AXES(s->other % 2));
    assign(run, s->to, binary(run, ar_sub, FROM, times(run, mean, 0.5)));
}

STATEMENT(product)
{
    assign(run, s->to, unary(run, ar_tanh, binary(run, ar_matmul, FROM, run->variables[WEIGHTS])));
}

STATEMENT(feed)
{
    ar_rng rng = ar_rng_seed((uint64_t)run->round);
    ar_shape shape = AR_SHAPE(run->rows, COLUMNS);
    ar_array input = s->other ? uploaded(run, shape) : fresh(run, ar_uniform(&rng, AR_F64, shape));
    assign(run, s->to, times(run, binary(run, ar_add, FROM, input), 0.5));
}

STATEMENT(accumulate)
{
    assign(run, TOTAL, binary(run, ar_add, run->variables[TOTAL], FROM));
}

STATEMENT(accumulate_products)
{
    ar_array term = binary(run, ar_matmul, FROM, run->variables[WEIGHTS]);
    assign(run, TOTAL, binary(run, ar_add, run->variables[TOTAL], term));
}

STATEMENT(tally_a_row)
{
    ar_array row = fresh(run, ar_slice(FROM, AR_INDEX(AR_AT(s->other))));
    assign(run, TALLY, binary(run, ar_add, run->variables[TALLY], row));
}

STATEMENT(set_rows)
{
    ar_array values = times(run, fresh(run, ar_slice(FROM, moving_rows(run))), 0.9);
    update(run, s->to, ar_set_slice(TO, moving_rows(run), values), values);
}

STATEMENT(set_inside)
{
    ar_array above = fresh(run, ar_slice(FROM, AR_INDEX(AR_RANGE(0, -2))));
    ar_array under = fresh(run, ar_slice(FROM, AR_INDEX(AR_RANGE(2, AR_END))));
    ar_array values = times(run, binary(run, ar_add, above, under), 0.5);
    update(run, s->to, ar_set_slice(TO, AR_INDEX(AR_RANGE(1, -1)), values), values);
}

STATEMENT(train)
{
    ar_array rows = some_rows(run), e = fresh(run, ar_slice(TO, AR_INDEX(AR_ARRAY(rows))));
    append(run, reduced(run, ar_sum, fresh(run, ar_mul(e, e)), AR_ALL_AXES));
    ar_array values = times(run, e, 0.9);
    update(run, s->to, ar_set_slice(TO, AR_INDEX(AR_ARRAY(rows)), values), values);
}

STATEMENT(add_to_rows)
{
    ar_array values = times(run, fresh(run, ar_slice(FROM, AR_INDEX(AR_AT(-1)))), 0.01);
    update(run, s->to, ar_add_at(TO, AR_INDEX(AR_ARRAY(some_rows(run))), values), values);
}

STATEMENT(log_a_reduction)
{
    append(run, reduced(run, ar_max, FROM, s->other ? AR_ALL_AXES : AR_AXES(0)));
}

STATEMENT(log_a_distance)
{
    ar_array distance = unary(run, ar_abs, binary(run, ar_sub, FROM, OTHER));
    append(run, reduced(run, ar_mean, distance, AR_ALL_AXES));
}

STATEMENT(log_a_slice)
{
    append(run, fresh(run, ar_slice(FROM, s->other ? moving_rows(run) : AR_INDEX(AR_AT(0)))));
}

STATEMENT(probe_a_reduction)
{
    probe(run, reduced(run, ar_max, s->other ? FROM : run->variables[TOTAL], AR_ALL_AXES));
}

STATEMENT(probe_an_element)
{
    probe(run, fresh(run, ar_slice(FROM, AR_INDEX(AR_AT(run->round % run->rows), AR_AT(1)))));
}

STATEMENT(save)
{
    int place = GRIDS + run->round / s->period % SAVED;
    if (run->variables[place].bits && s->to)
        append(run, reduced(run, ar_mean, run->variables[place], AR_ALL_AXES));
    assign(run, place, times(run, FROM, 2));
}

STATEMENT(iterate)
{
    ar_array v = binary(run, ar_matmul, run->variables[KERNEL], run->variables[VECTOR]);
    ar_array most = fresh(run, ar_max(v, AR_ALL_AXES));
    assign(run, VECTOR,
           s->other ? times(run, v, 1 / probe(run, most)) : binary(run, ar_div, v, most));
}

#define KIND(name)                                                                                 \
    {                                                                                              \
#name, name                                                                                \
    }
static const struct {
    const char *name;
    void (*run)(loop *run, const statement *s);
} kinds[] = {KIND(stencil),
             KIND(mix),
             KIND(costly),
             KIND(centre),
             KIND(product),
             KIND(feed),
             KIND(accumulate),
             KIND(accumulate_products),
             KIND(tally_a_row),
             KIND(set_rows),
             KIND(set_inside),
             KIND(train),
             KIND(add_to_rows),
             KIND(log_a_reduction),
             KIND(log_a_distance),
             KIND(log_a_slice),
             KIND(probe_a_reduction),
             KIND(probe_an_element),
             KIND(save),
             KIND(iterate)};

static int draw_body(uint64_t *random, statement *body)
{
    int count = 2 + below(random, MOST_STATEMENTS - 1), grids = 1 + below(random, GRIDS);
    for (statement *s = body; s < body + count; s++) {
        s->kind = below(random, COUNT(kinds));
        s->to = below(random, grids);
        s->from = below(random, 2) ? s->to : below(random, grids);
        s->other = below(random, GRIDS);
        s->period = below(random, 4) ? 1 : 2 + below(random, 20);
    }
    return count;
}

static uint64_t scrambled(uint64_t seed)
{
    seed = (seed + 1) * 0x9E3779B97F4A7C15U;
    return seed ^ seed >> 29;
}

void print_random_loop(uint64_t seed)
{
    statement body[MOST_STATEMENTS];
    for (int i = 0, count = draw_body(&(uint64_t){scrambled(seed)}, body); i < count; i++)
        printf("  every %d: %s(to %d, from %d, other %d)\n", body[i].period,
               kinds[body[i].kind].name, body[i].to, body[i].from, body[i].other);
}

static void end_statement(loop *run)
{
    while (run->temporary_count) {
        ar_array temporary = run->temporaries[--run->temporary_count];
        if (run->options.style == LOOP_RELEASES || run->options.style == LOOP_COUNTS)
            assert_ok(ar_release(temporary));
    }
}

/* Some grids start in memory, and some as a broadcast. The kernel always does. */
static void start_variables(loop *run)
{
    for (int i = 0; i < GRIDS; i++) {
        bool stored = below(&run->random, 2);
        ar_array start = uploaded(run, AR_SHAPE(run->rows, stored ? COLUMNS : 1));
        assign(run, i,
               stored ? start : binary(run, ar_mul, start, uploaded(run, AR_SHAPE(COLUMNS))));
    }
    assign(run, TOTAL, fresh(run, ar_zeros(AR_F64, AR_SHAPE(run->rows, COLUMNS))));
    assign(run, TALLY, fresh(run, ar_zeros(AR_F64, AR_SHAPE(COLUMNS))));
    assign(run, WEIGHTS, times(run, uploaded(run, AR_SHAPE(COLUMNS, COLUMNS)), 1.0 / COLUMNS));
    int64_t side = (int64_t)sqrt((double)(run->options.elements << below(&run->random, 3)));
    ar_array column = uploaded(run, AR_SHAPE(side, 1));
    ar_array apart = binary(run, ar_sub, column, uploaded(run, AR_SHAPE(side)));
    assign(run, KERNEL, unary(run, ar_exp, unary(run, ar_sin, apart)));
    assign(run, VECTOR, fresh(run, ar_ones(AR_F64, AR_SHAPE(side))));
    end_statement(run);
}

static void read_and_release(loop *run, ar_array a)
{
    if (!a.bits)
        return;
    probe(run, reduced(run, ar_mean, a, AR_ALL_AXES));
    end_statement(run);
    assert_ok(ar_release(a));
}

static void read_everything(loop *run)
{
    bool log_first = below(&run->random, 2), backwards = below(&run->random, 2);
    for (int i = 0; !log_first && i < VARIABLES; i++)
        read_and_release(run, run->variables[i]);
    for (int i = 0; i < run->logged; i++)
        read_and_release(run, run->log[backwards ? run->logged - 1 - i : i]);
    for (int i = 0; log_first && i < VARIABLES; i++)
        read_and_release(run, run->variables[i]);
}

static void run_rounds(loop *run)
{
    statement body[MOST_STATEMENTS];
    int count = draw_body(&run->random, body);
    bool sweeps = run->options.style == LOOP_SWEEPS,
         scoped = sweeps || run->options.style == LOOP_HOARDS;
    ar_scope scope = scoped ? ar_scope_begin() : (ar_scope){0};
    start_variables(run);
    for (; run->round < run->options.rounds; run->round++) {
        if (sweeps)
            assert_ok(ar_scope_sweep(scope, VARIABLES, run->variables));
        for (const statement *s = body; s < body + count; s++) {
            if (run->round % s->period == 0)
                kinds[s->kind].run(run, s);
            end_statement(run);
        }
    }
    if (scoped)
        assert_ok(ar_scope_end_keeping(scope, VARIABLES, run->variables));
    run->options.style = scoped ? LOOP_RELEASES : run->options.style;
    read_everything(run);
}

void run_random_loop(loop_options options, loop_outcome *outcome)
{
    loop run = {options, outcome, .random = scrambled(options.seed),
                .rows = options.elements / COLUMNS};
    int64_t count = options.elements + COLUMNS + (int64_t)COLUMNS * COLUMNS;
    run.host = malloc((size_t)count * sizeof *run.host);
    assert_non_null(run.host);
    for (int64_t i = 0; run.host && i < count; i++)
        run.host[i] = (double)(i * 7919 % 1009) / 1009;
    outcome->value_count = 0;
    ar_reset_peak();
    ar_stats before = ar_get_stats();
    run_rounds(&run);
    ar_stats after = ar_get_stats();
    outcome->peak_bytes = after.peak_bytes - before.bytes_in_use;
    outcome->work = after.work - before.work;
    outcome->launches = after.launches - before.launches;
    assert_int_equal(after.live_handles, before.live_handles);
    assert_int_equal(after.bytes_in_use, before.bytes_in_use);
    free(run.host);
}
