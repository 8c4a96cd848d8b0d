# The CUDA backend on a fake driver, with the real NVRTC.
if(NOT TARGET arrayrt_cuda)
    return()
endif()

add_library(fake_cuda_driver SHARED driver.c)
target_include_directories(fake_cuda_driver SYSTEM PUBLIC ${AR_CUDA_INCLUDE_DIR})
set_target_properties(fake_cuda_driver PROPERTIES
    OUTPUT_NAME cuda
    SOVERSION 1
    C_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/driver)

foreach(name kernels runtime refusals)
    ar_add_test_program(fake_cuda_${name} ${name}.c)
    target_link_libraries(test_fake_cuda_${name} PRIVATE fake_cuda_driver)
endforeach()

function(add_fake_cuda_test name program)
    ar_add_test(fake_cuda.${name} fake_cuda_${program} ${ARGN})
    set_tests_properties(fake_cuda.${name} PROPERTIES ENVIRONMENT_MODIFICATION
        LD_LIBRARY_PATH=path_list_prepend:${CMAKE_CURRENT_BINARY_DIR}/driver)
endfunction()

foreach(capability 75 90 120)
    add_fake_cuda_test(sm_${capability} kernels AR_BACKEND=cuda FAKE_CUDA_CAPABILITY=${capability})
endforeach()
add_fake_cuda_test(runtime runtime AR_BACKEND=cuda FAKE_CUDA_CAPABILITY=86)
add_fake_cuda_test(stub refusals AR_BACKEND= FAKE_CUDA_FAULT=stub)
add_fake_cuda_test(no_device refusals AR_BACKEND= FAKE_CUDA_FAULT=no_device)
