/* Derivatives. A tape follows all that its thread computes from the arrays that it watches.
 *
 *     ar_tape tape = ar_tape_begin(AR_TAPE_REVERSE);
 *     ar_array w = ar_watch(tape, weights), gradient;
 *     ar_array loss = ar_sum(ar_square(ar_sub(ar_matmul(x, w), y)), AR_ALL_AXES);
 *     ar_grad(tape, loss, 1, &w, &gradient);
 *
 * A derivative is ordinary lazy work, so a tape that is open around another follows the inner one's
 * derivatives too. Scopes, sweeps and evaluation do not disturb a tape.
 *
 * Integers and bools are never watched, and nor is what is read out of an array and put into a new
 * one. A function that has no derivative gives AR_ERR_UNSUPPORTED for a watched array, and so does
 * any that computes with an array that another thread's tape is watching.
 *
 * A complex number counts as two real ones. So the gradient of a real y by x + i z is
 * dy/dx + i dy/dz, the direction of steepest ascent.
 *
 * At a kink, ar_abs, ar_hypot, vector norms and ar_std have the derivative 0. Operands and elements
 * that tie for an extreme share it equally, as does a bound of ar_clip. In a sort each element goes
 * where ar_argsort puts it, and in a running extreme the last of those that tie counts. Steps, such
 * as ar_floor and ar_sign, have the derivative 0 everywhere.
 *
 * Where two eigenvalues or singular values are equal, the derivatives of their vectors are not
 * finite. Those of complex vectors mean something only for results that their phases do not change.
 * The columns that only complete a basis, in ar_qr and ar_svd, have none: the factor that holds
 * them is an error, but for ar_svd on a forward tape, where its tangent is NaN. */
#ifndef ARRAYRT_DERIVATIVES_H
#define ARRAYRT_DERIVATIVES_H

#include <arrayrt/types.h>

typedef struct {
    uint64_t bits;
} ar_tape;

typedef enum {
    AR_TAPE_REVERSE = 0, /* keeps what the way back needs, for ar_grad and ar_vjp */
    AR_TAPE_FORWARD = 1, /* carries a tangent with each value, and keeps nothing else */
} ar_tape_mode;

/* Starts recording, inside the thread's other tapes. On failure every function refuses the tape. */
AR_API ar_tape ar_tape_begin(ar_tape_mode mode);
/* Stops recording: from now on its values are constants, and any thread may use the tape. Those
 * begun inside it must have stopped. Stopping again does nothing. */
AR_API_EFFECT ar_status ar_tape_stop(ar_tape tape);
/* Releases the tape and all that it keeps. Those that are still recording inside it stop. */
AR_API_EFFECT ar_status ar_tape_end(ar_tape tape);

/* The values of a dense float or complex array, as a variable of a reverse tape. Compute with the
 * result: `a` itself stays as it was. */
AR_API ar_array ar_watch(ar_tape tape, ar_array a);
/* The same for a forward tape. `tangent` has the shape of `a`, and is converted to its type. */
AR_API ar_array ar_watch_along(ar_tape tape, ar_array a, ar_array tangent);
/* The same values, which no tape watches. `a` may be sparse. */
AR_API ar_array ar_stop_gradient(ar_array a);
/* How many tapes the thread is recording on. */
AR_API int ar_tapes_recording(void);
/* How many tapes that are recording, in any thread, watch `a`. 0 on failure. */
AR_API int ar_tapes_watching(ar_array a);

/* The gradient of `y`, one real float, by each of the variables that ar_watch gave. A gradient has
 * its variable's type and shape. It ends the tape, even if it fails; then all are errors. */
AR_API_EFFECT ar_status ar_grad(ar_tape tape, ar_array y, int count, const ar_array *variables,
                                ar_array *gradients);
/* Likewise of the sum of real(conj(cotangents[i]) * outputs[i]), with the cotangents held fixed.
 * Each has the shape of its output, or is AR_NONE for zeros. With `keep` the tape only stops, and
 * may be used again; otherwise it lets go of each value once it has passed it. */
AR_API_EFFECT ar_status ar_vjp(ar_tape tape, int output_count, const ar_array *outputs,
                               const ar_array *cotangents, int count, const ar_array *variables,
                               bool keep, ar_array *gradients);
/* The derivative of `y` along the tangents of a forward tape, in the type and shape of `y`. */
AR_API ar_array ar_tangent(ar_tape tape, ar_array y);

/* Here and below, callbacks run in a scope that releases what they make. They fill in `results`,
 * and an error among those fails whatever needed them. */
typedef struct {
    size_t size;   /* sizeof(ar_custom_rule) */
    void *context; /* passed to each callback */
    /* From a cotangent for each output to one for each input, or AR_NONE for zeros. */
    void (*backward)(void *context, const ar_array *inputs, const ar_array *outputs,
                     const ar_array *cotangents, ar_array *results);
    /* From a tangent for each input to one for each output, likewise. One of the two callbacks is
     * enough, if all that it does to its cotangents or tangents has derivatives. */
    void (*forward)(void *context, const ar_array *inputs, const ar_array *outputs,
                    const ar_array *tangents, ar_array *results);
    /* Called once, when no callback can run any more: at the latest when the tapes that are now
     * recording have ended. It may be null. */
    void (*release)(void *context);
    /* The callbacks look only at the shapes and types of `inputs` and `outputs`, so a tape need not
     * keep their values. */
    bool ignores_values;
    bool reserved[7];
} ar_custom_rule;

/* The values of `outputs`, as a function of `inputs` whose derivatives the rule gives. All are
 * dense. How the outputs were computed is forgotten, so make them from the ar_stop_gradient of the
 * inputs, by any means, such as a kernel of your own. `results` may be `outputs`. */
AR_API_EFFECT ar_status ar_attach_rule(int input_count, const ar_array *inputs, int output_count,
                                       const ar_array *outputs, const ar_custom_rule *rule,
                                       ar_array *results);

typedef struct {
    size_t size;   /* sizeof(ar_stage) */
    void *context; /* passed to each callback */
    /* It must compute the same whenever it is called with the same step and inputs. It may use
     * other watched arrays too, whose handles must last as long as the tapes. Its results are
     * dense. */
    void (*function)(void *context, int64_t step, const ar_array *inputs, ar_array *results);
    void (*release)(void *context); /* as for a rule */
    /* Mostly 0. A binding may have to make the first call of ar_checkpoint's function itself, to
     * count the results. This is then what ar_tape_clock gave before that call. */
    uint64_t began;
} ar_stage;

/* A number above 0, which grows whenever a tape records. */
AR_API uint64_t ar_tape_clock(void);

/* Calls the function, as step 0. A reverse tape keeps only the inputs, and calls it again on the
 * way back. If it then uses other watched arrays, or its results differ by more than rounding,
 * which it waits for the device to see, the gradient is AR_ERR_ARGUMENT. On failure all results are
 * errors. */
AR_API_EFFECT ar_status ar_checkpoint(int input_count, const ar_array *inputs,
                                      const ar_stage *stage, int output_count, ar_array *results);
/* Calls it for each step from 0 on, with the results of one as the inputs of the next. For n steps
 * a reverse tape keeps about sqrt(n) states and the values of sqrt(n) steps, and runs each step
 * twice. `results` may be `state`. */
AR_API_EFFECT ar_status ar_checkpoint_loop(int count, const ar_array *state, int64_t steps,
                                           const ar_stage *stage, ar_array *results);

#endif
