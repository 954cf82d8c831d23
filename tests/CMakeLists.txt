find_package(GTest REQUIRED)
include(GoogleTest)

add_library(hashlight_test_support INTERFACE)
target_include_directories(hashlight_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(hashlight_test_support INTERFACE
  HASHLIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the library; optimising their own code would only slow the build.
target_compile_options(hashlight_test_support INTERFACE
  $<IF:$<BOOL:${HASHLIGHT_SANITIZE}>,-O0,$<$<CONFIG:Release>:-O1>>)
target_link_libraries(hashlight_test_support INTERFACE hashlight_core GTest::gtest)

# hashlight_tests(NAME USES target... [EXCEPT file...] [PROPERTIES name value...]): makes the
# current folder the test program of one layer.
function(hashlight_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 tests "" "" "USES;EXCEPT;PROPERTIES")
  add_executable(${name}_tests)
  hashlight_sources(${name}_tests EXCEPT ${tests_EXCEPT})
  target_link_libraries(${name}_tests
    PRIVATE hashlight_test_support GTest::gtest_main ${tests_USES})
  gtest_discover_tests(${name}_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES ${tests_PROPERTIES})
endfunction()

foreach(folder support core math device image camera scene reconstruct render train mesh nerf splats
    path_tracer extract asset video session web engines fuzz cli)
  add_subdirectory(${folder})
endforeach()
if(NOT HASHLIGHT_SANITIZE)  # Such a build is not for installing.
  add_subdirectory(package)
endif()
if(NOT HASHLIGHT_SANITIZE)  # The browser would take most of the time again.
  add_subdirectory(browser)
endif()
if(TARGET hashlight_python)
  add_subdirectory(python)
endif()
if(HASHLIGHT_VIEWER)
  add_subdirectory(viewer)
endif()
