function(ar_sources variable)
    list(TRANSFORM ARGN APPEND /*.c)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
    set(${variable} ${found} PARENT_SCOPE)
endfunction()

ar_sources(sources base)
add_library(arrayrt_base STATIC ${sources})
target_include_directories(arrayrt_base PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})

ar_sources(sources jit)
add_library(arrayrt_jit STATIC ${sources})
target_link_libraries(arrayrt_jit PUBLIC arrayrt_base)

ar_sources(sources unified ops solvers io)
add_library(arrayrt SHARED ${sources})
target_include_directories(arrayrt PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(arrayrt PRIVATE arrayrt_jit Threads::Threads ${CMAKE_DL_LIBS})
# Threads that end run the library's code, so it is never unloaded.
target_link_options(arrayrt PRIVATE LINKER:-z,nodelete)
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/arrayrt/*.h)
list(FILTER headers EXCLUDE REGEX "/mpi\\.h$")
ar_install_library(arrayrt DESCRIPTION "${PROJECT_DESCRIPTION}" HEADERS ${headers})
# Recording an op crosses several small files, so it gains much from inlining between them.
include(CheckIPOSupported)
check_ipo_supported(RESULT has_ipo LANGUAGES C)
if(has_ipo AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    set_target_properties(arrayrt PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
endif()

add_subdirectory(backend/cpu)
add_subdirectory(backend/cuda)
add_subdirectory(backend/opencl)

add_subdirectory(cli)
add_subdirectory(mpi)
