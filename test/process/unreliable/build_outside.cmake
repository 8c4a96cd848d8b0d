# Builds the plugin in FOLDER from its own source and backend.h, with the three headers that that one
# includes. It links nothing of the project's.
file(REMOVE_RECURSE ${FOLDER})
file(COPY ${HEADERS}/backend.h ${HEADERS}/device.h ${HEADERS}/macros.h ${HEADERS}/types.h
    DESTINATION ${FOLDER}/arrayrt)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/plugin.c ${CMAKE_CURRENT_LIST_DIR}/plugin.h DESTINATION ${FOLDER})
execute_process(
    COMMAND ${COMPILER} -std=c11 -shared -fPIC -I. -Wl,--no-undefined
        -o libarrayrt_unreliable.so plugin.c -ldl
    WORKING_DIRECTORY ${FOLDER}
    COMMAND_ERROR_IS_FATAL ANY)
