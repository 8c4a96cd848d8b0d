/* Adds up the work that has gone into each lazy value, and compares it with the cost of storing it.
 */
#include "unified/eval/repeats.h"

#include "base/util.h"
#include "unified/graph/cost.h"

#include <stdlib.h>

/* Flushes that have computed a lazy value, after which the next may store it. */
#define RECOMPUTATIONS 2
/* Passes over a value within one flush, from which it may be stored: more than a softmax or a
 * variance makes. */
#define MANY_PASSES 5
/* Bytes that a repeated value may take even if all of its inputs are smaller. */
#define ALWAYS_SMALL 65536
/* Costs are in additions. For an element: reading it from memory, and writing it to memory that is
 * new. */
#define LOAD_COST 6
#define STORE_COST 32
/* For a node, whatever its size: flattening it, and planning a graph that has not been seen. */
#define NODE_COST 16384

/* Of a node, and of what lies between it and the values that are stored. */
typedef struct {
    int repeats;    /* the most flushes that have computed a part of it */
    ar_tally once;  /* the work of computing it whole */
    ar_tally spent; /* the work that has gone into it so far */
    int64_t source; /* the size of the largest stored value that it reads */
    bool ends;      /* the work that repeats ends here: a user has another size, or is newer */
    int phase;      /* the boundaries on the longest way to it */
    int passes, last_pass; /* the phases in which it is read whole: how many, and the last */
} history;

static void sum_history(const ar_flat *flat, history *histories, int n)
{
    const ar_node *node = flat->sources[n];
    bool computes = node->input[0] && node->op != AR_OP_VIEW;
    history sum = histories[n];
    sum.repeats = computes ? node->computed : 0;
    sum.once.own = ar_work_of(node) + computes * NODE_COST;
    sum.spent.own = ar_work_of(node) * node->passes + sum.repeats * NODE_COST;
    for (int i = 0; i < 3 && node->input[i]; i++) {
        int input = flat->graph.nodes[n].input[i];
        sum.repeats = (int)ar_max64(sum.repeats, histories[input].repeats);
        sum.source = ar_max64(sum.source, histories[input].source);
        if (node->input[i]->size > node->size && node->op != AR_OP_REDUCE)
            continue;
        ar_add_input(&sum.once, histories[input].once, flat->uses[input]);
        ar_add_input(&sum.spent, histories[input].spent, flat->uses[input]);
    }
    histories[n] = sum;
}

/* Whether that many bytes are at most half of the free memory. */
static bool has_room(ar_device *device, size_t bytes)
{
    pthread_mutex_lock(&device->pool.lock);
    size_t in_use = device->pool.in_use;
    pthread_mutex_unlock(&device->pool.lock);
    return in_use < device->target.memory_bytes &&
           bytes <= (device->target.memory_bytes - in_use) / 2;
}

/* A value that is no larger than an input is likely the state of a loop, which would otherwise be
 * computed from the beginning on every round. A larger one is made from broadcasts. It may be
 * quicker to compute than to read, or only be read in parts, so its costs decide. */
static bool is_worth_storing(const ar_node *node, bool shared, const history *past, size_t largest,
                             size_t taken)
{
    size_t bytes = ar_bytes_of(node);
    bool repeats = shared && past->repeats >= RECOMPUTATIONS;
    if (repeats && bytes <= largest && !ar_is_large(node))
        return true;
    double size = (double)node->size, once = ar_total(past->once);
    double spent = repeats ? ar_total(past->spent) : 0;
    if (past->passes >= MANY_PASSES && ar_is_large(node) && 2 * past->source <= node->size)
        spent += (past->passes - 1) * once;
    return past->ends && once > LOAD_COST * size && spent > STORE_COST * size &&
           (bytes <= largest || bytes <= node->device->target.memory_bytes / AR_OPTIONAL_SHARE) &&
           has_room(node->device, taken + bytes);
}

static void survey_users(const ar_flat *flat, history *histories)
{
    for (int n = 0; n < flat->graph.count; n++) {
        const ar_node *node = flat->sources[n];
        const int32_t *inputs = flat->graph.nodes[n].input;
        int phase = 0;
        for (int i = 0; i < 3 && node->input[i]; i++)
            phase = (int)ar_max64(phase, histories[inputs[i]].phase);
        histories[n].phase = phase + ar_op_is_boundary(node->op);
        for (int i = 0; i < 3 && node->input[i]; i++) {
            history *input = &histories[inputs[i]];
            bool later = node->size >= node->input[i]->size && phase >= input->last_pass;
            input->passes += later;
            input->last_pass = later ? phase + 1 : input->last_pass;
            input->ends |= node->size != node->input[i]->size ||
                           node->computed < node->input[i]->computed ||
                           input->passes >= MANY_PASSES;
        }
    }
}

static bool may_repeat(const ar_flat *flat)
{
    for (int n = 0; n < flat->graph.count; n++) {
        const ar_node *node = flat->sources[n];
        if (node->input[0] && (node->computed >= RECOMPUTATIONS ||
                               (flat->uses[n] >= MANY_PASSES && ar_is_large(node))))
            return true;
    }
    return false;
}

void ar_store_repeated(ar_flat *flat)
{
    ar_graph_node *nodes = (ar_graph_node *)flat->key;
    history *histories =
        may_repeat(flat) ? calloc((size_t)flat->graph.count, sizeof *histories) : NULL;
    if (!histories)
        return;
    survey_users(flat, histories);
    size_t largest = ALWAYS_SMALL, taken = 0;
    for (int n = 0; n < flat->graph.count; n++) {
        const ar_node *node = flat->sources[n];
        if ((node->op == AR_OP_LEAF || node->op == AR_OP_RANDOM) && ar_bytes_of(node) > largest)
            largest = ar_bytes_of(node);
        sum_history(flat, histories, n);
        if (!(nodes[n].flags & AR_NODE_OUTPUT) && node->op != AR_OP_OPAQUE &&
            node->op != AR_OP_LIST &&
            is_worth_storing(node, nodes[n].flags, &histories[n], largest, taken)) {
            taken += nodes[n].flags ? ar_bytes_of(node) : 0;
            nodes[n].flags |= nodes[n].flags ? AR_NODE_OUTPUT : 0;
            nodes[n].once = !nodes[n].flags;
            flat->has_extras = true;
        }
        if (nodes[n].flags & AR_NODE_OUTPUT || nodes[n].once || ar_is_always_stored(node))
            histories[n] = (history){.source = node->size};
    }
    free(histories);
}

/* Goes down from the outputs with the share of each node that was needed. */
void ar_count_repeats(ar_flat *flat)
{
    const ar_graph_node *nodes = flat->graph.nodes;
    float *shares = flat->shares;
    for (int n = 0; n < flat->graph.count; n++)
        shares[n] = nodes[n].flags & AR_NODE_OUTPUT ? 1 : 0;
    for (int n = flat->graph.count - 1; n >= 0; n--) {
        ar_node *node = flat->sources[n];
        bool whole = ar_op_is_boundary(node->op);
        float share = whole || shares[n] > 1 ? 1 : shares[n];
        node->computed += node->computed < UINT8_MAX;
        node->passes += share;
        for (int i = 0; i < 3 && node->input[i]; i++)
            shares[nodes[n].input[i]] +=
                whole || node->op == AR_OP_LIST || node->size == node->input[i]->size
                    ? share
                    : share * (float)node->size / (float)node->input[i]->size;
    }
}
