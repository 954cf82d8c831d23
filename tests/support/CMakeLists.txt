find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(encoders REQUIRED IMPORTED_TARGET libheif libtiff-4 libwebp OpenEXR)

# Image files as other programs write them.
add_library(hashlight_test_images STATIC encode.cpp photo_files.cpp)
set_target_properties(hashlight_test_images PROPERTIES UNITY_BUILD OFF)
target_link_libraries(hashlight_test_images
  PRIVATE hashlight_test_support JPEG::JPEG PNG::PNG PkgConfig::encoders
  PUBLIC ${TINYEXR_LIBRARY})
target_include_directories(hashlight_test_images SYSTEM PUBLIC ${TINYEXR_INCLUDE_DIR})
