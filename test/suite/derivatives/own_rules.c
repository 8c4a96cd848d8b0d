/* Users' rules, and checkpoints. */
#include "support/derivatives.h"

typedef struct {
    int releases, calls;
    ar_array factor; /* that a stage uses without being given it */
} tally;

static void count_release(void *context)
{
    ((tally *)context)->releases++;
}

/* Of y = a * exp(b). */
static void own_backward(void *context, const ar_array *inputs, const ar_array *outputs,
                         const ar_array *cotangents, ar_array *results)
{
    (void)context;
    results[0] = ar_mul(cotangents[0], ar_conj(ar_exp(inputs[1])));
    results[1] = ar_mul(cotangents[0], ar_conj(outputs[0]));
}

static void own_forward(void *context, const ar_array *inputs, const ar_array *outputs,
                        const ar_array *tangents, ar_array *results)
{
    (void)context;
    results[0] = ar_add(ar_mul(tangents[0], ar_exp(inputs[1])), ar_mul(tangents[1], outputs[0]));
}

static ar_array with_own_rule(const void *rule, const ar_array *x)
{
    ar_array y = ar_mul(ar_stop_gradient(x[0]), ar_exp(ar_stop_gradient(x[1])));
    ar_attach_rule(2, x, 1, &y, rule, &y);
    return y;
}

static void either_callback_gives_both_modes(void **state)
{
    (void)state;
    const ar_custom_rule rules[] = {
        {sizeof *rules, .backward = own_backward},
        {sizeof *rules, .forward = own_forward},
        {sizeof *rules, .backward = own_backward, .forward = own_forward}};
    for (int i = 0; i < COUNT(rules); i++) {
        derivative_case given = {
            "own rule",
            with_own_rule,
            &rules[i],
            2,
            {drawn_array(AR_C128, AR_SHAPE(3)), drawn_array(AR_C128, AR_SHAPE(3))}};
        check_first_derivatives(&given);
        check_second_derivatives(&given);
    }
}

static ar_array reversed_by_kernel(ar_array a)
{
    ar_array b;
    AR_RUN_KERNEL("void turn(i64 i, const T *a, T *b) { b[i] = 2 * a[2 - i]; }", "turn", 3,
                  ar_param_in(a), ar_param_out(&b, AR_SHAPE(3)));
    return b;
}

static void kernel_backward(void *context, const ar_array *inputs, const ar_array *outputs,
                            const ar_array *cotangents, ar_array *results)
{
    (void)context, (void)inputs, (void)outputs;
    results[0] = reversed_by_kernel(cotangents[0]);
}

static void a_kernel_takes_a_rule(void **state)
{
    (void)state;
    tally counts = {0};
    ar_custom_rule rule = {sizeof rule, &counts, kernel_backward, .release = count_release,
                           .ignores_values = true};
    ar_array ramp = ar_arange(AR_F64, 0, 3, 1), gradient;
    ar_tape tape = ar_tape_begin(AR_TAPE_REVERSE);
    ar_array x = ar_watch(tape, ramp), y = reversed_by_kernel(ar_stop_gradient(x));
    assert_ok(ar_attach_rule(1, &x, 1, &y, &rule, &y));
    assert_int_equal(counts.releases, 0);
    assert_ok(ar_grad(tape, ar_dot(y, ramp), 1, &x, &gradient));
    assert_int_equal(counts.releases, 1);
    if (!is_interpreted())
        assert_values(gradient, 4, 2, 0);
    tape = ar_tape_begin(AR_TAPE_FORWARD);
    x = ar_watch_along(tape, ramp, ramp);
    assert_fails(ar_attach_rule(1, &x, 1, &ramp, &rule, &y), AR_ERR_UNSUPPORTED, "ar_run_kernel");
    assert_int_equal(counts.releases, 2);
    assert_ok(ar_tape_end(tape));
}

static void wrong_shape(void *context, const ar_array *inputs, const ar_array *outputs,
                        const ar_array *cotangents, ar_array *results)
{
    (void)context, (void)inputs, (void)outputs;
    results[0] = ar_sum(cotangents[0], AR_ALL_AXES);
}

