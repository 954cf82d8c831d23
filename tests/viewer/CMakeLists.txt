hashlight_tests(viewer
  SOURCES frame_planner_test.cpp navigation_test.cpp window_test.cpp worker_test.cpp
  USES hashlight_viewer)
target_compile_definitions(viewer_tests PRIVATE HASHLIGHT_EXECUTABLE="$<TARGET_FILE:hashlight>")
add_dependencies(viewer_tests hashlight)
