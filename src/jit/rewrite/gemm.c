/* Rules that give a GEMM the work around it: the slices and transposes of its operands, a scale,
 * and an addend or a bias. Each spares a pass over an array.
 *
 * A vendor's GEMM skips a term whose factor is 0, and so would lose a NaN. A scalar's value is no
 * part of the graph, so a rule that takes one in puts a bound on it. The plan is then used only for
 * runs within that bound. */
#include "base/gemm.h"

#include "base/util.h"
#include "jit/ir/template.h"
#include "jit/rewrite/rules.h"
#include "jit/rewrite/views.h"
#include "jit/tuning/thresholds.h"

#include <float.h>

/* A factor that is applied after the sums, and not before, must not have kept them from
 * overflowing. Nor may it have lifted them far out of underflow. */
#define LEAST_EARLY_SCALE 1
#define MOST_EARLY_SCALE 256

/* With fewer rows in each matrix, a sliced stack is better copied and folded than taken as a batch.
 */
#define LEAST_BATCHED_ROWS 64

enum { A, B, C };

/* A GEMM node, while a rule changes it. Nodes that it lacks are -1. */
typedef struct {
    ar_gemm gemm;
    int arrays[3], alpha, beta;
    double work;
} product;

/* False if the node is no GEMM. */
static bool read_product(const ar_graph *graph, int opaque, product *found)
{
    const ar_opaque_attributes *given = &ar_graph_attributes(graph, opaque)->opaque;
    if (given->how != &ar_gemm_template)
        return false;
    int operands[5] = {0}, count = ar_list_operands(graph, opaque, operands);
    memcpy(&found->gemm, ar_opaque_problem(given), sizeof found->gemm);
    found->beta = found->gemm.scaled_beta ? operands[--count] : -1;
    found->alpha = found->gemm.scaled_alpha ? operands[--count] : -1;
    for (int i = A; i <= C; i++)
        found->arrays[i] = i < count ? operands[i] : -1;
    found->work = given->work;
    return true;
}

static int add_opaque(ar_rewriter *rewriter, product *made)
{
    const ar_shape no_axes = {.rank = 0};
    ar_gemm *gemm = &made->gemm;
    gemm->scaled_alpha = made->alpha >= 0;
    gemm->scaled_beta = made->beta >= 0;
    int optional[] = {made->arrays[C], made->alpha, made->beta}, rest[3] = {-1, -1, -1}, count = 0;
    for (int i = 0; i < 3; i++)
        if (optional[i] >= 0)
            rest[count++] = optional[i];
    int inputs[3] = {made->arrays[A], made->arrays[B],
                     count > 1 ? ar_add_node(rewriter, AR_OP_LIST, AR_U8, &no_axes, rest, NULL, 0)
                               : rest[0]};
    int added = ar_add_node(rewriter, AR_OP_OPAQUE, AR_U8, &no_axes, inputs, NULL,
                            ar_opaque_bytes(1, sizeof *gemm));
    if (rewriter->failed)
        return 0;
    ar_opaque_attributes *opaque = &ar_edit_attributes(rewriter, added)->opaque;
    *opaque = (ar_opaque_attributes){.how = &ar_gemm_template,
                                     .work = made->work,
                                     .input_count = gemm->beta ? 3 : 2,
                                     .scalar_count = gemm->scaled_alpha + gemm->scaled_beta,
                                     .output_count = 1,
                                     .problem_bytes = sizeof *gemm};
    opaque->outputs[0].bytes = gemm->batch * gemm->m * gemm->n * ar_dtypes[gemm->dtype].size;
    memcpy((void *)ar_opaque_problem(opaque), gemm, sizeof *gemm);
    return added;
}

static bool is_in_memory(const ar_graph_node *node)
{
    return node->op == AR_OP_LEAF || node->op == AR_OP_RESULT || node->flags & AR_NODE_OUTPUT;
}

/* The array that a node multiplies by a real scalar, which goes in `scalar`; or -1. */
static int scaled_array(const ar_rewriter *rewriter, int n, int *scalar)
{
    const ar_graph *graph = &rewriter->graph;
    const ar_graph_node *node = &graph->nodes[n];
    if (node->op != AR_OP_MUL || rewriter->any_scalars || !ar_dtype_is(node->dtype, AR_KIND_FLOAT))
        return -1;
    for (int i = 0; i < 2; i++)
        if (graph->nodes[node->input[i]].op == AR_OP_SCALAR &&
            ar_graph_size(graph, node->input[!i]) == ar_graph_size(graph, n)) {
            *scalar = node->input[i];
            return node->input[!i];
        }
    return -1;
}

