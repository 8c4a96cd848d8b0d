# The program's own fopen stands in for the C library's, which the sanitizers replace too.
if(NOT AR_SANITIZE)
    ar_add_test_program(container container.c)
    set_target_properties(test_container PROPERTIES ENABLE_EXPORTS ON)
    target_link_libraries(test_container PRIVATE ${CMAKE_DL_LIBS})
    ar_add_test(container.cpu container AR_BACKEND=cpu AR_CC=none)
    ar_add_test(container.opencl container AR_BACKEND=opencl)
endif()
