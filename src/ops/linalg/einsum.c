/* Contracts the terms of an equation, a pair at a time. */
#include "ops/linalg/einsum.h"

#include "base/util.h"
#include "ops/core/views.h"
#include "ops/linalg/linalg.h"

#include <stdlib.h>

/* Terms among which the next pair is sought, which keeps the time linear in their number. */
#define WINDOW 24

typedef struct {
    ar_call *call;
    ar_equation equation;
    int holders[AR_MAX_LABELS]; /* the terms that have each label, the result among them */
} contraction;

static uint64_t set_of(const ar_term *term)
{
    uint64_t set = 0;
    for (int axis = 0; axis < term->rank; axis++)
        set |= ar_bit(term->labels[axis]);
    return set;
}

static void count_holder(contraction *state, uint64_t set, int change)
{
    for (; set; set &= set - 1)
        state->holders[__builtin_ctzll(set)] += change;
}

/* The labels that some counted term has. */
static uint64_t held(const contraction *state)
{
    uint64_t set = 0;
    for (int label = 0; label < AR_MAX_LABELS; label++)
        set |= state->holders[label] ? ar_bit(label) : 0;
    return set;
}

/* Appends those of a term's labels that are in `set` and not there yet. */
static void append(ar_term *to, const ar_term *from, uint64_t set)
{
    set &= ~set_of(to);
    for (int axis = 0; axis < from->rank; set &= ~ar_bit(from->labels[axis++]))
        if (set >> from->labels[axis] & 1)
            to->labels[to->rank++] = from->labels[axis];
}

/* The term with the axes of `order`: of extent 1 where it has none, and diagonal where it has two.
 */
static ar_node *arrange(ar_call *call, const ar_term *term, const ar_term *order)
{
    if (!term->node)
        return NULL;
    int64_t own[AR_MAX_RANK], dims[AR_MAX_RANK], strides[AR_MAX_RANK] = {0};
    ar_shape_strides(term->rank, term->node->dims, own);
    for (int to = 0; to < order->rank; to++) {
        dims[to] = 1;
        for (int from = 0; from < term->rank; from++)
            if (term->labels[from] == order->labels[to]) {
                dims[to] = term->node->dims[from];
                strides[to] += own[from];
            }
    }
    return ar_view(call, term->node, order->rank, dims, strides, 0);
}

/* Sums over the labels that are not `needed`. */
static ar_term sum_out(ar_call *call, const ar_term *term, uint64_t needed)
{
    ar_term left = {0};
    uint64_t mask = 0;
    append(&left, term, needed);
    for (int axis = 0; axis < term->rank; axis++)
        mask |= needed >> term->labels[axis] & 1 ? 0 : ar_bit(axis);
    /* Bools are not counted, since a product of counts can wrap to 0. */
    bool any = term->node && term->node->dtype == AR_BOOL && term->node->size;
    left.node = ar_reduce(call, any ? AR_OP_MAX : AR_OP_ADD, term->node, mask, false);
    return left;
}

/* Each label once, and none on an axis of extent 1. */
static void simplify(ar_call *call, ar_term *term, ar_dtype dtype)
{
    ar_term plain = {0};
    uint64_t long_axes = 0;
    for (int axis = 0; axis < term->rank; axis++)
        long_axes |= term->node->dims[axis] == 1 ? 0 : ar_bit(term->labels[axis]);
    append(&plain, term, long_axes);
    plain.node = ar_cast(call, arrange(call, term, &plain), dtype);
    *term = plain;
}

/* As a stack of matrices, whose axes are three runs of labels. If the term lies the other way
 * round it is a transposed view, which a routine reads without a copy. */
static ar_node *as_matrices(const contraction *state, const ar_term *term, const ar_term runs[3])
{
    bool turned = term->labels[term->rank - 1] == runs[1].labels[runs[1].rank - 1];
    ar_term order = {0};
    int64_t dims[3];
    for (int i = 0; i < 3; i++) {
        const ar_term *run = &runs[turned && i ? 3 - i : i];
        append(&order, run, UINT64_MAX);
        dims[i] = 1;
        for (int axis = 0; axis < run->rank; axis++)
            dims[i] *= state->equation.extents[run->labels[axis]];
    }
    bool single = runs[0].rank == 0;
    ar_node *matrices =
        ar_reshaped(state->call, arrange(state->call, term, &order), 3 - single, dims + single);
    return turned ? ar_with_last_axes_swapped(state->call, matrices) : matrices;
}

static ar_term multiply_matrices(const contraction *state, const ar_term *a, const ar_term *b,
                                 uint64_t needed)
{
    uint64_t both = set_of(a) & set_of(b);
    ar_term batch = {0}, rows = {0}, inner = {0}, columns = {0};
    append(&batch, a, both & needed);
    append(&rows, a, ~both);
    append(&inner, a->node->size >= b->node->size ? a : b, both & ~needed);
    append(&columns, b, ~both);
    ar_node *left = as_matrices(state, a, (ar_term[]){batch, rows, inner});
    ar_node *product = ar_matrix_product(state->call, left,
                                         as_matrices(state, b, (ar_term[]){batch, inner, columns}));
    ar_term result = batch;
    append(&result, &rows, UINT64_MAX);
    append(&result, &columns, UINT64_MAX);
    int64_t dims[AR_MAX_RANK];
    for (int axis = 0; axis < result.rank; axis++)
        dims[axis] = state->equation.extents[result.labels[axis]];
    result.node = ar_reshaped(state->call, product, result.rank, dims);
    return result;
}