static ar_selection matrices(int64_t batch, int64_t rows, int64_t columns, int64_t stride)
{
    ar_selection dense = {.shape = {.rank = 3, .dims = {batch, rows, columns}}};
    ar_set_view(&dense.view, 3, dense.shape.dims, (int64_t[]){stride, columns, 1}, 0);
    return dense;
}

/* False if a GEMM cannot walk such matrices. It leaves the operand's padding as it is. */
static bool describe(const ar_selection *read, ar_gemm_operand *operand)
{
    const int64_t *dims = read->shape.dims, *strides = read->view.strides;
    operand->transposed = dims[2] > 1 && strides[2] != 1;
    int along = operand->transposed ? 1 : 2, across = 3 - along;
    operand->offset = read->view.offset;
    operand->stride = strides[0];
    operand->pitch = dims[across] > 1 ? strides[across] : dims[along];
    return (dims[along] == 1 || strides[along] == 1) && operand->pitch >= dims[along] &&
           operand->stride >= 0;
}

/* Whether matrices are better read from a source than from a copy. Each element has `uses`
 * multiplications. Some vendors index with an int. */
static bool suits_source(const ar_rewriter *rewriter, const ar_selection *read, int source,
                         int64_t uses)
{
    const ar_graph_node *node = &rewriter->graph.nodes[source];
    int64_t size = ar_graph_size(&rewriter->graph, source);
    ar_gemm_operand operand, copy = {.pitch = read->shape.dims[2]};
    if (!describe(read, &operand))
        return false;
    if (size ==
        read->shape.dims[1] * read->shape.dims[2] * (operand.stride ? read->shape.dims[0] : 1))
        return node->op != AR_OP_VIEW || is_in_memory(node);
    const ar_thresholds *thresholds = ar_thresholds_of(rewriter->target);
    int64_t limit = ar_dtype_is_half(node->dtype) ? 0 : thresholds->unaligned_gemm_uses;
    return is_in_memory(node) && size <= INT32_MAX &&
           (uses <= limit ||
            ar_gemm_alignment(&operand, node->dtype) >= ar_gemm_alignment(&copy, node->dtype));
}

/* Goes down through views, and one scale unless `scalar` is null or set already. */
static int find_source(ar_rewriter *rewriter, int n, ar_selection *read, int *scalar)
{
    const ar_graph *graph = &rewriter->graph;
    for (int seen = 0; seen <= AR_LONGEST_CHAIN && !is_in_memory(&graph->nodes[n]); seen++) {
        int scaled = scalar && *scalar < 0 ? scaled_array(rewriter, n, scalar) : -1;
        if (scaled < 0 &&
            (graph->nodes[n].op != AR_OP_VIEW || !ar_compose(read, ar_selection_of(graph, n))))
            break;
        n = scaled < 0 ? graph->nodes[n].input[0] : scaled;
    }
    return n;
}

/* A scale is taken in only where that spares storing the operand. False if nothing changes. */
static bool absorb_into(ar_rewriter *rewriter, product *own, int which, bool with_scale)
{
    const ar_graph *graph = &rewriter->graph;
    ar_gemm *gemm = &own->gemm;
    ar_gemm_operand *operand = which == A ? &gemm->a : &gemm->b;
    ar_selection read = which == A ? matrices(gemm->batch, gemm->m, gemm->k, operand->stride)
                                   : matrices(gemm->batch, gemm->k, gemm->n, operand->stride);
    int scalar = -1, given = own->arrays[which];
    int source = find_source(rewriter, given, &read, with_scale ? &scalar : NULL);
    if ((with_scale && (scalar < 0 || !is_in_memory(&graph->nodes[source]))) ||
        source == ar_through_reshapes(graph, given) || source == given ||
        !suits_source(rewriter, &read, source, which == A ? gemm->n : gemm->m))
        return false;
    describe(&read, operand);
    own->arrays[which] = source;
    if (with_scale) {
        own->alpha = scalar;
        ar_rely_on(rewriter, (ar_scalar_bound){scalar, LEAST_EARLY_SCALE, MOST_EARLY_SCALE});
    }
    return true;
}

