hashlight_tests(cli
  SOURCES command_line_test.cpp exports_test.cpp interrupt_test.cpp limits_test.cpp
    pictures_test.cpp recovery_test.cpp refinement_test.cpp
  USES hashlight_testbed)
target_compile_definitions(cli_tests PRIVATE HASHLIGHT_EXECUTABLE="$<TARGET_FILE:hashlight>")
add_dependencies(cli_tests hashlight)
