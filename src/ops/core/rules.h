/* Rules of derivatives. Each family keeps its own in a file named derivatives.c.
 *
 * A rule is written in the public API, and runs in a scope of its own without the lock. So what it
 * records fuses, and tapes around it follow it in turn. */
#ifndef AR_OPS_CORE_RULES_H
#define AR_OPS_CORE_RULES_H

#include "ops/core/views.h"
#include "unified/call/journal.h"

/* One use of a rule. A value that the rule does not need may be zeros of its type and shape. */
typedef struct {
    const struct ar_rule *rule;
    int op;           /* of a node, whose attributes are the data */
    const void *data; /* or else what was given to ar_derive */
    size_t data_bytes;
    int input_count, output_count;
    const ar_array *inputs, *outputs;
    const bool *watched; /* for each input */
} ar_operation;

/* From tangents of the inputs to those of the outputs, or from cotangents of the outputs to those
 * of the watched inputs. AR_NONE stands for zeros, and at least one that is given is not that.
 *
 * A result is fitted to its value afterwards: a real one gets the real part, a tangent is
 * broadcast, and a cotangent is summed over the axes that the input was broadcast along. */
typedef void ar_linear_map(const ar_operation *op, const ar_array *given, ar_array *results);

/* Values that a rule needs: inputs by their places, of which D stands for all after the third, and
 * the outputs. */
enum {
    AR_NEEDS_A = 1,
    AR_NEEDS_B = 2,
    AR_NEEDS_C = 4,
    AR_NEEDS_D = 8,
    AR_NEEDS_Y = 16,
    AR_NEEDS_ALL = 31
};
#define AR_NEEDS_EVERYTHING                                                                        \
    {                                                                                              \
        AR_NEEDS_ALL, AR_NEEDS_ALL, AR_NEEDS_ALL, AR_NEEDS_ALL                                     \
    }

/* One of the two maps is enough, as the other is its adjoint: a tape of its own finds that, by
 * running the first on lazy zeros. Ops that maps are made of need both, and so do those that wait.
 */
typedef struct ar_rule {
    ar_linear_map *forward, *backward;
    uint8_t needs[4]; /* on the way back, when each input is watched */
    bool is_constant; /* the derivative is 0, so the outputs are not watched */
    /* `backward` finds the first input's cotangent so far in its result, and adds to that. A small
     * part of a large array then costs only its own size. */
    bool adds;
    bool overwrites; /* the output is the first input, with a part of it replaced */
} ar_rule;

/* Gives a builder's outputs a rule, in place of those of the nodes that they were made of. Inputs
 * and outputs may be null, and are AR_NONE to the rule. */
static inline void ar_derive(ar_call *call, const ar_rule *rule, int input_count,
                             ar_node *const *inputs, int output_count, ar_node *const *outputs,
                             const void *data, size_t data_bytes)
{
    if (call->journal)
        ar_write_line(call,
                      (ar_line){AR_LINE_RULE, .rule = rule, .data = (void *)data, data_bytes,
                                input_count, output_count},
                      inputs, outputs);
}

/* The same for one input and one output, which it passes on. */
static inline ar_node *ar_derived(ar_call *call, const ar_rule *rule, ar_node *input,
                                  ar_node *output, const void *data, size_t data_bytes)
{
    ar_derive(call, rule, 1, &input, 1, &output, data, data_bytes);
    return call->error ? NULL : output;
}

/* The rules of nodes. Each of the first two is null if there is none. */
const ar_rule *ar_elementwise_rule(ar_op op);
const ar_rule *ar_reduction_rule(ar_op combine);
extern const ar_rule ar_view_rule, ar_update_slice_rule, ar_gather_rule, ar_segment_rule;

/* rules.c: what rules have in common. */
/* Fails a call that has no derivative. Always null. */
ar_node *ar_refuse_watched(ar_call *call);
/* `value`, with the derivatives of `model`, which equals it but for rounding. */
ar_node *ar_with_derivatives_of(ar_call *call, ar_node *value, ar_node *model);
/* The forward map of a node that is linear in all its inputs but the integers. */
ar_linear_map ar_same_node;
/* A sum in which either may be AR_NONE. */
ar_array ar_plus(ar_array a, ar_array b);
/* `a`, or if that is AR_NONE, zeros like the model. */
ar_array ar_or_zeros(ar_array a, ar_array model);
/* The conjugate transpose of each matrix. */
ar_array ar_adjoint_of(ar_array a);
/* For each element, the product of the others along the last axis, with no division by a 0. */
ar_array ar_product_of_others(ar_array rows);
/* `base` with `a` laid over it at a corner, and the box of a shape at a corner. */
ar_array ar_laid_over(ar_array base, ar_array a, const int64_t *corner);
ar_array ar_box_of(ar_array a, const ar_shape *shape, const int64_t *corner);
/* Element i along an axis of the result, of `length`, is a's i - shift, or 0 where `a` has none. */
ar_array ar_shifted(ar_array a, int axis, int64_t shift, int64_t length);
/* On the model's device: zeros of its type, and 0, 1, ... in i64 along one axis of `rank`. */
ar_array ar_zeros_beside(ar_array model, const ar_shape *shape);
ar_array ar_positions_beside(ar_array model, int64_t count, int axis, int rank);
/* The axes whose bits are set. */
ar_axes ar_axes_in(uint64_t mask, bool keep);

#endif
