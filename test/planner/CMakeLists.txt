# The planner is pure, so these link the JIT alone, and need no device and no compiler.
add_library(test_graphs STATIC graphs.c)
target_include_directories(test_graphs SYSTEM PUBLIC ${AR_CMOCKA_INCLUDE_DIR})
target_link_libraries(test_graphs PUBLIC arrayrt_jit ${AR_CMOCKA_LIBRARY} m)

foreach(name gemms pieces positions rules slots stencils targets text two_ways validators)
    add_executable(test_planner_${name} ${name}.c)
    target_link_libraries(test_planner_${name} PRIVATE test_graphs)
    ar_add_test(planner.${name} planner_${name})
endforeach()
