find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

# Image files as other programs write them.
add_library(hashlight_test_images STATIC encode.cpp)
target_link_libraries(hashlight_test_images
  PRIVATE hashlight_test_support JPEG::JPEG PNG::PNG PUBLIC ${TINYEXR_LIBRARY})
target_include_directories(hashlight_test_images SYSTEM PUBLIC ${TINYEXR_INCLUDE_DIR})
