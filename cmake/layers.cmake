# Compiler settings for all of the project's own code.
add_library(hashlight_settings INTERFACE)
# Members that an initializer leaves out take their defaults, which the code relies on.
set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers
  $<$<BOOL:${HASHLIGHT_WERROR}>:-Werror>)
target_compile_options(hashlight_settings INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:${warnings};-fno-math-errno>")
target_include_directories(hashlight_settings INTERFACE ${PROJECT_SOURCE_DIR}/include)

# hashlight_layer(NAME SOURCES file... [USES target...] [PRIVATE target...])
#
# Makes the current folder the library hashlight_NAME. Its headers are reached as "NAME/file.h"
# through a link that only its users see, so an include from a higher layer fails to compile.
function(hashlight_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;USES;PRIVATE")
  set(view ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/${name} SYMBOLIC)

  add_library(hashlight_${name} STATIC ${layer_SOURCES})
  target_include_directories(hashlight_${name} PUBLIC ${view})
  target_link_libraries(hashlight_${name}
    PUBLIC hashlight_settings ${layer_USES}
    PRIVATE ${layer_PRIVATE})
endfunction()
