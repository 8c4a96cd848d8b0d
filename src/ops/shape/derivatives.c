/* The derivatives of views, joins and slice updates. The adjoint of a view sums what it repeats,
 * undoes its order, and lays the result over zeros, all of which fuses. */
#include "ops/shape/derivatives.h"

#include "base/util.h"

#include <stdlib.h>

static ar_layout layout_of(const ar_operation *op)
{
    const ar_view_attributes *view = op->data;
    ar_layout layout = {ar_shape_of(op->outputs[0]), .offset = view->offset};
    for (int axis = 0; axis < layout.shape.rank; axis++)
        layout.strides[axis] = view->strides[axis];
    return layout;
}

static void view_forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    ar_layout layout = layout_of(op);
    results[0] = ar_as_strided(given[0], &layout);
}

/* Leaves only axes that move, all rising, from the longest step to the shortest. */
static ar_array in_memory_order(ar_array g, ar_layout *at)
{
    uint64_t repeated = 0;
    ar_shape kept = at->shape;
    for (int axis = 0; axis < kept.rank; axis++)
        if (kept.dims[axis] > 1 && !at->strides[axis]) {
            repeated |= ar_bit(axis);
            kept.dims[axis] = 1;
        }
    int64_t own[AR_MAX_RANK];
    ar_shape_strides(kept.rank, kept.dims, own);
    ar_layout from = {.offset = 0}, to = {.offset = at->offset};
    for (int axis = 0; axis < kept.rank; axis++) {
        int64_t extent = kept.dims[axis], step = llabs(at->strides[axis]);
        bool falls = at->strides[axis] < 0;
        if (extent == 1)
            continue;
        int place = to.shape.rank++;
        for (; place > 0 && to.strides[place - 1] < step; place--) {
            to.shape.dims[place] = to.shape.dims[place - 1];
            to.strides[place] = to.strides[place - 1];
            from.strides[place] = from.strides[place - 1];
        }
        to.shape.dims[place] = extent;
        to.strides[place] = step;
        from.strides[place] = falls ? -own[axis] : own[axis];
        to.offset -= falls * (extent - 1) * step;
        from.offset += falls * (extent - 1) * own[axis];
    }
    from.shape = to.shape;
    *at = to;
    return ar_as_strided(repeated ? ar_sum(g, ar_axes_in(repeated, false)) : g, &from);
}

/* The shortest of the axes that overlap, as those of sliding windows do; or -1. */
static int overlapping_axis(const ar_layout *at)
{
    int64_t span = 0;
    for (int axis = at->shape.rank - 1, shortest = axis; axis >= 0; axis--) {
        shortest = at->shape.dims[axis] < at->shape.dims[shortest] ? axis : shortest;
        if (at->strides[axis] <= span)
            return shortest;
        span += (at->shape.dims[axis] - 1) * at->strides[axis];
    }
    return -1;
}

/* Whether the elements are a box of some reshape of an array of this size. */
static bool find_grid(const ar_layout *at, int64_t size, ar_shape *grid, ar_shape *box,
                      int64_t *corner)
{
    int rank = at->shape.rank;
    *grid = *box = at->shape;
    if (!rank || at->strides[rank - 1] > 1)
        box->dims[box->rank++] = 1;
    grid->rank = box->rank;
    int64_t outer = size;
    for (int axis = 0; axis < grid->rank; axis++) {
        int64_t step = axis < rank ? at->strides[axis] : 1;
        grid->dims[axis] = outer / step;
        corner[axis] = at->offset % outer / step;
        if (outer % step || corner[axis] + box->dims[axis] > grid->dims[axis])
            return false;
        outer = step;
    }
    return true;
}

/* As a vector. From the last axis on, each row is filled up to the step between rows, and merged.
 */
