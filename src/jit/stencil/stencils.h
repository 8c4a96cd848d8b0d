/* The way into this folder, which makes several steps of a stencil one pass on a GPU. */
#ifndef AR_JIT_STENCIL_STENCILS_H
#define AR_JIT_STENCIL_STENCILS_H

#include "jit/rewrite/rewrite.h"

#include <arrayrt/backend.h>

/* Replaces such steps with OPAQUE nodes, where that pays. No value changes by a bit. False if
 * memory ran out. Free the result either way. */
bool ar_fuse_stencils(const ar_graph *graph, const ar_target *target, ar_rewritten *result);

#endif
