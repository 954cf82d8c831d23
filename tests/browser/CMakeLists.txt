# One test for all, since starting a browser takes longer than most of them.
add_test(NAME Browser.BothPages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run)
set_tests_properties(Browser.BothPages PROPERTIES
  ENVIRONMENT HASHLIGHT_EXECUTABLE=$<TARGET_FILE:hashlight> SKIP_RETURN_CODE 77)
