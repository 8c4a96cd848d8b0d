#include "unified/direct/survey.h"

#include "base/util.h"
#include "unified/graph/cost.h"

#include <stdlib.h>
#include <string.h>

/* Commands count the parts of elements in 32 bits. */
#define MOST_ELEMENTS (INT32_MAX / 2)
/* The search for readers may look at this many nodes in vain for each member. */
#define LOOKS_PER_MEMBER 8
/* Members are put in order by their serial numbers alone, unless those lie further apart. */
#define SERIALS_PER_MEMBER 32
/* For a point of a scatter by indices, in points of a map. */
#define SCATTER_WEIGHT 8

static void mix(ar_estimate *estimate, uint64_t value)
{
    estimate->signature = ar_mix(estimate->signature, value);
}

/* Only a root is surveyed if it is a SCALAR, since commands hold the value of any other. */
static bool join(ar_survey *survey, ar_node *node)
{
    if (node->mark)
        return true;
    if (!AR_RESERVE(survey->members, survey->member_capacity, survey->count + 1))
        return false;
    survey->members[survey->count] = (ar_member){.node = node};
    node->mark = ++survey->count;
    return true;
}

static bool can_be_operand(const ar_node *node)
{
    return !ar_dtype_is_half(node->dtype) && node->size <= MOST_ELEMENTS &&
           !(node->buffer && node->buffer->spoiled);
}

/* Those that an update is sure to copy, since it cannot overwrite its target. */
static int64_t copied_points(const ar_node *target)
{
    const ar_buffer *buffer = target->buffer;
    bool shared = target->handles || (buffer && (buffer->refs > 1 || buffer->external));
    return shared || target->op == AR_OP_SCALAR ? target->size : 0;
}

static int64_t scatter_points(const ar_survey *survey, const ar_node *node, ar_estimate *estimate)
{
    const ar_scatter_problem *problem = ar_scatter_of(node);
    int64_t points = problem->index_dtype ? SCATTER_WEIGHT : 1;
    for (int d = 0; d < problem->rank; d++)
        points *= problem->axes[d].extent;
    estimate->moving++;
    estimate->kernels += 2;
    estimate->has_float_sum |= problem->add && ar_dtype_is(node->dtype, AR_KINDS_INEXACT);
    if (problem->index_dtype && (problem->repeats || problem->add))
        points *= survey->costs->serial_weight;
    return points + copied_points(ar_scatter_operand(node, 0));
}

static int64_t reduce_points(const ar_node *node, ar_estimate *estimate)
{
    ar_op combine = ar_attributes(node)->reduce.combine;
    bool inexact = ar_dtype_is(node->dtype, AR_KINDS_INEXACT);
    estimate->kernels++;
    estimate->has_float_sum |= inexact && combine == AR_OP_ADD;
    bool known = combine == AR_OP_ADD || combine == AR_OP_MIN || combine == AR_OP_MAX ||
                 ar_op_is_arg(combine) || (combine == AR_OP_MUL && !inexact);
    return known ? node->input[0]->size : -1;
}

/* The points that commands go over for a pending node, or -1 if there are none for it. */
static int64_t points_of(const ar_survey *survey, const ar_node *node, ar_estimate *estimate)
{
    switch (node->op) {
    case AR_OP_DYNAMIC_SLICE:
        estimate->moving++;
        return node->input[1]->op == AR_OP_SCALAR ? node->size : -1;
    case AR_OP_VIEW:
        mix(estimate, (uint64_t)ar_attributes(node)->view.offset);
        return node->size;
    case AR_OP_RESULT:
        return ar_scatter_of(node) ? scatter_points(survey, node, estimate) : -1;
    case AR_OP_REDUCE:
        return reduce_points(node, estimate);
    case AR_OP_UPDATE_SLICE:
        return node->input[1]->size + copied_points(node->input[0]);
    case AR_OP_CAST: /* a scatter puts one to the same type on a target that is lazy */
        return node->input[0]->op == AR_OP_UPDATE_SLICE && node->input[0]->dtype == node->dtype
                   ? 0
                   : node->size;
    case AR_OP_SCALAR:
    case AR_OP_INDEX:
    case AR_OP_GATHER:
        return node->size;
    default:
        return ar_op_is_elementwise(node->op) ? node->size : -1;
    }
}

static void list_operands(ar_member *member)
{
    const ar_node *node = member->node;
    const ar_scatter_problem *problem = ar_scatter_of(node);
    int count = problem ? 1 + (problem->index_dtype != AR_NO_DTYPE) + problem->has_values : 3;
    for (int i = 0; i < count; i++)
        member->operands[i] = problem ? ar_scatter_operand(node, i) : node->input[i];
}

static void judge(ar_survey *survey, ar_member *member)
{
    const ar_node *node = member->node;
    ar_estimate *estimate = &survey->estimate;
    int64_t points = points_of(survey, node, estimate);
    member->foreign = points < 0 || points > survey->costs->most_points || !can_be_operand(node);
    for (int i = 0; i < 3 && member->operands[i]; i++)
        member->foreign |= !can_be_operand(member->operands[i]);
    survey->foreign_count += member->foreign;
    survey->pending_count++;
    mix(estimate, ar_gist_of(node));
    estimate->sizes |= ar_bit((int)(node->size % 61));
    if (member->foreign || node->op == AR_OP_VIEW || node->op == AR_OP_DYNAMIC_SLICE)
        return;
    estimate->commands += ar_dtype_parts(node->dtype);
    estimate->points += points * ar_dtype_parts(node->dtype);
    estimate->work += ar_work_of(node->op == AR_OP_RESULT ? node->input[0] : node);
    estimate->named += node->handles > 0;
}

