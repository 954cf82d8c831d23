find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)

set(sources
  cameras.cpp colmap.cpp configs.cpp json_mutator.cpp npy.cpp paths.cpp snapshots.cpp target.cpp
  ../scene/encode.cpp)
set(libraries hashlight_media JPEG::JPEG PNG::PNG ZLIB::ZLIB ${TINYEXR_LIBRARY})
include_directories(SYSTEM ${TINYEXR_INCLUDE_DIR})

if(HASHLIGHT_FUZZ)
  add_executable(hashlight_fuzzer fuzzer.cpp ${sources})
  target_link_libraries(hashlight_fuzzer PRIVATE hashlight_test_support ${libraries})
  target_link_options(hashlight_fuzzer PRIVATE -fsanitize=fuzzer)
  set_target_properties(hashlight_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
else()
  # The targets must keep compiling, and their seeds must stay valid.
  hashlight_tests(fuzz SOURCES fuzz_test.cpp ${sources} USES ${libraries})
endif()
