add_library(examples_common STATIC common.c)
target_link_libraries(examples_common PUBLIC arrayrt m)

add_executable(bench_cg bench_cg.c solve_file.c)
target_link_libraries(bench_cg PRIVATE examples_common)

add_executable(bench_fft bench_fft.c)
target_link_libraries(bench_fft PRIVATE examples_common)
