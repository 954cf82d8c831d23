find_package(X11 REQUIRED)

hashlight_tests(viewer USES hashlight_viewer X11::X11 EXCEPT bench.cpp
  # The OpenGL driver leaks, and is unloaded before a suppression could match its name.
  PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
target_compile_definitions(viewer_tests PRIVATE HASHLIGHT_EXECUTABLE="$<TARGET_FILE:hashlight>")
add_dependencies(viewer_tests hashlight)

# A benchmark, not a test: docs/viewer.md describes it.
add_executable(hashlight_viewer_bench bench.cpp)
target_link_libraries(hashlight_viewer_bench PRIVATE hashlight_viewer)
set_target_properties(hashlight_viewer_bench PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