static bool absorb_operand(ar_rewriter *rewriter, product *own, int which)
{
    return (own->alpha < 0 && absorb_into(rewriter, own, which, true)) ||
           absorb_into(rewriter, own, which, false);
}

void ar_absorb_into_operands(ar_rewriter *rewriter, int opaque)
{
    product own;
    if (!read_product(&rewriter->graph, opaque, &own))
        return;
    bool changed = absorb_operand(rewriter, &own, B);
    product batched = own;
    bool folded = ar_fold_stack(&own.gemm);
    if (absorb_operand(rewriter, &own, A)) {
        changed = true;
    } else if (folded && absorb_operand(rewriter, &batched, A) &&
               (batched.gemm.m >= LEAST_BATCHED_ROWS || batched.gemm.a.transposed)) {
        changed = true;
        own = batched;
    }
    if (changed)
        ar_redefine(rewriter, add_opaque(rewriter, &own));
}

/* Whether a node is a real product with no addend, all of which goes into the matched node and
 * nowhere else. One that anything outside may ask for would have to be computed again. */
static bool find_product(ar_rewriter *rewriter, int n, product *found)
{
    const ar_graph *graph = &rewriter->graph;
    const ar_graph_node *node = &graph->nodes[n];
    return node->op == AR_OP_RESULT && !node->flags && ar_dtype_is(node->dtype, AR_KIND_FLOAT) &&
           ar_graph_size(graph, n) == ar_graph_size(graph, rewriter->matched) &&
           read_product(graph, node->input[0], found) && !found->gemm.beta &&
           ar_is_used_once(rewriter, n);
}

static void rely_on_ordinary(ar_rewriter *rewriter, int scalar)
{
    ar_rely_on(rewriter, (ar_scalar_bound){scalar, FLT_MIN, FLT_MAX});
}

void ar_absorb_scale(ar_rewriter *rewriter, int multiple)
{
    product own;
    int scalar, scaled = scaled_array(rewriter, multiple, &scalar);
    if (scaled < 0 || !find_product(rewriter, scaled, &own) || own.alpha >= 0)
        return;
    own.alpha = scalar;
    rely_on_ordinary(rewriter, scalar);
    ar_redefine_as_result(rewriter, rewriter->matched, add_opaque(rewriter, &own), 0);
}

/* Makes a node the product's C, if it is in memory in a form that a GEMM takes. */
static bool find_addend(ar_rewriter *rewriter, int n, product *own)
{
    const ar_graph *graph = &rewriter->graph;
    ar_gemm *gemm = &own->gemm;
    ar_fold_stack(gemm);
    ar_selection read = matrices(gemm->batch, gemm->m, gemm->n, gemm->m * gemm->n);
    ar_selection spread = {.shape = ar_graph_shape(graph, rewriter->matched)};
    ar_broadcast_strides(graph->nodes[n].rank, ar_graph_dims(graph, n), spread.shape.rank,
                         spread.view.strides);
    if (!ar_compose(&read, spread))
        return false;
    own->arrays[C] = find_source(rewriter, n, &read, &own->beta);
    bool is_walked = describe(&read, &gemm->c);
    bool is_bias = !gemm->c.pitch && !gemm->c.stride && gemm->beta == 1 && own->beta < 0;
    return (is_walked || is_bias) && !gemm->c.transposed &&
           is_in_memory(&graph->nodes[own->arrays[C]]);
}

void ar_absorb_addend(ar_rewriter *rewriter, int sum)
{
    const ar_graph_node node = rewriter->graph.nodes[sum];
    for (int i = 0; rewriter->target->gemm_adds && i < 2; i++) {
        product own;
        if (!find_product(rewriter, node.input[i], &own))
            continue;
        own.gemm.alpha = node.op == AR_OP_SUB && i == 1 ? -1 : 1;
        own.gemm.beta = node.op == AR_OP_SUB && i == 0 ? -1 : 1;
        if (!find_addend(rewriter, node.input[!i], &own))
            continue;
        if (own.beta >= 0)
            rely_on_ordinary(rewriter, own.beta);
        ar_redefine_as_result(rewriter, rewriter->matched, add_opaque(rewriter, &own), 0);
        return;
    }
}
