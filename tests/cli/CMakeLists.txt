hashlight_tests(cli USES hashlight_session)
target_compile_definitions(cli_tests PRIVATE HASHLIGHT_EXECUTABLE="$<TARGET_FILE:hashlight>")
add_dependencies(cli_tests hashlight)
