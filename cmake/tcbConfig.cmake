# Defines tcb::tcb. Paths are relative to this file, so the prefix can be moved.
if(NOT TARGET tcb::tcb)
  get_filename_component(_tcb_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  set(_tcb_archive "${_tcb_prefix}/lib/libtcb.a")
  if(EXISTS "${_tcb_prefix}/lib/tcb.lib")
    set(_tcb_archive "${_tcb_prefix}/lib/tcb.lib")
  endif()
  add_library(tcb::tcb STATIC IMPORTED)
  set_target_properties(tcb::tcb PROPERTIES
    IMPORTED_LOCATION "${_tcb_archive}"
    INTERFACE_INCLUDE_DIRECTORIES "${_tcb_prefix}/include")
  # Otherwise a shared object exports all of tcb, and so the linker can drop none of it.
  target_link_options(tcb::tcb INTERFACE "$<$<PLATFORM_ID:Linux,Android>:LINKER:--exclude-libs=libtcb.a>")
  unset(_tcb_archive)
  unset(_tcb_prefix)
endif()
