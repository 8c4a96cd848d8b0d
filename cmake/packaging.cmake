# `cpack` makes one .deb of the runtime and development components.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "the arrayrt authors" CACHE STRING "The maintainer that a package names")
set(CPACK_PACKAGE_DESCRIPTION "arrayrt records array expressions, fuses them into few kernels, and runs those
on a backend that it chooses at run time. This package has the library, its
backends, ar_info, the headers, and files for CMake and pkg-config.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_INSTALL_CMAKE_PROJECTS
    ${PROJECT_BINARY_DIR} arrayrt runtime /
    ${PROJECT_BINARY_DIR} arrayrt development /)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/package/debian.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# What is opened or spawned at run time. package/debian.cmake adds what is linked.
get_target_property(cpu_features arrayrt_cpu COMPILE_DEFINITIONS)
if(AR_HAVE_OPENBLAS IN_LIST cpu_features)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS libopenblas0)
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler")
if(TARGET arrayrt_opencl)
    list(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS opencl-icd)
endif()
if(TARGET arrayrt_cuda)
    list(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS libcuda1 "libnvrtc13 | libnvrtc12")
endif()
if(AR_HAVE_FFTW IN_LIST cpu_features)
    set(CPACK_AR_LINKS_FFTW ON)
    if(NOT AR_FFTW_STATIC)
        list(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS libfftw3-double3 libfftw3-single3)
    endif()
endif()

include(CPack)
