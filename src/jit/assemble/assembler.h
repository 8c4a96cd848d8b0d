/* The planner's last pass, which makes the steps and gives each stored value a buffer. */
#ifndef AR_JIT_ASSEMBLE_ASSEMBLER_H
#define AR_JIT_ASSEMBLE_ASSEMBLER_H

#include "jit/schedule/schedule.h"

#include <limits.h>

#define AR_FOREVER INT_MAX

typedef struct {
    int slot;     /* -1 before it has one */
    int last_use; /* the last draft that reads it, or AR_FOREVER if it outlives the plan */
    bool wanted;  /* it can still be reached once the plan has run */
} ar_lifetime;

typedef struct {
    ar_planner *planner;
    ar_plan *plan;
    ar_lifetime *lifetimes;
    int *free_slots;
    int free_count, free_capacity;
    ar_nest nest;
} ar_assembler;

/* slots.c. If memory runs out, ar_take_slot gives -1, and the others false. */
/* Finds the lifetimes, and gives the leaves their slots. */
bool ar_begin_slots(ar_assembler *state);
/* A free slot of about that size, or a new one. A `result` outlives the plan. */
int ar_take_slot(ar_assembler *state, size_t bytes, bool result);
/* Puts a slot on the free list. */
bool ar_is_roomy_enough(size_t room, size_t bytes, bool result);
bool ar_give_slot(ar_assembler *state, int slot);
/* Notes that `step` writes the value of `node`, which is -1 for a temporary, to a slot. */
void ar_fill_slot(ar_assembler *state, int slot, int node, int step);
/* Puts the node's slot on the free list if no draft after this one reads it. */
bool ar_retire(ar_assembler *state, int node, int draft);
/* Turns the buffers of the last step, a kernel's, from nodes into slots. */
bool ar_bind_kernel(ar_assembler *state, int draft);

/* steps.c. Adds the steps and slots for the planner's drafts. False if memory ran out. */
bool ar_assemble(ar_planner *planner, ar_plan *plan);
/* A zeroed step, or null. */
ar_step *ar_new_step(ar_plan *plan);

/* pieces.c. Before a kernel's step is added: gives its anchors in pieces their slots, and copies
 * the bases that they cannot overwrite. False if memory ran out. */
bool ar_bind_pieces(ar_assembler *state, const ar_draft *draft);
/* After it is bound: frees the bases that were copied, if nothing else needs them. */
bool ar_retire_bases(ar_assembler *state, const ar_draft *draft);

/* template.c. Adds a step that copies a node's elements to a slot. False if memory ran out. */
bool ar_add_copying(ar_assembler *state, int node, int slot);
/* template.c. Adds the steps of the draft's OPAQUE node. */
bool ar_add_opaque(ar_assembler *state, const ar_draft *draft);

#endif
