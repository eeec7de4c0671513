# find_package(tbda) gives:
#
#   tbda_instrument(TARGET...)   builds the targets with the plugin and the runtime
#   tbda::header                 tbda.h alone, which needs no library
#   tbda::tbda                   the command, for add_test and add_custom_command

if(TARGET tbda::tbda)
  return()
endif()

# The real path, since /lib may be a link to /usr/lib.
get_filename_component(_tbda_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_tbda_prefix "${_tbda_prefix}/../../.." ABSOLUTE)

add_executable(tbda::tbda IMPORTED)
set_property(TARGET tbda::tbda PROPERTY IMPORTED_LOCATION "${_tbda_prefix}/bin/tbda")

add_library(tbda::header INTERFACE IMPORTED)
set_property(TARGET tbda::header PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${_tbda_prefix}/include")

# The function may be called from any directory, where the targets above may not be visible.
set_property(GLOBAL PROPERTY TBDA_PREFIX "${_tbda_prefix}")
unset(_tbda_prefix)

function(tbda_instrument)
  foreach(language C CXX Fortran)
    if(CMAKE_${language}_COMPILER_ID AND NOT CMAKE_${language}_COMPILER_ID STREQUAL "GNU")
      message(FATAL_ERROR "TBDA is a plugin for GCC, and the ${language} compiler is "
        "${CMAKE_${language}_COMPILER}; name GCC with -DCMAKE_${language}_COMPILER")
    endif()
  endforeach()

  get_property(prefix GLOBAL PROPERTY TBDA_PREFIX)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:C,CXX,Fortran>:-fplugin=${prefix}/lib/tbda.so>")
    target_include_directories(${target} SYSTEM PRIVATE "${prefix}/include")
    # Not target_link_libraries, whose two signatures cannot be mixed on a target. The runtime also
    # goes to whatever links a library, so that it comes before the C library and sees its malloc.
    foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
      set_property(TARGET ${target} APPEND PROPERTY ${property} "${prefix}/lib/libtbda.so")
    endforeach()
  endforeach()
endfunction()