static ar_array spread_out(ar_array g, const ar_layout *at, int64_t size)
{
    ar_shape shape = at->shape;
    shape.dims[shape.rank++] = 1;
    g = ar_reshape(g, shape);
    for (int axis = at->shape.rank - 1; axis >= 0; axis--) {
        g = ar_shifted(g, axis + 1, 0, at->strides[axis]);
        shape.dims[axis] *= at->strides[axis];
        shape.rank--;
        g = ar_reshape(g, shape);
    }
    return ar_shifted(g, 0, at->offset, size);
}

/* `sum`, which may be AR_NONE, with `g` added at a layout in an array like the model. */
static ar_array add_at_layout(ar_array sum, ar_array g, ar_layout at, ar_array model)
{
    g = in_memory_order(g, &at);
    int axis = overlapping_axis(&at);
    if (axis >= 0) {
        ar_layout part = at;
        part.shape.dims[axis] = 1;
        int64_t corner[AR_MAX_RANK] = {0};
        ar_scope scope = ar_scope_begin();
        for (; corner[axis] < at.shape.dims[axis];
             corner[axis]++, part.offset += at.strides[axis]) {
            sum = add_at_layout(sum, ar_box_of(g, &part.shape, corner), part, model);
            AR_SWEEP(scope, sum);
        }
        return ar_scope_end(scope, sum);
    }
    ar_shape whole = ar_shape_of(model), grid, box;
    int64_t size = ar_size(model), corner[AR_MAX_RANK];
    if (ar_is_thin(ar_shape_size(at.shape.rank, at.shape.dims), size) ||
        at.shape.rank == AR_MAX_RANK)
        return sum.bits ? ar_add_strided(sum, &at, ar_make_index(0, NULL), g)
                        : ar_set_strided(ar_zeros_like(model), &at, ar_make_index(0, NULL), g);
    ar_array placed = find_grid(&at, size, &grid, &box, corner)
                          ? ar_laid_over(ar_zeros_beside(g, &grid), ar_reshape(g, box), corner)
                          : spread_out(g, &at, size);
    return ar_plus(sum, ar_reshape(placed, whole));
}

static void view_backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    results[0] = add_at_layout(results[0], given[0], layout_of(op), op->inputs[0]);
}

const ar_rule ar_view_rule = {view_forward, view_backward, .adds = true};

static ar_array rolled(const ar_operation *op, ar_array a, int direction)
{
    const ar_turn *turn = op->data;
    return ar_roll(a, AR_AXES(turn->axis), AR_SHAPE(direction * turn->shift));
}

static void roll_forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    results[0] = rolled(op, given[0], 1);
}

static void roll_backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    results[0] = rolled(op, given[0], -1);
}

const ar_rule ar_roll_rule = {.forward = roll_forward, .backward = roll_backward};

static void join_forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    results[0] = AR_CONCAT(*(const int *)op->data, ar_or_zeros(given[0], op->inputs[0]),
                           ar_or_zeros(given[1], op->inputs[1]));
}

static void join_backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    int axis = *(const int *)op->data;
    int64_t corner[AR_MAX_RANK] = {0};
    for (int i = 0; i < 2; i++) {
        ar_shape piece = ar_shape_of(op->inputs[i]);
        results[i] = op->watched[i] ? ar_box_of(given[0], &piece, corner) : AR_NONE;
        corner[axis] = piece.dims[axis];
    }
}

const ar_rule ar_join_rule = {.forward = join_forward, .backward = join_backward};

static void update_slice_backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    const int64_t *corner = ((const ar_update_slice_attributes *)op->data)->corner;
    ar_shape box = ar_shape_of(op->inputs[1]);
    if (op->watched[0])
        results[0] = ar_laid_over(given[0], ar_zeros_like(op->inputs[1]), corner);
    if (op->watched[1])
        results[1] = ar_box_of(given[0], &box, corner);
}

const ar_rule ar_update_slice_rule = {
    .forward = ar_same_node, .backward = update_slice_backward, .overwrites = true};
