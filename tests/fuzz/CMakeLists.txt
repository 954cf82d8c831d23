find_package(ZLIB REQUIRED)

set(libraries hashlight_session hashlight_test_images ZLIB::ZLIB)
if(HASHLIGHT_FUZZ)
  add_executable(hashlight_fuzzer)
  hashlight_sources(hashlight_fuzzer EXCEPT fuzz_test.cpp)
  target_link_libraries(hashlight_fuzzer PRIVATE hashlight_test_support ${libraries})
  target_link_options(hashlight_fuzzer PRIVATE -fsanitize=fuzzer)
  set_target_properties(hashlight_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
else()
  # The targets must keep compiling, and their seeds must stay valid.
  hashlight_tests(fuzz USES ${libraries} EXCEPT fuzzer.cpp)
endif()
