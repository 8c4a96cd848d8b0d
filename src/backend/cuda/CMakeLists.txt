# Only headers are needed to build. The driver and the libraries are opened at run time.
find_path(AR_CUDA_INCLUDE_DIR nvrtc.h
    HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH
    PATHS /usr/local/cuda /opt/cuda
    PATH_SUFFIXES include)

if(NOT AR_WITH_CUDA)
    ar_summarise("cuda backend" OFF "AR_WITH_CUDA is off")
    return()
endif()
set(version 0)
if(EXISTS ${AR_CUDA_INCLUDE_DIR}/cuda.h)
    file(STRINGS ${AR_CUDA_INCLUDE_DIR}/cuda.h version_line REGEX "define CUDA_VERSION ")
    string(REGEX MATCH "[0-9]+" version "${version_line}")
endif()
if(version LESS 12000)
    ar_summarise("cuda backend" OFF "cuda.h and nvrtc.h of CUDA 12 or later not found; set CUDA_HOME")
    return()
endif()
ar_summarise("cuda backend" ON "")

ar_sources(sources common)
ar_add_plugin(cuda devices.c embedding.c plugin.c routines.c ${sources})
target_include_directories(arrayrt_cuda SYSTEM PRIVATE ${AR_CUDA_INCLUDE_DIR})

# A partial toolkit may have a library's header and lack those that it includes, so it is compiled.
include(CheckIncludeFile)
function(ar_add_cuda_library name header source)
    string(TOUPPER ${name} upper)
    set(CMAKE_REQUIRED_FLAGS "-isystem \"${AR_CUDA_INCLUDE_DIR}\"")
    set(CMAKE_REQUIRED_QUIET ON)
    check_include_file(${header} AR_${upper}_COMPILES)
    ar_summarise("cuda ${name}" "${AR_${upper}_COMPILES}"
        "${header}, or a header that it includes, is not in ${AR_CUDA_INCLUDE_DIR}")
    if(AR_${upper}_COMPILES)
        target_sources(arrayrt_cuda PRIVATE ${source})
        target_compile_definitions(arrayrt_cuda PRIVATE AR_HAVE_${upper})
    else()
        unset(AR_${upper}_COMPILES CACHE)
    endif()
endfunction()

ar_add_cuda_library(cuBLAS cublas_v2.h "cublas.c;gemm.c;gemm_addend.c")
ar_add_cuda_library(cuFFT cufft.h fft.c)
ar_sources(sources dense)
ar_add_cuda_library(cuSOLVER cusolverDn.h "${sources}")