static ar_term contract(const contraction *state, const ar_term *a, const ar_term *b,
                        uint64_t needed)
{
    uint64_t of_a = set_of(a), of_b = set_of(b);
    ar_term all = {0};
    if (__builtin_popcountll(of_a | of_b) > AR_MAX_RANK)
        ar_raise(state->call, AR_ERR_SHAPE, "a pair of operands has more than %d axes between them",
                 AR_MAX_RANK);
    if (state->call->error)
        return all;
    if (of_a & ~of_b && of_b & ~of_a && of_a & of_b & ~needed && a->node->size && b->node->size &&
        ar_dtype_is(a->node->dtype, AR_KINDS_INEXACT))
        return multiply_matrices(state, a, b, needed);
    append(&all, a->node->size >= b->node->size ? a : b, UINT64_MAX);
    append(&all, a, UINT64_MAX);
    append(&all, b, UINT64_MAX);
    ar_node *first = arrange(state->call, a, &all);
    all.node = ar_apply(state->call, a->node->dtype == AR_BOOL ? AR_OP_AND : AR_OP_MUL, first,
                        arrange(state->call, b, &all));
    return sum_out(state->call, &all, needed);
}

/* Of the last terms, so that the list only shrinks at its end. */
static void contract_best_pair(contraction *state)
{
    ar_equation *equation = &state->equation;
    int count = (int)ar_min64(equation->count, WINDOW);
    ar_term *terms = equation->terms + equation->count - count;
    uint64_t sets[WINDOW];
    for (int i = 0; i < count; i++) {
        sets[i] = set_of(&terms[i]);
        count_holder(state, sets[i], -1);
    }
    ar_pair pair = ar_choose_pair(sets, count, held(state), equation->extents);
    for (int i = 0; i < count; i++)
        count_holder(state, sets[i], i != pair.first && i != pair.second);
    terms[pair.first] = contract(state, &terms[pair.first], &terms[pair.second], held(state));
    count_holder(state, set_of(&terms[pair.first]), 1);
    terms[pair.second] = terms[count - 1];
    equation->count--;
}

static ar_node *evaluate(contraction *state, ar_dtype dtype)
{
    ar_equation *equation = &state->equation;
    count_holder(state, set_of(&equation->result), 1);
    for (int i = 0; i < equation->count; i++) {
        simplify(state->call, &equation->terms[i], ar_dtype_widened(dtype));
        count_holder(state, set_of(&equation->terms[i]), 1);
    }
    for (int i = 0; i < equation->count; i++) {
        count_holder(state, set_of(&equation->terms[i]), -1);
        equation->terms[i] = sum_out(state->call, &equation->terms[i], held(state));
        count_holder(state, set_of(&equation->terms[i]), 1);
    }
    while (equation->count > 1 && !state->call->error)
        contract_best_pair(state);
    return ar_cast(state->call, arrange(state->call, equation->terms, &equation->result), dtype);
}

/* A weak scalar takes the others' type and device. */
static ar_dtype take_operands(ar_call *call, const ar_array *operands, ar_equation *equation,
                              ar_node **nodes)
{
    ar_device *device = NULL;
    for (int i = 0; i < equation->count; i++) {
        nodes[i] = ar_operand_as(call, operands[i], (ar_role){"operands", i});
        if (!nodes[i])
            return AR_NO_DTYPE;
        device = device ? device : nodes[i]->device;
    }
    ar_dtype dtype = ar_common_dtype(call, nodes, equation->count);
    device = device ? device : ar_call_device(call);
    for (int i = 0; i < equation->count; i++)
        equation->terms[i].node =
            nodes[i]->device ? nodes[i] : ar_fill(call, device, nodes[i], dtype, 0, NULL);
    return call->error ? AR_NO_DTYPE : dtype;
}

ar_array ar_einsum(const char *subscripts, int count, const ar_array *operands)
{
    ar_call call = ar_begin(__func__);
    if (!subscripts || count < 1 || !operands)
        return ar_finish(
            &call, ar_raise(&call, AR_ERR_ARGUMENT, "needs subscripts and at least one operand"));
    contraction state = {
        &call, {.terms = calloc((size_t)count, sizeof(ar_term)), .count = count}, {0}};
    ar_node **nodes = calloc((size_t)count, sizeof(ar_node *)), *result = NULL;
    ar_dtype dtype = AR_NO_DTYPE;
    if (nodes && state.equation.terms)
        dtype = take_operands(&call, operands, &state.equation, nodes);
    else
        ar_raise(&call, AR_ERR_MEMORY, "out of host memory");
    if (dtype && ar_read_subscripts(&call, subscripts, &state.equation))
        result = evaluate(&state, dtype);
    free(nodes);
    free(state.equation.terms);
    return ar_finish(&call, result);
}
