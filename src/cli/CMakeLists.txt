find_package(CLI11 2.1 REQUIRED)

hashlight_layer(cli
  SOURCES
    console.cpp exports.cpp film.cpp flag_values.cpp opening.cpp options.cpp outputs.cpp report.cpp
    run.cpp views.cpp
  USES hashlight_geometry hashlight_media
  PRIVATE CLI11::CLI11)
if(HASHLIGHT_VIEWER)
  target_sources(hashlight_cli PRIVATE window.cpp)
  target_link_libraries(hashlight_cli PRIVATE hashlight_viewer)
else()
  target_sources(hashlight_cli PRIVATE no_window.cpp)
endif()
target_compile_definitions(hashlight_cli PRIVATE
  HASHLIGHT_VERSION="${PROJECT_VERSION}" HASHLIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(hashlight main.cpp)
target_link_libraries(hashlight PRIVATE hashlight_cli)
set_target_properties(hashlight PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
