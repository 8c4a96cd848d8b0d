/* Looking through views, for the rules that do. */
#ifndef AR_JIT_REWRITE_VIEWS_H
#define AR_JIT_REWRITE_VIEWS_H

#include "jit/rewrite/rewriter.h"

/* Views that a rule looks through, which keeps the pass linear on long chains of them. */
#define AR_LONGEST_CHAIN 4

/* Some elements of a node, named as a view names them. */
typedef struct {
    ar_shape shape;
    ar_view_attributes view;
} ar_selection;

ar_selection ar_selection_of(const ar_graph *graph, int view);
/* Turns a selection from a view into one from that view's input. False if strides cannot name it.
 */
bool ar_compose(ar_selection *outer, ar_selection inner);

#endif
