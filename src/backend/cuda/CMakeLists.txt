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

ar_add_plugin(cuda devices.c driver.c kernel.c libraries.c nvrtc.c plugin.c)
target_include_directories(arrayrt_cuda SYSTEM PRIVATE ${AR_CUDA_INCLUDE_DIR})
