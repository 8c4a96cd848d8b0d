/* What the files of this folder share.
 *
 * A chain is a run of anchors of about one shape, in the order of recording, with the expressions
 * that they inline. Those anchors are its steps, and the shape's axes are the grid's
 * (jit/ir/stencil.h). A node of about that shape is whole; a face or a broadcast row is not. */
#ifndef AR_JIT_STENCIL_CHAIN_H
#define AR_JIT_STENCIL_CHAIN_H

#include "jit/fuse/planner.h"
#include "jit/ir/stencil.h"

/* These bound the time to plan. The registers give out before either does. */
#define AR_MAX_LINKS 512
#define AR_MAX_CHAIN_STEPS 16

/* A node of a chain. Its inputs come before it. */
typedef struct {
    int node;
    int read; /* what its readers name: the node, or a view of it that is loaded */
    enum { AR_LINK_COMPUTED, AR_LINK_LOADED, AR_LINK_SCALAR } kind;
    int input[3]; /* links; -1 where there is none */
    bool whole;
    /* The origin is a view's first element in its input, or an update's in its base. */
    ar_grid_box box;
} ar_link;

/* What is known of each node of the graph. */
typedef struct {
    int uses, turn;
    bool wanted;  /* it is an anchor that can be reached once the plan has run */
    bool follows; /* it is a step of the present chain, or depends on one */
    int link;     /* in that chain, or -1 */
} ar_chain_fact;

typedef struct {
    ar_planner *planner; /* with the anchors that there would be without chains */
    ar_chain_fact *facts;
    int first_turn, end_turn;
    int rank;
    int32_t extent[AR_GRID_AXES]; /* of the first step */
    int link_count, step_count;
    ar_link links[AR_MAX_LINKS];
    int steps[AR_MAX_CHAIN_STEPS]; /* links */
} ar_chain;

/* The first few steps of a chain, as a kernel. */
typedef struct {
    int link_count;
    ar_stencil *stencil;           /* with room for AR_MAX_INSTRS */
    int operands[AR_MAX_OPERANDS]; /* nodes: the inputs, and then the scalars */
    int operand_count;
    int outputs[AR_MAX_CHAIN_STEPS]; /* nodes */
} ar_fusion;

/* chain.c. Finds the longest chain that begins with the node of that turn. It may have no steps. */
void ar_find_chain(ar_chain *chain, int turn);
/* The fewest points of a step. */
int64_t ar_least_chain_points(const ar_target *target);
/* Row-major, and 0 along an axis of extent 1. */
void ar_grid_strides(const int32_t *extent, int32_t *stride);
/* Readies the facts for another chain. */
void ar_forget_chain(ar_chain *chain);

/* program.c. Fills in all of a fusion but what ar_choose_tiling does, given its `link_count`. The
 * status is AR_ERR_UNSUPPORTED if those links make no kernel. */
ar_status ar_write_stencil(const ar_chain *chain, ar_fusion *fusion);

/* operands.c. Fills in the instructions and the operands. In the draft, `bits` numbers an
 * instruction's box, whose buffer is a node. False if there are too many arguments. */
bool ar_gather_stencil(const ar_draft *draft, const ar_grid_box *boxes, ar_fusion *fusion);

/* rows.c. Finds the halo, and the rows of each value that are kept and shared. False if the grid is
 * too small for the halo. */
bool ar_lay_out_rows(ar_stencil *stencil);
/* Sets a tiling, and the rows in shared memory that follow from it. */
void ar_set_tiling(ar_stencil *stencil, const ar_tiling *tiling);

/* tiling.c. Times are given as the bytes that the device's memory moves meanwhile. */
/* Sets the quickest tiling and gives its time, which is infinite if none fits the device. */
double ar_choose_tiling(ar_stencil *stencil, const ar_target *target);
/* The time for the same arithmetic in separate passes, which move that many bytes. */
double ar_time_of_passes(const ar_stencil *stencil, const ar_target *target, double bytes);

/* gain.c. Tiles the fusion, and gives the time that it saves, or 0 if it is not to be made. */
double ar_time_saved(const ar_chain *chain, ar_fusion *fusion);

#endif
