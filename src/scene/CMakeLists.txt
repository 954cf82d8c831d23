find_package(JPEG REQUIRED)
find_package(PNG 1.6.29 REQUIRED)
find_path(TINYEXR_INCLUDE_DIR tinyexr.h REQUIRED)
find_library(TINYEXR_LIBRARY tinyexr REQUIRED)

hashlight_layer(scene
  SOURCES
    codec/codec.cpp codec/exif.cpp codec/exr.cpp codec/jpeg.cpp codec/png.cpp
    import/colmap.cpp import/colmap_lenses.cpp import/colmap_model.cpp import/importers.cpp
    import/json_value.cpp import/readers.cpp import/transforms_json.cpp
    folders.cpp framing.cpp inspect.cpp load_frames.cpp load_scene.cpp names.cpp photo.cpp photo_finder.cpp
    stated_camera.cpp
  USES hashlight_core
  PRIVATE JPEG::JPEG PNG::PNG ${TINYEXR_LIBRARY})
target_include_directories(hashlight_scene SYSTEM PRIVATE ${TINYEXR_INCLUDE_DIR})
