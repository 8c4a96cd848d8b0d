#include "unified/direct/stages.h"

#include <stdlib.h>

/* A run of small members is a stage if it has this many slices and updates that move. Other small
 * work is left to fuse with its neighbours, in a plan that is likely to serve again. */
#define LEAST_MOVING 8
/* A large lazy value is stored once it has a small reader for each so many of its elements. */
#define ELEMENTS_PER_READER 16384

typedef struct {
    bool planned;
    bool stays_lazy; /* it is too large to be stored for the sake of a later stage */
    int stage;
    int last_stage; /* that reads it */
} role;

static bool stays_lazy(const ar_survey *survey, const ar_member *member)
{
    const ar_node *node = member->node;
    if (node->op == AR_OP_OPAQUE || node->op == AR_OP_LIST)
        return true;
    if (node->size <= survey->costs->most_points || node->op == AR_OP_RESULT ||
        node->op == AR_OP_REDUCE)
        return false;
    return member->uses < LEAST_MOVING || node->size / member->uses > ELEMENTS_PER_READER;
}

/* The role of an operand that is a pending member; else null. */
static role *role_of(role *roles, const ar_node *operand)
{
    return operand->mark && ar_node_pending(operand) ? &roles[operand->mark - 1] : NULL;
}

static void find_planned(const ar_survey *survey, role *roles)
{
    for (int i = 0; i < survey->pending_count; i++) {
        const ar_member *member = &survey->members[survey->order[i]];
        role *own = &roles[survey->order[i]];
        own->planned = member->foreign;
        for (int k = 0; k < 3 && member->operands[k]; k++) {
            const role *operand = role_of(roles, member->operands[k]);
            own->planned |= operand && operand->stays_lazy;
        }
        own->stays_lazy = own->planned && stays_lazy(survey, member);
    }
}

/* Gives the number of the last stage. */
static int number_stages(const ar_survey *survey, role *roles)
{
    int stage = 0;
    bool was_direct = false;
    for (int first = 0, end; first < survey->pending_count; first = end) {
        bool planned = roles[survey->order[first]].planned;
        int moving = 0;
        for (end = first;
             end < survey->pending_count && roles[survey->order[end]].planned == planned; end++) {
            int op = survey->members[survey->order[end]].node->op;
            moving += op == AR_OP_DYNAMIC_SLICE || op == AR_OP_RESULT;
        }
        bool direct = !planned && moving >= LEAST_MOVING;
        stage += first > 0 && direct != was_direct;
        was_direct = direct;
        for (int i = first; i < end; i++)
            roles[survey->order[i]].stage = stage;
    }
    return stage;
}

static void find_last_readers(const ar_survey *survey, role *roles)
{
    for (int i = 0; i < survey->pending_count; i++) {
        const ar_member *member = &survey->members[survey->order[i]];
        for (int k = 0; k < 3 && member->operands[k]; k++) {
            role *operand = role_of(roles, member->operands[k]);
            if (operand)
                operand->last_stage = roles[survey->order[i]].stage;
        }
    }
}

static void list_roots(const ar_survey *survey, const role *roles, int last, ar_stages *stages)
{
    for (int i = 0; roles[survey->order[i]].stage < last; i++) {
        const ar_member *member = &survey->members[survey->order[i]];
        const role *own = &roles[survey->order[i]];
        if (member->root || (own->last_stage > own->stage && !own->stays_lazy)) {
            member->node->refs++;
            stages->roots[stages->count++] = member->node;
        }
        if (roles[survey->order[i + 1]].stage > own->stage)
            stages->roots[stages->count++] = NULL;
    }
}

ar_stages ar_find_stages(const ar_survey *survey)
{
    ar_stages stages = {NULL, 0};
    role *roles = survey->estimate.moving >= LEAST_MOVING
                      ? calloc((size_t)survey->count, sizeof *roles)
                      : NULL;
    if (!roles)
        return stages;
    find_planned(survey, roles);
    int last = number_stages(survey, roles);
    if (last > 0)
        stages.roots = malloc(((size_t)survey->pending_count + (size_t)last) * sizeof(ar_node *));
    if (stages.roots) {
        find_last_readers(survey, roles);
        list_roots(survey, roles, last, &stages);
    }
    free(roles);
    return stages;
}
