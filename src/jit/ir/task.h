/* One piece of a CPU kernel's work, as the compiled code and the interpreter both receive it.
 *
 * A task is a box of `ny` by `nx` points on the last two axes of level 0, with coordinates counted
 * from its corner, and all points of any folded axes. Access i is at element origin[i] of base[i]
 * there. A split kernel runs points `begin` to `end` of level 1 and leaves reduction r in partial[2
 * * r], with its position in partial[2 * r + 1], in rows `pitch` elements apart. With `finish` set
 * it reads the totals from there instead, and runs what follows the loop. If it stages tiles, its
 * share of level 1 is a box too, and `params` has that box's extents. `watch` is null unless the
 * kernel is checked.
 *
 * Compiled kernels embed this file, so it includes nothing. */
#ifndef AR_JIT_IR_TASK_H
#define AR_JIT_IR_TASK_H

typedef struct {
    char *const *base;
    const long *origin;
    const long *params;
    const unsigned long *scalars;
    char *const *partial;
    char *carried;
    void *watch;
    void (*const *math)(void);
    long nx, ny, begin, end, pitch, carried_bytes, finish;
} ar_task;

#endif
