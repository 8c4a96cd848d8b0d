# Turns a source file into a list of C's character constants that ends in a null. That initialises
# an array of any length, where C11 promises only 4,095 characters in a string literal.
#
#   cmake -DROOT=<folder> -DINPUT=<file under it> -DOUTPUT=<file> -P embed.cmake
#
# The text is for a compiler that runs where our files are not. So each #include "path" is replaced
# by that file under ROOT, and each #include <header> is dropped. Comments are dropped too, to keep
# them out of the kernel caches' keys, so no string in such a file may hold a comment's opening.
cmake_minimum_required(VERSION 3.22)

function(read_source path result)
    set_property(GLOBAL APPEND PROPERTY sources ${ROOT}/${path})
    file(READ ${ROOT}/${path} text)
    string(REGEX REPLACE "/\\*[^*]*\\*+([^/*][^*]*\\*+)*/" " " text "${text}")
    string(REGEX REPLACE "#include <[^>]*>" "" text "${text}")
    while(text MATCHES "#include \"([^\"]*)\"")
        set(directive "${CMAKE_MATCH_0}")
        read_source(${CMAKE_MATCH_1} included)
        string(REPLACE "${directive}" "${included}" text "${text}")
    endwhile()
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

read_source(${INPUT} text)
string(REGEX REPLACE " +\\\\\n" " \\\\\n" text "${text}")
string(REGEX REPLACE "[ \n]*\n" "\n" text "${text}")

string(HEX "${text}" bytes)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters "${bytes}")
string(REPLACE "'\\x0a'," "'\\n',\n" characters "${characters}")
file(WRITE ${OUTPUT} "${characters}0\n")

# A rule in make's syntax tells the build which files to watch.
get_property(sources GLOBAL PROPERTY sources)
set(rule ${OUTPUT}: ${sources})
list(TRANSFORM rule REPLACE "([ #])" "\\\\\\1")
list(JOIN rule " " rule)
file(WRITE ${OUTPUT}.d "${rule}\n")
