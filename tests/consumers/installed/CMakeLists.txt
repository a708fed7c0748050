cmake_minimum_required(VERSION 3.20)
project(game LANGUAGES C CXX)

find_package(tcb 0.1 REQUIRED)

add_executable(game ../main.cpp)
target_link_libraries(game PRIVATE tcb::tcb)
target_compile_features(game PRIVATE cxx_std_17)

include(../plugin.cmake)
