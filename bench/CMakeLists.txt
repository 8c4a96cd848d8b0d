add_library(bench_common STATIC parallel.c timing.c)
target_include_directories(bench_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bench_common PUBLIC Threads::Threads m)

file(GLOB workloads CONFIGURE_DEPENDS workloads/*.c)
add_executable(bench_suite host.c inputs.c probes.c row.c sets.c suite.c ${workloads})
target_link_libraries(bench_suite PRIVATE bench_common arrayrt)

add_executable(bench_floor floor.c floor_cpu.c floor_cuda.c)
target_link_libraries(bench_floor PRIVATE bench_common ${CMAKE_DL_LIBS})
