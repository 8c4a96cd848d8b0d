# The tests that only `ctest -C Long` runs, besides those marked LONG where they are made. Compilers
# take nearly all of the tests' time. So a compiled backend runs by default the programs that cover
# its own code: the emitter, the templates and the plugin. Those here cover what lies above the
# backends, or repeat a test for another target. The interpreter and CUDA run them all by default.

function(run_only_if_long pattern)
    list(TRANSFORM ARGN REPLACE ".+" ${pattern})
    set(AR_LONG_TESTS ${AR_LONG_TESTS} ${ARGN} PARENT_SCOPE)
endfunction()

set(above_the_backends contractions convolve_values create distributions einsum features fft_axes fft_functions formulas
    index_checks interp long_programs manipulation matmul_stacks matrices matrix_market matrix_market_save memory
    moving_slices npy partition picture_functions print quantile rewrites scales sets solver_loops solvers sparse_algebra spectra
    statistics strided update_loops)
run_only_if_long([[\0.cpu-compiled]] ${above_the_backends} random_graphs)
run_only_if_long([[\0.opencl]] ${above_the_backends} factorisations floats halves layouts lazy_loops matmul matmul_fused
    memory_limit operands powers random_loops short_rows special_values two_ways views)
run_only_if_long([[\0.cpu-compiled]] image_functions image_kernels signal_functions signal_kernels)
run_only_if_long([[\0.opencl]] image_functions signal_functions)
set(of_derivatives derivative_rules gradient_costs own_rules random_derivatives special_points
    tapes)
run_only_if_long([[\0.cpu-compiled]] ${of_derivatives})
run_only_if_long([[\0.opencl]] ${of_derivatives})
set(mostly_large convolve_values factorisations fft fft_axes filters halves histogram large_copies layouts matmul
    matrix_market matrix_market_save memory npy random random_graphs random_loops reduce scans sort sparse_algebra)
run_only_if_long([[\0.cpu-direct]] ${mostly_large})
run_only_if_long([[examples.\0.opencl]] bilateral heat heston kmeans lattice_boltzmann monte_carlo_pi pca poisson radar)
run_only_if_long([[fake_cuda.\0]] sm_60 sm_70 scans.sm_75 sorts_52 sorts_75)
list(APPEND AR_LONG_TESTS matmul_fused.cpu-compiled two_ways.cpu-direct examples.monte_carlo_pi.cpu
    reduce.opencl-portable same_bits.avx2 same_bits.baseline layouts.cpu-compiled large_copies.cpu-compiled
    vendors.clblast.opencl oclgrind.panels)
