/* What each threshold of a GPU means, and its unit. gpu.c has the values and the reasons. */
#ifndef AR_JIT_TUNING_GPU_H
#define AR_JIT_TUNING_GPU_H

#include "jit/tuning/thresholds.h"

typedef struct {
    ar_thresholds common;

    /* Every kernel. A wave is `busy_threads` on each compute unit. */
    int64_t group_threads;     /* in a group, if the device allows as many */
    int64_t busy_threads;      /* that keep one compute unit busy */
    int64_t unrolled_instrs;   /* the most instructions that unrolling may make */
    int64_t inlined_functions; /* the most uses of f64 maths functions that are all inlined */
    int64_t large_waves;  /* of points, from which a kernel is large: it is fitted to its shape */
    int64_t light_instrs; /* the most of a kernel whose threads take more points than usual */
    int64_t vectors_per_stray; /* vector accesses that a map needs for each unaligned load */

    /* The direct tier. */
    int64_t command_threads; /* in the one group that interprets commands */

    /* Tiles, for transposed loads and outer products. */
    int64_t tile_side, large_tile_side; /* elements */
    int64_t large_tile_bytes;           /* the most that a large tile stages for each point */
    int64_t tile_waves;                 /* of points, from which a reduction is tiled */
    int64_t outer_tile_extent; /* the least of both axes of an outer product that is tiled */

    /* Short rows that go through shared memory. */
    int64_t least_run_bytes;    /* that a row's threads must reach at once to do without */
    int64_t staged_row_threads; /* in a group */

    /* Columns that are held between passes. */
    int64_t held_column_bytes; /* that a thread of a large kernel may hold */
    int64_t held_run_bytes;    /* of neighbouring columns, that a group takes if it can */

    /* Maps. Unrolling is counted in vectors for each thread. */
    int64_t map_waves;       /* of points, from which a map is unrolled */
    int64_t channel_bytes;   /* of shared memory, up to which a map that gathers channels unrolls */
    int64_t bytes_in_flight; /* of each array, that a thread should load at once */
    int64_t map_unroll;      /* the most */
    int64_t scalar_bytes_in_flight; /* of all arrays, for a large and light map with no vectors */
    int64_t scalar_map_unroll;      /* the most for that */

    /* Stencils, where a thread's vectors lie one below another. */
    int64_t stencil_reach;               /* rows: loads that are nearer than this make a stencil */
    int64_t stencil_columns;             /* the fewest */
    int64_t stencil_rows;                /* it has more than this many */
    int64_t stencil_accesses;            /* that a thread makes for all its vectors together */
    int64_t stencil_unroll;              /* the most */
    int64_t stencil_least_scalar_unroll; /* the least, where vectors have one point */
    int64_t sector_points;               /* the gap between its vectors is a multiple of this */

    /* Several steps of a stencil in one kernel. */
    int64_t chain_waves;     /* of points, that a step has at least */
    int64_t chain_halo;      /* points: the furthest that a result depends on, along an axis */
    int64_t chain_registers; /* of a thread, by estimate */
    int64_t chain_instrs;    /* of a trip, once it is unrolled */
    double chain_least_gain; /* how many times quicker than separate passes, by estimate */
    double stencil_slowdown; /* of such a pass, against a copy */

    /* What those estimates take a device to be. Rates are for each byte that its memory moves. */
    int64_t unit_registers; /* of a compute unit */
    int64_t
        unit_shared_groups; /* that a unit has room for, each with all the shared memory it may */
    double load_wait_bytes; /* that the memory could move for a unit while one load waits */
    double barrier_wait_bytes; /* likewise, while a value goes through shared memory */
    double instrs_per_byte;
    double cached_bytes_per_byte; /* through shared memory and the L1 cache */

    /* Reductions. */
    int64_t row_thread_points;      /* terms for each thread that shares a contiguous row */
    int64_t ragged_thread_points;   /* likewise, in a ragged loop */
    int64_t column_thread_points;   /* the fewest terms for each thread that shares a column */
    int64_t column_threads;         /* neighbouring columns that a group takes at least */
    int64_t column_vector_threads;  /* likewise, in vectors */
    int64_t narrow_columns;         /* the most vectors that get exactly one thread each */
    int64_t reduce_unroll;          /* vectors that a thread takes in a trip of the inner loop */
    int64_t reduce_bytes_in_flight; /* a large kernel takes more, to load this much at once... */
    int64_t deep_unroll;            /* ...but no more than this many */
    int64_t paired_trip_bytes;      /* the most that it loads in a trip over pairs */
    int64_t ragged_unroll;          /* the most trips of a typical ragged loop that become one */
    int64_t jam_waves;    /* of level 0, from which a thread takes several of its points */
    int64_t jam_points;   /* how many it takes */
    int64_t shared_radix; /* values that a thread combines between two barriers */

    /* Splitting a reduction between groups to fill the device. */
    int64_t busy_groups;     /* for each compute unit, to aim for */
    int64_t compound_groups; /* likewise, for a kernel with a compound accumulator */
    int64_t unsplit_trips;   /* a loop of no more trips stays whole */
    int64_t partial_terms;   /* the fewest that a part takes, for each reduction of the kernel */
    int64_t least_fill_gain; /* so does one that would not get this many times the groups */
    int64_t thread_partials; /* for one thread to add up, past which there is one wave of groups */
    int64_t partials_in_flight; /* the most that it loads at once */

    /* Kernels that reduce a matrix both ways. */
    int64_t two_way_groups;       /* the most, for each compute unit */
    int64_t two_way_thread_bytes; /* of the matrix, that a thread should load in one trip */
    int64_t two_way_held_bytes;   /* the most that it should hold, of all arrays together */
    int64_t two_way_strided_rows; /* the fewest in a trip, if memory runs down the columns */
} ar_gpu_thresholds;

extern const ar_gpu_thresholds ar_gpu_tuning;

#endif
