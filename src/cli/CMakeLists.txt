add_executable(ar_info ar_info.c checks.c checkup.c report.c)
target_link_libraries(ar_info PRIVATE arrayrt arrayrt_base m)
ar_install_program(ar_info)
