# No files of the schedulers, the emitters or a plugin call each other in a circle.
find_package(Python3 3.10 COMPONENTS Interpreter QUIET)
if(NOT Python3_FOUND)
    return()
endif()

function(add_layers_test name objects)
    add_test(NAME layers.${name}
        COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/calls.py ${CMAKE_NM} ${objects})
endfunction()

add_layers_test(jit "$<FILTER:$<TARGET_OBJECTS:arrayrt_jit>,INCLUDE,/jit/(tuning|schedule|emit)/>")
foreach(backend cpu cuda opencl)
    if(TARGET arrayrt_${backend})
        add_layers_test(${backend} $<TARGET_OBJECTS:arrayrt_${backend}>)
    endif()
endforeach()