static bool visit(ar_survey *survey, int number)
{
    ar_member *member = &survey->members[number];
    if (!ar_node_pending(member->node))
        return true;
    list_operands(member);
    judge(survey, member);
    for (int i = 0; i < 3 && member->operands[i]; i++) {
        ar_node *operand = member->operands[i];
        if (operand->op != AR_OP_SCALAR && !join(survey, operand))
            return false;
        member = &survey->members[number];
    }
    return true;
}

static void count_uses(ar_survey *survey, int first)
{
    for (int n = first; n < survey->count; n++) {
        const ar_member *member = &survey->members[n];
        for (int i = 0; i < 3 && member->operands[i]; i++)
            if (member->operands[i]->op != AR_OP_SCALAR)
                ar_member_of(survey, member->operands[i])->uses++;
        if (ar_sums_products(member->node))
            ar_member_of(survey, member->operands[0])->sums++;
    }
}

bool ar_begin_survey(ar_survey *survey, ar_node *const *roots, int count, bool whole)
{
    survey->count = survey->pending_count = survey->foreign_count = 0;
    survey->estimate = (ar_estimate){0};
    for (int i = 0; i < count; i++) {
        if (!ar_node_pending(roots[i]))
            continue;
        if (!join(survey, roots[i]))
            return false;
        ar_member_of(survey, roots[i])->root = true;
    }
    for (int n = 0; n < survey->count; n++)
        if (!visit(survey, n) || (survey->foreign_count && !whole))
            return false;
    count_uses(survey, 0);
    return true;
}

static void drop_members(ar_survey *survey, int first)
{
    for (int n = first; n < survey->count; n++)
        survey->members[n].node->mark = 0;
}

void ar_end_survey(ar_survey *survey)
{
    drop_members(survey, 0);
}

/* The node that would be the member for a reader; or null. */
static ar_node *value_of_reader(ar_node *reader)
{
    while (reader && reader->op == AR_OP_LIST)
        reader = reader->readers ? reader->readers->reader : NULL;
    if (reader && reader->op == AR_OP_OPAQUE)
        reader = ar_results_of(reader)[0];
    return reader && ar_node_pending(reader) ? reader : NULL;
}

/* The caller of such an update has yet to release its target. */
static bool is_premature(const ar_member *member)
{
    bool updates = member->node->op == AR_OP_RESULT || member->node->op == AR_OP_UPDATE_SLICE;
    return updates && member->operands[0]->handles;
}

/* Takes in a reader with all that it is made from, or else changes nothing. */
static void try_reader(ar_survey *survey, ar_node *reader, bool float_sums_too, int64_t *looks)
{
    int first = survey->count, pending = survey->pending_count;
    ar_estimate before = survey->estimate;
    bool fits = join(survey, reader);
    for (int n = first; fits && n < survey->count; n++)
        fits = visit(survey, n) && !survey->foreign_count && !is_premature(&survey->members[n]) &&
               (float_sums_too || !survey->estimate.has_float_sum);
    if (fits) {
        count_uses(survey, first);
        *looks += (int64_t)LOOKS_PER_MEMBER * (survey->count - first);
        return;
    }
    *looks -= survey->count - first;
    drop_members(survey, first);
    survey->count = first;
    survey->pending_count = pending;
    survey->foreign_count = 0;
    survey->estimate = before;
}

void ar_survey_readers(ar_survey *survey, bool float_sums_too)
{
    int64_t looks = (int64_t)LOOKS_PER_MEMBER * survey->count;
    for (int n = 0; n < survey->count; n++) {
        const ar_member *member = &survey->members[n];
        if (member->root || member->node->handles || member->node->refs == member->uses)
            continue;
        for (const ar_edge *edge = member->node->readers; edge && looks-- > 0; edge = edge->next) {
            ar_node *reader = value_of_reader(edge->reader);
            if (reader && !reader->mark)
                try_reader(survey, reader, float_sums_too, &looks);
        }
    }
}

static int older_first(const void *a, const void *b, void *members)
{
    const ar_member *all = members;
    return all[*(const int32_t *)a].node->serial < all[*(const int32_t *)b].node->serial ? -1 : 1;
}

bool ar_order_members(ar_survey *survey)
{
    uint64_t oldest = UINT64_MAX, newest = 0;
    for (int n = 0; n < survey->count; n++) {
        const ar_node *node = survey->members[n].node;
        if (ar_node_pending(node)) {
            oldest = node->serial < oldest ? node->serial : oldest;
            newest = node->serial > newest ? node->serial : newest;
        }
    }
    bool close = newest - oldest < (uint64_t)SERIALS_PER_MEMBER * (uint64_t)survey->count;
    int64_t slots = close ? (int64_t)(newest - oldest) + 1 : survey->count;
    if (!AR_RESERVE(survey->order, survey->order_capacity, slots))
        return false;
    int32_t *order = memset(survey->order, -1, (size_t)slots * sizeof *order);
    for (int n = 0; n < survey->count; n++)
        if (ar_node_pending(survey->members[n].node))
            order[close ? survey->members[n].node->serial - oldest : (uint64_t)n] = n;
    for (int64_t slot = 0, used = 0; slot < slots; slot++) {
        order[used] = order[slot];
        used += order[slot] >= 0;
    }
    if (!close)
        qsort_r(order, (size_t)survey->pending_count, sizeof *order, older_first, survey->members);
    return true;
}
