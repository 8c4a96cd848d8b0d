/* The thresholds of GPUs, under CUDA and OpenCL alike, with the reason for each. */
#include "jit/tuning/gpu.h"

const ar_gpu_thresholds ar_gpu_tuning = {
    /* One group takes as long over that many as a few launches do. */
    .common.direct.most_points = 16384,
    /* Points in order leave all threads idle but one. */
    .common.direct.serial_weight = 64,
    /* A command waits for a load from the L2 cache, a store and a barrier, and so does each further
     * round of the group's threads. A like interpreter took 370 ns an op on an H200. */
    .common.direct.command = 400,
    .common.direct.point = 0.6,
    .common.direct.buffer = 40,
    /* From one dependent kernel to the next, on an H200. */
    .common.direct.launch = 3000,
    .common.direct.hit = 500,
    .common.direct.lookup = 30,
    /* A new plan often has a kernel to compile as well, and this leans that way. */
    .common.direct.plan = 50000,
    .common.direct.planning = 2000,
    /* The interpreter takes as long to compile as a few small kernels. */
    .common.direct.startup_kernels = 4,

    /* They stay in registers. */
    .common.held_row_points = 16,
    /* That many f32 fill a sector of memory. */
    .common.held_columns = 8,
    /* All of a thread's loads then wait for memory together. */
    .common.loads_early = true,
    /* That is three passes over memory in place of five, and the arithmetic hides behind them. */
    .common.repeats_exponentials = true,
    /* Less data than this is still in the L2 cache wherever the next kernel starts. */
    .common.reversal_share = 0.5,
    /* Most of a tile's threads would idle on anything smaller. */
    .common.tile_least_columns = 16,
    .common.tile_least_rows = 8,
    /* That many neighbouring f32 fill a sector of memory. */
    .common.shared_run_columns = 8,
    /* The rounding error of a sum grows with the terms that one accumulator takes. */
    .common.longest_chain = 2048,
    /* Partial results take at most 16 MiB for each reduction, or a small multiple of the result. */
    .common.partial_results = 1 << 20,
    .common.free_splits = 8,
    /* A short loop of known length is unrolled whole, but each length costs a compilation. */
    .common.specialised_points = 1 << 22,
    .common.specialised_extent = 32,
    /* A launch takes 2 to 4 us on an H200, in which it reads and writes about as many f32. */
    .common.launch_elements = 1 << 20,
    /* A smaller matrix takes no longer to read than a launch. */
    .common.two_way_points = 8192,
    .common.two_way_columns = 2,
    /* They and the row together take four fifths of the registers that a full group has. */
    .common.held_partial_bytes = 104,
    /* A part's results are written and read once, which should be little beside its rows. */
    .common.part_rows = 64,
    .common.least_part_rows = 8,
    /* A load is issued, with its address, even where its guard is false. */
    .common.selects_positions = true,
    /* The vendor has kernels for such shapes. */
    .common.thin_product = 0,
    /* The copy then takes under a tenth of the product's time, which narrow loads may cost too. */
    .common.unaligned_gemm_uses = 1024,
    /* Sorted blocks cost a sort, and then little more for a longer window. */
    .common.long_rank_window = 32,
    /* The box slides over a tile one position at a time, which suits no GPU. */
    .common.large_rank_box = AR_NEVER,
    /* cuSOLVER takes several launches for each matrix, and our kernels as many for a stack. */
    .common.own_qr_matrices = 32,
    .common.own_qr_elements = 128L * 128,
    /* Threads that are dealt out by row mostly idle on uneven rows. With fewer entries, the
     * template's launches cost more than it saves. */
    .common.skewed_entries = 32768,
    /* In cuFFT each strided slice is a launch, which for a smaller one costs more than two
     * transposes. */
    .common.least_fft_slice = 1 << 18,
    /* In f32, cuSOLVER's quickest SVD breaks down on large matrices (at order 2,048, on all that
     * were tried), and the work is then done twice. In f64 it holds, and takes no longer where f64
     * is fast. */
    .common.wide_svd_side = 512,
    .common.wide_svd_slowdown = 4,

    /* Nearly every device allows it, and several such groups fit a compute unit. */
    .group_threads = 256,
    /* Some threads compute while the others wait for memory. */
    .busy_threads = 1024,
    /* More code takes more registers, and longer to compile. */
    .unrolled_instrs = 1200,
    /* NVRTC takes about 10 ms for each, and more of them overflow the instruction cache. */
    .inlined_functions = 32,
    /* With less work a kernel takes little longer than its launch, and is not worth a compilation
     * of its own. */
    .large_waves = 16,
    /* A longer body keeps the device busy as it is, and its copies would cost registers. */
    .light_instrs = 48,
    /* Beside vectors, a load of single elements coalesces several times worse than it would alone.
     * A stencil's left and right are affordable, since the vectors bring them into the L1 cache. */
    .vectors_per_stray = 2,

    /* More would take a long command in fewer rounds, and make every barrier slower. */
    .command_threads = 512,

    /* A warp reads one row of the tile. */
    .tile_side = 32,
    /* Narrow elements need longer rows to move as many bytes. A thread then has four times the
     * points, so the kernel must be small. */
    .large_tile_side = 64,
    .large_tile_bytes = 4,
    /* A smaller reduction finds its transposed operand in the cache, and needs all its threads. */
    .tile_waves = 1,
    /* The tiles at the edges then waste a fifth of the threads at most. */
    .outer_tile_extent = 256,

    /* A warp's store of shorter runs writes many sectors in part, unless the runs are sectors. */
    .least_run_bytes = 64,
    /* Many small groups, each at its own step, keep memory busy while some wait at barriers. */
    .staged_row_threads = 128,

    /* In 32 registers. With fewer, combining the threads of a column costs as much as their work.
     */
    .held_column_bytes = 128,
    /* Device memory is read two sectors at a time. */
    .held_run_bytes = 64,

    /* A smaller map needs a thread for each vector to fill the device. */
    .map_waves = 8,
    /* Eight groups, which are all of its threads, then fit a compute unit of an A100. */
    .channel_bytes = 16384,
    /* A thread waits no longer for several loads than for one, so narrow types take more. */
    .bytes_in_flight = 16,
    .map_unroll = 4,
    /* Single elements take more instructions, so a thread spends less of its time waiting. An H200
     * needs about 48 KiB in flight on each compute unit. */
    .scalar_bytes_in_flight = 32,
    .scalar_map_unroll = 8,

    /* A thread that walks down a column finds most of its loads in the L1 cache, if they are of
     * nearby rows, and the rows are long and many enough to keep groups whole. */
    .stencil_reach = 4,
    .stencil_columns = 64,
    .stencil_rows = 64,
    /* Every load takes registers, so a stencil with many gets one vector for each thread. */
    .stencil_accesses = 32,
    .stencil_unroll = 8,
    .stencil_least_scalar_unroll = 2,
    /* A sector of memory is 32 bytes, and stores should stay aligned to one. */
    .sector_points = 8,

    /* A group walks over many points, so fewer would not fill the device. On an H200 this is two
     * million, where a step's arrays begin to crowd the cache. */
    .chain_waves = 16,
    /* Wider halos leave little of a tile. */
    .chain_halo = 16,
    /* Two groups then fit a compute unit, and one computes while the other is at a barrier. */
    .chain_registers = 128,
    /* About a second to compile. */
    .chain_instrs = 2400,
    /* The estimates are rough, and separate passes are known to be quick. */
    .chain_least_gain = 1.15,
    /* On an H200 a five-point step takes 635 us where a copy takes 515. */
    .stencil_slowdown = 1.23,

    /* An H200's. In a cycle each unit issues 128 instructions and reads 128 bytes of shared memory,
     * and has 18 bytes of the memory's bandwidth. A load is taken to wait 800 cycles, and a barrier
     * 110. Other devices have less bandwidth for their arithmetic, and so gain more. */
    .unit_registers = 65536,
    .unit_shared_groups = 4,
    .load_wait_bytes = 14000,
    .barrier_wait_bytes = 2000,
    .instrs_per_byte = 7,
    .cached_bytes_per_byte = 7,

    /* A thread's own terms should outweigh combining the threads. */
    .row_thread_points = 16,
    .ragged_thread_points = 8,
    .column_thread_points = 4,
    /* Across rows, runs of 128 to 256 bytes keep the memory system efficient. */
    .column_threads = 32,
    .column_vector_threads = 16,
    /* With more, too few threads share a column, and adding up the groups' results takes long. */
    .narrow_columns = 64,
    /* The loads of a trip wait for memory together. */
    .reduce_unroll = 4,
    .reduce_bytes_in_flight = 64,
    .deep_unroll = 16,
    /* Half of a thread's registers. With twice as much, a sum of forces spills, and on an H200
     * takes 1.7 times as long. */
    .paired_trip_bytes = 128,
    .ragged_unroll = 8,
    /* Two points of a thread share whatever the inner loops load for both. That halves the
     * threads, so there must be some to spare. */
    .jam_waves = 4,
    .jam_points = 2,
    /* A group of 256 is combined in two rounds. */
    .shared_radix = 16,

    /* Several waves of groups, so that the compute units end at about the same time. */
    .busy_groups = 16,
    /* Merging those of a group costs as much as a hundred terms for each thread. Two, three or six
     * such groups fit a compute unit, so these are whole waves. */
    .compound_groups = 6,
    /* A split costs a round through memory for the partial results. */
    .unsplit_trips = 4,
    .partial_terms = 32,
    .least_fill_gain = 4,

    /* Whole waves, whether a compute unit has room for 1, 2, 3, 4 or 6 of them. */
    .two_way_groups = 12,
    /* Nothing is loaded while a row is being combined, so the loads must come in large batches. */
    .two_way_thread_bytes = 64,
    /* Three quarters of its registers. */
    .two_way_held_bytes = 192,
    /* A warp then reads a run of at least 128 bytes. */
    .two_way_strided_rows = 32,
    /* One group adds them up while the device idles, and waits for the cache every few. */
    .thread_partials = 64,
    .partials_in_flight = 32,
};
