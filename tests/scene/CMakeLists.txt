find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

hashlight_tests(scene
  SOURCES
    camera_test.cpp colmap_test.cpp encode.cpp formats_test.cpp framing_test.cpp lens_test.cpp
    memory_test.cpp photo_test.cpp scene_test.cpp transforms_test.cpp
  USES hashlight_scene JPEG::JPEG PNG::PNG ${TINYEXR_LIBRARY})
target_include_directories(scene_tests SYSTEM PRIVATE ${TINYEXR_INCLUDE_DIR})
