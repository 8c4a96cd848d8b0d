/* Several steps of a stencil have the bits that the CPU gets by evaluating each, and on a GPU they
 * share launches. For random programs alone, with each one's launches: test_stencil_steps FIRST
 * COUNT. */
#include "support/harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A little more than steps need to share a kernel. */
#define POINTS_PER_UNIT 24000
#define CPU_POINTS 4000

typedef enum { ROLLED, SHRINKING, INTERIOR, PADDED, FORM_COUNT } form;

typedef struct {
    uint64_t random;
    int rank;
    bool eager;
    ar_array u, other, source, weights; /* the last varies along one axis */
} program;

static int64_t first_seed, seed_count;

static int below(program *p, int limit)
{
    p->random = p->random * 6364136223846793005U + 1442695040888963407U;
    return (int)((p->random >> 33) % (uint64_t)limit);
}

/* The planes of three axes nearly fill a few tiles. */
static ar_shape shape_for(program *p)
{
    ar_device_info info;
    assert_ok(ar_get_device_info(NULL, ar_get_device(), &info));
    double points = on_backend("cpu") ? CPU_POINTS : (double)POINTS_PER_UNIT * info.compute_units;
    ar_shape shape = {.rank = p->rank};
    for (int d = 0; d < p->rank; d++)
        shape.dims[d] = (int64_t)pow(points, 1.0 / p->rank) + 12 + below(p, 9);
    if (p->rank == 3 && !on_backend("cpu"))
        shape = AR_SHAPE((int64_t)points / 500 + below(p, 9), 51 + below(p, 2), 57 + below(p, 2));
    return shape;
}

/* The arrays of an eager program are on the CPU. */
static ar_array field(program *p, ar_dtype dtype, ar_shape shape)
{
    int64_t size = 1;
    for (int d = 0; d < shape.rank; d++)
        size *= shape.dims[d];
    double *values = malloc(2 * (size_t)size * sizeof *values);
    assert_non_null(values);
    for (int64_t i = 0; i < 2 * size; i++)
        values[i] = below(p, 4000) / 997.0;
    ar_array a = upload_doubles(values, dtype, shape);
    free(values);
    return p->eager ? ar_to_device(a, "cpu", 0) : a;
}

static program begin(uint64_t seed, int rank, ar_dtype dtype, bool eager)
{
    program p = {seed, rank, eager, {0}, {0}, {0}, {0}};
    ar_shape shape = shape_for(&p);
    p.u = field(&p, dtype, shape);
    p.other = field(&p, dtype, shape);
    p.source = field(&p, dtype, shape);
    for (int d = 0, kept = below(&p, rank); d < rank; d++)
        shape.dims[d] = d == kept && rank > 1 ? shape.dims[d] : 1;
    p.weights = field(&p, dtype, shape);
    return p;
}

/* The box of `a` without `trim` elements of each long axis, from `start` on. */
static ar_index box_of(ar_array a, int rank, const int *start, int trim)
{
    ar_index index = {.count = rank};
    for (int d = 0; d < rank; d++)
        index.items[d] =
            ar_dim(a, d) == 1 ? AR_ALL : AR_RANGE(start[d], ar_dim(a, d) - trim + start[d]);
    return index;
}

/* `a` at the points that a step computes, moved by up to one along each axis. */
static ar_array moved(const program *p, form how, ar_array a, const int *shifts)
{
    int start[3];
    for (int d = 0; d < p->rank; d++) {
        start[d] = 1 + shifts[d];
        a = how == ROLLED ? ar_roll(a, AR_AXES(d), AR_SHAPE(shifts[d])) : a;
    }
    return how == ROLLED ? a : ar_slice(a, box_of(a, p->rank, start, 2));
}

static ar_array centre(const program *p, form how, ar_array a)
{
    return moved(p, how, a, (int[3]){0});
}

