cmake_minimum_required(VERSION 3.20)
project(game LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(tcb GIT_REPOSITORY "${TCB_URL}" GIT_TAG "${TCB_COMMIT}")
FetchContent_MakeAvailable(tcb)

add_executable(game ../main.cpp)
target_link_libraries(game PRIVATE tcb::tcb)
target_compile_features(game PRIVATE cxx_std_17)
