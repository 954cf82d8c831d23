# hashlight_embed(TARGET OUTPUT file...)
#
# Makes the text files available to TARGET's sources as `#include "OUTPUT"`, which expands to one
# `{"file's stem", "file's content"},` for each, to initialise an array.
function(hashlight_embed target output)
  set(entries "")
  foreach(file IN LISTS ARGN)
    cmake_path(GET file STEM stem)
    file(READ ${file} content)
    string(APPEND entries "{\"${stem}\", R\"embedded(${content})embedded\"},\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  file(CONFIGURE OUTPUT ${folder}/${output} CONTENT "@entries@" @ONLY)
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
