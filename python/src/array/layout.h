/* The layouts of views, by NumPy's rules. These touch neither Python nor the library. */
#ifndef AR_PYTHON_LAYOUT_H
#define AR_PYTHON_LAYOUT_H

#include <arrayrt.h>

static inline ar_array handle_in(const ar_index_item *item)
{
    return (ar_array){(uint64_t)item->start};
}

/* Copies only the axes that it has, which is several times quicker than an assignment. */
void copy_layout(const ar_layout *from, ar_layout *to);
/* Fills in the strides and the offset for the shape. */
void lay_out_rows(ar_layout *layout);
/* Whether it is a reshape of all of an array of that size. */
bool covers_in_order(const ar_layout *layout, int64_t size);
bool same_layout(const ar_layout *a, const ar_layout *b);
/* False if the index has an array in it, or is in error. */
bool slice_layout(const ar_layout *from, const ar_index *index, ar_layout *to);
/* Axis i becomes axis order[i] of before. */
void permute_layout(ar_layout *layout, const int *order);
/* False, with no change, if no strides go through the same elements in that shape. */
bool reshape_layout(ar_layout *layout, const ar_shape *shape);
/* The caller has checked that it broadcasts. */
void broadcast_layout(ar_layout *layout, const ar_shape *shape);

#endif