static void a_bad_rule_is_refused(void **state)
{
    (void)state;
    ar_tape tape = ar_tape_begin(AR_TAPE_REVERSE);
    ar_array x = ar_watch(tape, ar_ones(AR_F64, AR_SHAPE(3))), y, gradient;
    assert_fails(ar_attach_rule(1, &x, 1, &x, NULL, &y), AR_ERR_ARGUMENT, "neither");
    assert_ok(ar_attach_rule(
        1, &x, 1, &x, &(ar_custom_rule){sizeof(ar_custom_rule), .backward = wrong_shape}, &y));
    assert_fails(ar_grad(tape, ar_sum(y, AR_ALL_AXES), 1, &x, &gradient), AR_ERR_SHAPE,
                 "ar_attach_rule", "(3");
}

static void swing(void *context, int64_t step, const ar_array *inputs, ar_array *results)
{
    tally *counts = context;
    counts->calls++;
    results[1] = ar_sub(inputs[1], ar_mul(counts->factor, ar_sin(inputs[0])));
    results[0] = ar_add(inputs[0], ar_div(results[1], ar_int(step + 2)));
}

static void three_swings(void *context, int64_t step, const ar_array *inputs, ar_array *results)
{
    (void)step;
    ar_checkpoint_loop(2, inputs, 3, &(ar_stage){sizeof(ar_stage), .context = context, swing},
                       results);
}

/* Second derivatives run the stage again while the factor's tapes are still open. */
static ar_array pendulum(const void *context, const ar_array *x)
{
    tally *counts = (tally *)context;
    ar_array state[2];
    counts->factor = x[2];
    ar_checkpoint_loop(2, x, 5, &(ar_stage){sizeof(ar_stage), .context = counts, swing}, state);
    ar_checkpoint(2, state, &(ar_stage){sizeof(ar_stage), .context = counts, three_swings}, 2,
                  state);
    return ar_mul(state[0], state[1]);
}

static void checkpoints_nest_and_reach_what_they_were_not_given(void **state)
{
    (void)state;
    tally counts = {0};
    derivative_case given = {"pendulum",
                             pendulum,
                             &counts,
                             3,
                             {drawn_array(AR_F64, AR_SHAPE(3)), drawn_array(AR_F64, AR_SHAPE(3)),
                              drawn_array(AR_F64, AR_SHAPE(1))}};
    check_first_derivatives(&given);
    check_second_derivatives(&given);
}

/* Of the gradient of a loop, in arrays of its state's size. */
static double peak_of_loop(tally *counts, int steps, bool with_checkpoints)
{
    ar_scope scope = ar_scope_begin();
    ar_array start = drawn_array(AR_F32, AR_SHAPE(4096)), gradient;
    ar_tape tape = ar_tape_begin(AR_TAPE_REVERSE);
    ar_array state[2] = {start, start};
    counts->factor = ar_watch(tape, start);
    ar_reset_peak();
    uint64_t before = ar_get_stats().bytes_in_use;
    ar_scope loop = ar_scope_begin();
    if (with_checkpoints)
        assert_ok(ar_checkpoint_loop(
            2, state, steps, &(ar_stage){sizeof(ar_stage), .context = counts, swing, count_release},
            state));
    for (int step = 0; !with_checkpoints && step < steps; step++) {
        swing(counts, step, state, state);
        AR_SWEEP(loop, state[0], state[1]);
        AR_EVAL(state[0], state[1]);
    }
    assert_ok(ar_grad(tape, ar_sum(state[0], AR_ALL_AXES), 1, &counts->factor, &gradient));
    assert_ok(ar_eval(gradient));
    ar_scope_end_keeping(scope, 0, NULL);
    return (double)(ar_get_stats().peak_bytes - before) / (4 * 4096);
}

static void a_loop_keeps_the_root_of_its_steps(void **state)
{
    (void)state;
    tally counts = {0};
    double peak = peak_of_loop(&counts, 400, true);
    assert_int_equal(counts.calls, 800);
    assert_int_equal(counts.releases, 1);
    assert_true(peak <= 4 * 20);
    assert_true(peak_of_loop(&counts, 400, false) >= 400);
}

