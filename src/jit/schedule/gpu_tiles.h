/* GPU schedules in which a group takes a square of a level's last two axes at a time. */
#ifndef AR_JIT_SCHEDULE_GPU_TILES_H
#define AR_JIT_SCHEDULE_GPU_TILES_H

#include "jit/schedule/gpu_threads.h"

/* Gives a level the whole group, and sets its mapping and `tiles`. */
void ar_gpu_cut_into_tiles(ar_gpu_scheduler *scheduler, int level, int64_t side);
/* Cuts level 0 so if it pairs the rows of one array with those of another. False if not. */
bool ar_gpu_tile_outer_product(ar_gpu_scheduler *scheduler);

#endif
