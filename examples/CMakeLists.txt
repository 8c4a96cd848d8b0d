add_executable(bench_cg bench_cg.c solve_file.c common.c)
add_executable(bench_fft bench_fft.c common.c)
target_link_libraries(bench_cg PRIVATE arrayrt m)
target_link_libraries(bench_fft PRIVATE arrayrt m)