static void fail_on_second_call(void *context, int64_t step, const ar_array *inputs,
                                ar_array *results)
{
    (void)step;
    results[0] =
        ((tally *)context)->calls++ ? ar_fail(AR_ERR_IO, "the data is gone") : ar_sin(inputs[0]);
}

static void a_stage_that_fails_fails_the_gradient(void **state)
{
    (void)state;
    tally counts = {0};
    ar_stage stage = {sizeof stage, .context = &counts, fail_on_second_call, count_release};
    ar_tape tape = ar_tape_begin(AR_TAPE_REVERSE);
    ar_array x = ar_watch(tape, ar_num(1)), y, gradient;
    assert_ok(ar_checkpoint(1, &x, &stage, 1, &y));
    assert_fails(ar_grad(tape, y, 1, &x, &gradient), AR_ERR_IO, "the data is gone");
    assert_fails(ar_checkpoint_loop(1, &x, -1, &stage, &y), AR_ERR_ARGUMENT, "negative");
    assert_ok(ar_checkpoint_loop(1, &x, 0, &stage, &y));
    assert_values(y, 1);
    assert_int_equal(counts.releases, 3);
}

/* Its second call scales the squares by the factor, or else reverses them, which keeps their sum.
 */
static void drift(void *context, int64_t step, const ar_array *inputs, ar_array *results)
{
    (void)step;
    tally *counts = context;
    results[0] = ar_equal(inputs[0], ar_int(1));
    results[1] = ar_square(inputs[0]);
    if (counts->calls++)
        results[1] = counts->factor.bits ? ar_mul(results[1], counts->factor)
                                         : ar_flip(results[1], AR_ALL_AXES);
}

static ar_status gradient_with_drift(ar_dtype dtype, ar_array factor)
{
    tally counts = {.factor = factor};
    ar_tape tape = ar_tape_begin(AR_TAPE_REVERSE);
    ar_array x = ar_watch(tape, ar_astype(ar_arange(AR_F32, 0, 4, 1), dtype)), y[2], gradient;
    assert_ok(ar_checkpoint(1, &x, &(ar_stage){sizeof(ar_stage), .context = &counts, drift}, 2, y));
    return ar_grad(tape, ar_real(ar_sum(y[1], AR_ALL_AXES)), 1, &x, &gradient);
}

static void a_stage_must_repeat_itself_to_rounding(void **state)
{
    (void)state;
    assert_ok(gradient_with_drift(AR_F32, ar_num(1 + 1e-6)));
    assert_fails(gradient_with_drift(AR_F32, ar_num(1.01)), AR_ERR_ARGUMENT, "ar_checkpoint",
                 "other results");
    assert_fails(gradient_with_drift(AR_C128, ar_num(1 + 1e-6)), AR_ERR_ARGUMENT, "other results");
    assert_fails(gradient_with_drift(AR_F16, AR_NONE), AR_ERR_ARGUMENT, "other results");
}

static void scale(void *context, int64_t step, const ar_array *inputs, ar_array *results)
{
    (void)step;
    results[0] = ar_mul(inputs[0], ((tally *)context)->factor);
}

static void a_stage_must_use_the_same_variables(void **state)
{
    (void)state;
    ar_tape tape = ar_tape_begin(AR_TAPE_REVERSE);
    ar_array x[] = {ar_watch(tape, ar_num(1)), ar_watch(tape, ar_num(1))}, y, gradients[2];
    tally counts = {.factor = x[0]};
    assert_ok(ar_checkpoint(1, (ar_array[]){ar_ones(AR_F32, AR_SHAPE(1))},
                            &(ar_stage){sizeof(ar_stage), .context = &counts, scale}, 1, &y));
    counts.factor = x[1];
    assert_fails(ar_grad(tape, y, 2, x, gradients), AR_ERR_ARGUMENT, "other watched values");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(either_callback_gives_both_modes),
        TEST(a_kernel_takes_a_rule),
        TEST(a_bad_rule_is_refused),
        TEST(checkpoints_nest_and_reach_what_they_were_not_given),
        TEST(a_loop_keeps_the_root_of_its_steps),
        TEST(a_stage_that_fails_fails_the_gradient),
        TEST(a_stage_must_repeat_itself_to_rounding),
        TEST(a_stage_must_use_the_same_variables),
    };
    return RUN_TESTS(tests);
}
