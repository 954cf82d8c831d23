find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

hashlight_tests(capture
  SOURCES choice_test.cpp open_scene_test.cpp real_colmap_test.cpp ../scene/encode.cpp
  USES hashlight_capture JPEG::JPEG PNG::PNG ${TINYEXR_LIBRARY})
target_include_directories(capture_tests SYSTEM PRIVATE ${TINYEXR_INCLUDE_DIR})
