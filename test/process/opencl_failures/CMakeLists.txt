# The OpenCL backend on a real driver, some of whose answers are replaced.
if(NOT TARGET arrayrt_opencl)
    return()
endif()

find_package(OpenCL QUIET)
ar_add_test_program(opencl_failures failures.c shim.c)
target_include_directories(test_opencl_failures SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(test_opencl_failures PRIVATE ${CMAKE_DL_LIBS})
if(AR_CLBLAST_INCLUDE_DIR AND AR_CLBLAST_LIBRARY AND AR_VKFFT_INCLUDE_DIR)
    target_compile_definitions(test_opencl_failures PRIVATE WITH_LIBRARIES)
endif()
set_target_properties(test_opencl_failures PROPERTIES ENABLE_EXPORTS ON C_VISIBILITY_PRESET default)
ar_add_test(opencl_failures opencl_failures AR_BACKEND=opencl AR_OPENCL_PORTABLE=1)
