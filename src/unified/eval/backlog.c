/* Picks where to cut a loop's pending work, and keeps the host from running far ahead of the
 * device. */
#include "unified/eval/backlog.h"

#include "base/util.h"
#include "unified/device/timeline.h"
#include "unified/graph/cost.h"

#include <stdlib.h>

/* A cut stores a value, and must cost next to nothing. So it falls only on a chain of this many
 * ops, which is too deep for one kernel anyway, or after a kernel boundary. */
#define LONG_CHAIN 64
/* In each case, the least work below the cut for each element that it stores. */
#define WORK_IN_A_CHAIN 32
#define WORK_PAST_A_BOUNDARY 128
/* Bytes that a cut may store even if all that it is made from is smaller. */
#define ALWAYS_SMALL ((size_t)1 << 20)
/* A lazy value with this many users is a constant of the loop, not a part of one step. */
#define MANY_USES 16

/* What is known of a node. The first four members cover it and all that lies between it and the
 * cuts below. */
typedef struct {
    ar_tally work;
    int depth;
    bool has_boundary;
    size_t largest; /* bytes of the largest stored array that it is made from */
    bool cut;
    bool leads_to_newest;
    bool settled; /* it is a cut that the newest work builds on, or lies below one */
    int64_t
        largest_open; /* the size of the largest lazy value below it that may yet get more users */
} summary;

static bool is_cheap_to_cut(const ar_node *node, const summary *below)
{
    double each = ar_total(below->work) / (double)node->size;
    size_t bytes = ar_bytes_of(node);
    if (!node->handles || node->failed_unasked || !ar_node_pending(node))
        return false;
    if (below->has_boundary && bytes <= below->largest && each >= WORK_PAST_A_BOUNDARY)
        return true;
    return below->depth >= LONG_CHAIN && each >= WORK_IN_A_CHAIN &&
           (bytes <= below->largest || !ar_is_large(node));
}

static void find_cuts(const ar_flat *flat, summary *summaries)
{
    for (int n = 0; n < flat->graph.count; n++) {
        const ar_node *node = flat->sources[n];
        summary *own = &summaries[n];
        own->work.own = ar_work_of(node);
        own->has_boundary = ar_op_is_boundary(node->op);
        own->largest = ar_is_always_stored(node) && ar_bytes_of(node) > ALWAYS_SMALL
                           ? ar_bytes_of(node)
                           : ALWAYS_SMALL;
        for (int i = 0; i < 3 && node->input[i]; i++) {
            int number = flat->graph.nodes[n].input[i];
            const summary *input = &summaries[number];
            own->largest = input->largest > own->largest ? input->largest : own->largest;
            if (input->cut)
                continue;
            ar_add_input(&own->work, input->work, flat->uses[number]);
            own->depth = (int)ar_max64(own->depth, input->depth + 1);
            own->has_boundary |= input->has_boundary;
        }
        own->cut = !own->leads_to_newest && is_cheap_to_cut(node, own);
    }
}

static void find_settled(const ar_flat *flat, summary *summaries)
{
    for (int n = flat->graph.count - 1; n >= 0; n--) {
        summary *own = &summaries[n];
        own->settled |= own->cut && own->leads_to_newest;
        for (int i = 0; i < 3 && flat->sources[n]->input[i]; i++) {
            summary *input = &summaries[flat->graph.nodes[n].input[i]];
            input->leads_to_newest |= own->leads_to_newest;
            input->settled |= own->settled;
        }
    }
}

/* A large lazy value may be about to get more users, as the distances between bodies do when the
 * force along x has been recorded and that along y has not. They would share its kernel, so nothing
 * above it is cut until later work builds on a cut. */
static void drop_early_cuts(const ar_flat *flat, summary *summaries)
{
    for (int n = 0; n < flat->graph.count; n++) {
        const ar_node *node = flat->sources[n];
        summary *own = &summaries[n];
        for (int i = 0; i < 3 && node->input[i]; i++)
            own->largest_open =
                ar_max64(own->largest_open, summaries[flat->graph.nodes[n].input[i]].largest_open);
        own->cut &= own->largest_open <= node->size;
        if (!own->cut && !own->settled && !ar_is_always_stored(node) && flat->uses[n] < MANY_USES &&
            flat->graph.nodes[n].flags & AR_NODE_SHARED)
            own->largest_open = ar_max64(own->largest_open, node->size);
    }
}

ar_node **ar_pick_backlog(const ar_flat *flat, ar_node *const *newest, int newest_count, int *count)
{
    size_t nodes = (size_t)flat->graph.count;
    summary *summaries = calloc(nodes + 1, sizeof *summaries);
    ar_node **cuts = summaries ? malloc((nodes + 1) * sizeof(ar_node *)) : NULL;
    double work = 0;
    *count = 0;
    if (cuts) {
        for (size_t n = 0; n < nodes; n++)
            for (int i = 0; i < newest_count; i++)
                summaries[n].leads_to_newest |= flat->sources[n] == newest[i];
        find_cuts(flat, summaries);
        find_settled(flat, summaries);
        drop_early_cuts(flat, summaries);
    }
    for (size_t n = 0; cuts && n < nodes; n++)
        if (summaries[n].cut) {
            work += ar_total(summaries[n].work);
            cuts[(*count)++] = flat->sources[n];
        }
    if (work < newest[0]->device->work_quantum / 2)
        *count = 0;
    for (int i = 0; i < *count; i++)
        cuts[i]->refs++;
    free(summaries);
    return cuts;
}

void ar_throttle(ar_device *device)
{
    ar_error error;
    uint64_t earlier = 0;
    ar_status status = ar_enter_device(device, &error);
    if (status == AR_OK &&
        device->stats.work - device->throttle_work >= (uint64_t)device->work_quantum / 2) {
        earlier = device->throttle_point;
        device->throttle_work = device->stats.work;
        status = ar_place_point(device, &device->throttle_point, &error);
    }
    if (ar_leave_device(device, status, &error) == AR_OK && earlier)
        ar_await_point(device, earlier, &error);
}
