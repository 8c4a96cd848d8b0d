# How a test is registered: its environment, and whether it needs `ctest -C Long`.

set(AR_TEST_CACHE ${PROJECT_BINARY_DIR}/test/cache CACHE PATH "The tests' kernel cache")
include(${PROJECT_SOURCE_DIR}/test/long_tests.cmake)

# Tests run each kernel a few times on small arrays, so PoCL should compile quickly, not well. Those
# arrays are meant for the planner and the emitters, so the direct tier is off unless a test says so.
set(AR_TEST_ENVIRONMENT AR_CACHE_DIR=${AR_TEST_CACHE} POCL_CACHE_DIR=${AR_TEST_CACHE}/pocl
    POCL_WORK_GROUP_SPECIALIZATION=0 POCL_WORK_GROUP_METHOD=loops AR_DIRECT=0)
# Every graph and plan of every test is checked by src/jit/ir/validate.h.
list(APPEND AR_TEST_ENVIRONMENT AR_VALIDATE=1)
# PoCL as users have it. Its binaries do not say how they were made, so these are kept apart.
set(AR_USUAL_POCL AR_CACHE_DIR=${AR_TEST_CACHE}/usual POCL_CACHE_DIR=${AR_TEST_CACHE}/usual/pocl
    POCL_WORK_GROUP_SPECIALIZATION=1 POCL_WORK_GROUP_METHOD=loopvec)

# ar_add_command_test(NAME [LONG] COMMAND ... [ENVIRONMENT ...]). Exit status 77 means skipped.
function(ar_add_command_test name)
    cmake_parse_arguments(PARSE_ARGV 1 given LONG "" "COMMAND;ENVIRONMENT")
    if(given_LONG OR name IN_LIST AR_LONG_TESTS)
        set(seconds 7200)
        add_test(NAME ${name} CONFIGURATIONS Long COMMAND ${given_COMMAND})
    else()
        set(seconds 900)
        add_test(NAME ${name} COMMAND ${given_COMMAND})
    endif()
    set_tests_properties(${name} PROPERTIES
        SKIP_RETURN_CODE 77
        TIMEOUT ${seconds}
        ENVIRONMENT "${AR_TEST_ENVIRONMENT};${given_ENVIRONMENT}")
endfunction()

# Runs test_PROGRAM. Further arguments are settings of the environment.
function(ar_add_test name program)
    ar_add_command_test(${name} COMMAND test_${program} ENVIRONMENT ${ARGN})
endfunction()
