ar_add_plugin(cpu compiler.c interpreter.c machine.c memory.c plugin.c prepare.c program.c tasks.c
    threads.c)
target_link_libraries(arrayrt_cpu PRIVATE arrayrt_jit m)

function(ar_add_vector_level level)
    ar_sources(sources loops)
    add_library(arrayrt_loops_${level} OBJECT ${sources})
    target_link_libraries(arrayrt_loops_${level} PRIVATE arrayrt_base)
    target_compile_definitions(arrayrt_loops_${level} PRIVATE AR_LEVEL=${level})
    target_compile_options(arrayrt_loops_${level} PRIVATE
        -fno-math-errno -fno-trapping-math -fno-strict-aliasing ${ARGN})
    target_link_libraries(arrayrt_cpu PRIVATE arrayrt_loops_${level})
endfunction()

ar_add_vector_level(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    ar_add_vector_level(avx2 -mavx2 -mfma)
endif()