static ar_array finish_step(program *p, form how, ar_array base, ar_array value)
{
    ar_shape ones = {p->rank, {1, 1, 1}};
    if (how == INTERIOR)
        value = ar_set_slice(base, box_of(base, p->rank, (int[]){1, 1, 1}, 2), value);
    if (how == PADDED)
        value = ar_pad(value, ones, ones, below(p, 2) ? AR_PAD_CONSTANT : AR_PAD_EDGE);
    if (p->eager)
        assert_ok(ar_eval(value));
    return value;
}

static void heat_step(program *p, form how)
{
    ar_array sum = centre(p, how, p->u);
    for (int side = 0; side < 2 * p->rank; side++) {
        int shifts[3] = {0};
        shifts[side / 2] = side % 2 ? 1 : -1;
        sum = ar_add(sum, moved(p, how, p->u, shifts));
    }
    p->u = finish_step(p, how, p->u, ar_mul(sum, ar_num(0.2)));
}

/* Copies a layer near one end of an axis to an end, as boundary conditions do. */
static ar_array with_face(program *p, ar_array a)
{
    ar_index to = {p->rank, {AR_ALL, AR_ALL, AR_ALL}}, from = to;
    int axis = below(p, p->rank);
    to.items[axis] = AR_AT(-below(p, 2));
    from.items[axis] = AR_AT(below(p, 2) ? 1 : -2);
    return ar_set_slice(a, to, below(p, 3) ? ar_slice(a, from) : ar_int(1));
}

static ar_array random_term(program *p, form how)
{
    int shifts[3] = {0};
    for (int n = below(p, 4) ? 1 : 2; n > 0; n--) {
        int axis = below(p, p->rank);
        shifts[axis] = below(p, 2) ? 1 : -1;
    }
    int kind = below(p, 12);
    ar_array term = moved(p, how, kind == 0 ? p->other : p->u, shifts);
    if (kind == 1)
        return ar_mul(term, centre(p, how, p->weights));
    if (kind == 2)
        return ar_sub(term, centre(p, how, p->source));
    if (kind == 3)
        return ar_where(ar_equal(term, centre(p, how, p->u)), centre(p, how, p->other), term);
    return term;
}

static void random_step(program *p, form how)
{
    ar_array sum = centre(p, how, p->u), before = p->u;
    for (int terms = 3 + below(p, 3); terms > 0; terms--) {
        ar_array term = random_term(p, how);
        sum = below(p, 2) ? ar_add(sum, term) : ar_sub(term, sum);
    }
    if (ar_dtype_of(sum) != AR_I16)
        sum = ar_mul(sum, ar_num(0.3));
    p->u = finish_step(p, how, below(p, 2) ? p->u : p->other, sum);
    if (!below(p, 4))
        p->u = with_face(p, p->u);
    p->other = below(p, 2) ? before : p->other;
    if (how != SHRINKING)
        return;
    p->other = centre(p, how, p->other);
    p->source = centre(p, how, p->source);
    p->weights = centre(p, how, p->weights);
}

static void sweep(ar_scope scope, const program *p)
{
    AR_SWEEP(scope, p->u, p->other, p->source, p->weights);
}

static void assert_same_bits(ar_array actual, ar_array expected)
{
    double *left = read_doubles(actual), *right = read_doubles(expected);
    int64_t parts = ar_dtype_of(actual) == AR_C64 ? 2 : 1;
    assert_int_equal(ar_size(actual), ar_size(expected));
    for (int64_t i = 0; i < parts * ar_size(actual); i++)
        if (left[i] != right[i] && !(isnan(left[i]) && isnan(right[i])))
            fail_msg("number %ld is %a, not %a", (long)i, left[i], right[i]);
    free(left);
    free(right);
}

static program heat(form how, int rank, int steps, bool eager)
{
    ar_scope scope = ar_scope_begin();
    program p = begin(1, rank, AR_F32, eager);
    for (int step = 0; step < steps; step++) {
        heat_step(&p, how);
        sweep(scope, &p);
    }
    AR_SCOPE_END(scope, p.u);
    return p;
}

