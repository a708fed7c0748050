# On Android the game is a shared object. It must hold only what it calls of tcb, and export none of it.
add_library(plugin SHARED "${CMAKE_CURRENT_LIST_DIR}/main.c")
target_link_libraries(plugin PRIVATE tcb::tcb)
target_link_options(plugin PRIVATE LINKER:--gc-sections)
