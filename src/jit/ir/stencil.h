/* Several steps of a stencil as one GPU kernel: the problem of ar_stencil_template.
 *
 * Every value lies on one grid of three axes, which wraps round. An array that is smaller than the
 * grid covers a box of it, and has garbage elsewhere, so a roll and a slice are both a shift.
 *
 * A group has a tile of the axes Y and X, and walks along Z, a few rows on each trip. All of its
 * threads compute every value, at the same points of the tile. A thread keeps the earlier rows of a
 * value in registers, and gets its neighbours' points through shared memory. Each shift spoils the
 * tile's edge, so tiles overlap by a halo, and a walk begins a few rows early.
 *
 * Two axes are Z and X. One axis is X, and a row is then the next tile along it. */
#ifndef AR_JIT_IR_STENCIL_H
#define AR_JIT_IR_STENCIL_H

#include "jit/ir/template.h"

enum { AR_Z, AR_Y, AR_X, AR_GRID_AXES };

/* Where an array lies on the grid, and in its buffer. */
typedef struct {
    int32_t origin[AR_GRID_AXES], extent[AR_GRID_AXES], stride[AR_GRID_AXES], offset;
    int32_t buffer, dtype;
} ar_grid_box;

/* The instructions are those of kernel.h's maps, but for these:
 *
 *   LOAD, STORE  go through `box`. A load outside it gives some element of it
 *   VIEW         arg[0] at the point that is `box.origin` further on
 *   INDEX        whether the point lies in `box` along the axis `part` */
typedef struct {
    ar_instr instr;
    ar_grid_box box;
    int32_t axes;  /* bit a: it varies along the axis a */
    int32_t lead;  /* rows by which it runs ahead of the stores */
    int32_t depth; /* rows of it that are kept from earlier trips */
    /* Its rows in shared memory, if any. The first is counted from the trip's first. */
    int32_t first_shared, shared_rows;
    int32_t padding; /* elements on each side of those, which the threads at a tile's edge read */
    int32_t barrier; /* not 0 if the values so far must be shared before this one is computed */
} ar_stencil_instr;

typedef struct {
    int32_t threads[AR_GRID_AXES]; /* of a group; 1 along Z */
    int32_t points[AR_GRID_AXES];  /* of a thread in a trip; 1 along X */
    int32_t tiles[AR_GRID_AXES];
    int32_t rows; /* that a group stores */
} ar_tiling;

typedef struct {
    int32_t rank, period[AR_GRID_AXES];
    int32_t input_count, output_count, scalar_count; /* the last counts parts */
    /* The points of a tile that are computed and not stored: in all, and before the stored ones. */
    int32_t halo[AR_GRID_AXES], margin[AR_GRID_AXES];
    ar_tiling tiling;
    int32_t instr_count;
    ar_stencil_instr instrs[];
} ar_stencil;

extern const ar_template ar_stencil_template;

static inline size_t ar_stencil_bytes(int instr_count)
{
    return sizeof(ar_stencil) + (size_t)instr_count * sizeof(ar_stencil_instr);
}

static inline bool ar_varies(const ar_stencil_instr *value, int axis)
{
    return value->axes >> axis & 1;
}

/* The copies of a value that a thread computes along Z or Y in a trip. */
static inline int ar_copies(const ar_stencil_instr *value, const ar_tiling *tiling, int axis)
{
    return ar_varies(value, axis) ? tiling->points[axis] : 1;
}

static inline int ar_shift(const ar_stencil_instr *value, int axis)
{
    return value->instr.op == AR_OP_VIEW ? value->box.origin[axis] : 0;
}

/* Whether it reads the points of other threads. */
static inline bool ar_is_sideways(const ar_stencil_instr *value)
{
    return ar_shift(value, AR_Y) || ar_shift(value, AR_X);
}

/* Which row of an operand goes with the reader's first in a trip. It is never above 0. */
static inline int ar_row_read(const ar_stencil_instr *reader, const ar_stencil_instr *operand)
{
    return ar_varies(operand, AR_Z) ? reader->lead + ar_shift(reader, AR_Z) - operand->lead : 0;
}

static inline int ar_tile_extent(const ar_tiling *tiling, int axis)
{
    return tiling->threads[axis] * tiling->points[axis];
}

/* Of the part of a tile that is stored, along Y or X. */
static inline int ar_stored_extent(const ar_stencil *stencil, int axis)
{
    return ar_tile_extent(&stencil->tiling, axis) - stencil->halo[axis];
}

static inline int ar_shared_elements(const ar_stencil *stencil, const ar_stencil_instr *value)
{
    const ar_tiling *tiling = &stencil->tiling;
    return value->shared_rows * ar_tile_extent(tiling, AR_Y) * tiling->threads[AR_X] +
           2 * value->padding;
}

static inline double ar_grid_points(const ar_stencil *stencil)
{
    return (double)stencil->period[AR_Z] * stencil->period[AR_Y] * stencil->period[AR_X];
}

#endif