static void heat_takes_one_launch_however_it_is_written(void **state)
{
    (void)state;
    for (int rank = 1; rank <= 3; rank++)
        for (form how = ROLLED; how <= INTERIOR; how++) {
            if (samples_kernels() && !is_long_run() && (int)how != rank - 1)
                continue;
            int steps = rank == 3 ? 3 : 4;
            ar_array u = heat(how, rank, steps, false).u;
            int launches = launches_for(u);
            if (!on_backend("cpu"))
                assert_int_equal(launches, 1);
            assert_same_bits(u, heat(how, rank, steps, true).u);
        }
}

/* By the speeds. The way back has more to carry from step to step than the way there. */
static ar_array gradient_of_wave(int steps, bool on_cpu)
{
    ar_scope scope = ar_scope_begin();
    program p = begin(1, 2, AR_F32, on_cpu);
    ar_tape tape = ar_tape_begin(AR_TAPE_REVERSE);
    ar_array speeds = ar_watch(tape, p.source), u = p.u, old = p.other, gradient;
    for (int step = 0; step < steps; step++) {
        ar_array pull = ar_mul(u, ar_int(-4));
        for (int i = 0; i < 4; i++)
            pull = ar_add(pull, ar_roll(u, AR_AXES(i / 2), AR_SHAPE(i % 2 ? 1 : -1)));
        ar_array next = AR_EXPR("2 * u - old + speeds * pull", u, old, speeds, pull);
        old = u;
        u = next;
        AR_SWEEP(scope, u, old, speeds);
    }
    assert_ok(ar_vjp(tape, 1, &u, &old, 1, &speeds, false, &gradient));
    return ar_scope_end(scope, gradient);
}

static void the_steps_of_a_gradient_share_launches(void **state)
{
    (void)state;
    if (on_backend("cpu") || (samples_kernels() && !is_long_run()))
        skip();
    int steps = 16;
    ar_array gradient = gradient_of_wave(steps, false);
    assert_in_range(launches_for(gradient), 1, steps / 2);
    assert_same_bits(gradient, gradient_of_wave(steps, true));
}

static program random_program(uint64_t seed, bool eager)
{
    static const ar_dtype types[] = {AR_F32, AR_F32, AR_F64, AR_F16, AR_I16, AR_C64, AR_F32};
    ar_scope scope = ar_scope_begin();
    program p = begin(seed, 1 + (int)(seed % 3), types[seed % COUNT(types)], eager);
    form how = (form)below(&p, FORM_COUNT);
    for (int steps = 2 + below(&p, 4); steps > 0; steps--) {
        random_step(&p, below(&p, 4) ? how : (form)below(&p, FORM_COUNT));
        sweep(scope, &p);
    }
    AR_SCOPE_END(scope, p.u, p.other);
    return p;
}

/* With an odd seed the second field stays pending, so what it is made from must survive. */
static void random_steps_keep_their_bits(void **state)
{
    (void)state;
    int64_t count = seed_count ? seed_count : samples_kernels() && !is_long_run() ? 2 : 20;
    for (int64_t seed = first_seed; seed < first_seed + count; seed++) {
        ar_scope scope = ar_scope_begin();
        program lazy = random_program((uint64_t)seed, false);
        uint64_t before = ar_get_stats().launches;
        assert_ok(seed % 2 ? ar_eval(lazy.u) : AR_EVAL(lazy.u, lazy.other));
        if (seed_count)
            printf("seed %d: %d launches\n", (int)seed, (int)(ar_get_stats().launches - before));
        program eager = random_program((uint64_t)seed, true);
        assert_same_bits(lazy.u, eager.u);
        assert_same_bits(lazy.other, eager.other);
        AR_SCOPE_END(scope);
    }
}

int main(int argc, char **argv)
{
    if (argc == 3) {
        setvbuf(stdout, NULL, _IOLBF, 0);
        first_seed = strtoll(argv[1], NULL, 10);
        seed_count = strtoll(argv[2], NULL, 10);
        setenv("AR_TEST_FILTER", "random_*", 1);
    }
    const struct CMUnitTest tests[] = {
        TEST(heat_takes_one_launch_however_it_is_written),
        TEST(the_steps_of_a_gradient_share_launches),
        TEST(random_steps_keep_their_bits),
    };
    return RUN_TESTS(tests);
}
