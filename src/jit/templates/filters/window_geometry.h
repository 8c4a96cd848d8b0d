/* Where the tiles and pieces of window.h lie. Portable (see common/portable.h). */
#ifndef AR_JIT_TEMPLATES_FILTERS_WINDOW_GEOMETRY_H
#define AR_JIT_TEMPLATES_FILTERS_WINDOW_GEOMETRY_H

#include "jit/templates/filters/fold.h"
#include "jit/templates/filters/window_problem.h"

/* Where a tile's first output lies. Columns count words. */
typedef struct {
    int64_t image, plane, row, column;
} tile_corner;

/* A plane of a piece, as two loops. Steps are in the held words, and in the weights. */
typedef struct {
    int outer, outer_step, inner, inner_step;
    int64_t outer_weights, inner_weights;
} piece_walk;

INLINE tile_corner corner_of(const ar_window_problem *p, uint32_t tile)
{
    uint32_t band = tile / (uint32_t)p->tiles_across, plane = band / (uint32_t)p->tiles_down;
    tile_corner corner;
    corner.image = plane / (uint32_t)p->count[0];
    corner.plane = plane - corner.image * p->count[0];
    corner.row = (band - plane * p->tiles_down) * p->tile_rows;
    corner.column = (tile - band * p->tiles_across) * p->tile_columns;
    return corner;
}

/* The position of the tile's first output in the result. */
INLINE int64_t output_of(const ar_window_problem *p, tile_corner corner)
{
    int64_t row = (corner.image * p->count[0] + corner.plane) * p->count[1] + corner.row;
    return row * p->count[2] * p->spacing + corner.column;
}

/* Where a row of the extended array starts, or -1 for the constant. */
INLINE int64_t source_row(const ar_window_problem *p, int64_t image, int64_t plane, int64_t row)
{
    plane = fold_index(plane, p->length[0], p->mode);
    row = fold_index(row, p->length[1], p->mode);
    if (plane < 0 || row < 0)
        return -1;
    return ((image * p->length[0] + plane) * p->length[1] + row) * p->length[2] * p->spacing;
}

/* Likewise for a word within its row. */
INLINE int64_t source_column(const ar_window_problem *p, int64_t column)
{
    if (p->spacing == 1 || (column >= 0 && column < p->length[2] * p->spacing))
        return fold_index(column, p->length[2] * p->spacing, p->mode);
    int64_t at = (column - (column < 0 ? p->spacing - 1 : 0)) / p->spacing;
    int64_t folded = fold_index(at, p->length[2], p->mode);
    return folded < 0 ? -1 : column + (folded - at) * p->spacing;
}

/* The bits of the constant, in a column outside the array. */
INLINE int64_t constant_at(const ar_window_problem *p, int64_t column)
{
    return column & (p->parts - 1) ? 0 : p->fill;
}

/* How much of the window the piece that starts at `first` has, along an axis. */
INLINE int piece_extent(int64_t size, int64_t piece, int64_t first)
{
    return (int)(size - first < piece ? size - first : piece);
}

INLINE int64_t weight_at(const ar_window_problem *p, int64_t z, int64_t y, int64_t x)
{
    int64_t at = (z * p->size[1] + y) * p->size[2] + x;
    return p->reversed ? p->size[0] * p->size[1] * p->size[2] - 1 - at : at;
}

/* For a piece of that many rows and columns. The longer loop goes inside. */
INLINE piece_walk walk_of(const ar_window_problem *p, int rows, int columns)
{
    int down = rows > columns, row = (int)p->held_columns;
    int column = columns > 1 ? (int)p->spacing : 0;
    int64_t next = p->reversed ? -1 : 1;
    piece_walk walk;
    walk.outer = down ? columns : rows;
    walk.inner = down ? rows : columns;
    walk.outer_step = down ? column : row;
    walk.inner_step = down ? row : column;
    walk.outer_weights = down ? next : next * p->size[2];
    walk.inner_weights = down ? next * p->size[2] : next;
    return walk;
}

INLINE int is_one_piece(const ar_window_problem *p)
{
    return p->piece[0] == p->size[0] && p->piece[1] == p->size[1] && p->piece[2] == p->size[2];
}

#endif
