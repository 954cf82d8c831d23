hashlight_tests(media
  SOURCES camera_path_test.cpp export_test.cpp video_test.cpp view_files_test.cpp
  USES hashlight_media ${TINYEXR_LIBRARY})
target_include_directories(media_tests SYSTEM PRIVATE ${TINYEXR_INCLUDE_DIR})
