find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(PNG 1.6.29 REQUIRED)

hashlight_layer(media
  SOURCES
    camera_file.cpp camera_path.cpp instant_ngp_path.cpp nerfstudio_path.cpp path_file.cpp
    rotation.cpp video.cpp view_files.cpp
  USES hashlight_testbed
  PRIVATE Eigen3::Eigen PNG::PNG ${TINYEXR_LIBRARY})
target_include_directories(hashlight_media SYSTEM PRIVATE ${TINYEXR_INCLUDE_DIR})
