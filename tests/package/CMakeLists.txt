add_test(NAME Installation.WorksAfterMoving
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${PROJECT_BINARY_DIR})
# The example must be built as the library was.
set_tests_properties(Installation.WorksAfterMoving PROPERTIES
  ENVIRONMENT "CMAKE_GENERATOR=${CMAKE_GENERATOR};CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS}")
