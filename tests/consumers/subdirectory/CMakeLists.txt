cmake_minimum_required(VERSION 3.20)
project(game LANGUAGES C)

set(TCB_ENVELOPE OFF CACHE BOOL "")
add_subdirectory("${TCB_SOURCE}" tcb)

add_executable(game ../main.c)
target_link_libraries(game PRIVATE tcb::tcb)

include(../plugin.cmake)
