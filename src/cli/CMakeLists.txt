find_package(CLI11 2.1 REQUIRED)

hashlight_layer(cli
  USES hashlight_web PRIVATE CLI11::CLI11 EXCEPT main.cpp no_window.cpp window.cpp)
target_compile_definitions(hashlight_cli PRIVATE
  HASHLIGHT_VERSION="${PROJECT_VERSION}" HASHLIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

function(hashlight_program name door_to_window)
  add_executable(${name} main.cpp ${door_to_window})
  target_link_libraries(${name} PRIVATE hashlight_cli ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

if(HASHLIGHT_VIEWER)
  hashlight_program(hashlight window.cpp hashlight_viewer)
  # What an installation falls back on where the window's libraries are missing.
  hashlight_program(hashlight-headless no_window.cpp)
  target_compile_definitions(hashlight-headless PRIVATE
    HASHLIGHT_WHY_NO_WINDOW="the window needs libX11, libGL, libOpenGL and libfontconfig")
else()
  hashlight_program(hashlight no_window.cpp)
  target_compile_definitions(hashlight PRIVATE HASHLIGHT_WHY_NO_WINDOW="this build has no window")
endif()
