# Compiler settings for all of the project's own code.
add_library(hashlight_settings INTERFACE)
# Members that an initializer leaves out take their defaults, which the code relies on.
set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers
  $<$<BOOL:${HASHLIGHT_WERROR}>:-Werror>)
target_compile_options(hashlight_settings INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:${warnings};-fno-math-errno;-fno-semantic-interposition>")
target_include_directories(hashlight_settings INTERFACE ${PROJECT_SOURCE_DIR}/include)

# hashlight_sources(TARGET [EXCEPT file...])
#
# Gives a target the C++ and CUDA files in and under the current folder. In a unity build, the C++
# files of each folder are compiled together.
function(hashlight_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 sources "" "" "EXCEPT")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM files ${sources_EXCEPT} "")
  target_sources(${target} PRIVATE ${files})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(file ${files})
    cmake_path(GET file PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "in_${folder}" group)
    set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
  endforeach()

  file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cu)
  if(kernels AND HASHLIGHT_WITH_CUDA)
    hashlight_cuda_sources(${target} ${kernels})
  endif()
endfunction()

# hashlight_view(VARIABLE NAME): an include path in which the current folder is NAME, and alone.
function(hashlight_view variable name)
  set(view ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/${name} SYMBOLIC)
  set(${variable} ${view} PARENT_SCOPE)
endfunction()

# hashlight_layer(NAME [USES target...] [PRIVATE target...] [EXCEPT file...])
#
# Makes the current folder the library hashlight_NAME. Its headers are reached as "NAME/file.h"
# through a link that only its users see, so an include from a higher layer fails to compile.
function(hashlight_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;PRIVATE;EXCEPT")
  hashlight_view(view ${name})
  add_library(hashlight_${name} STATIC)
  hashlight_sources(hashlight_${name} EXCEPT ${layer_EXCEPT})
  target_include_directories(hashlight_${name} PUBLIC ${view})
  target_link_libraries(hashlight_${name}
    PUBLIC hashlight_settings ${layer_USES}
    PRIVATE ${layer_PRIVATE})
endfunction()

# hashlight_vectorize(TARGET): for a layer whose CPU loops go through device/simd.h.
function(hashlight_vectorize target)
  # Without traps, comparisons of floats can become vector selects. Functions that take AVX vectors
  # are all inlined, so their calling convention does not matter. Clang cannot vectorise the
  # sanitizers' loops, and would say so for each.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-ffp-contract=fast;-fno-trapping-math;-Wno-psabi>"
    $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-pass-failed>)
endfunction()
