find_package(JPEG REQUIRED)
find_package(PNG 1.6.29 REQUIRED)
find_path(TINYEXR_INCLUDE_DIR tinyexr.h REQUIRED)
find_library(TINYEXR_LIBRARY tinyexr REQUIRED)

hashlight_layer(scene
  SOURCES
    codec/codec.cpp codec/exif.cpp codec/exr.cpp codec/jpeg.cpp codec/png.cpp
    framing.cpp photo.cpp
  USES hashlight_core
  PRIVATE JPEG::JPEG PNG::PNG ${TINYEXR_LIBRARY})
target_include_directories(hashlight_scene SYSTEM PRIVATE ${TINYEXR_INCLUDE_DIR})
