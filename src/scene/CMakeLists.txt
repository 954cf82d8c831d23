find_package(JPEG REQUIRED)
find_package(PNG 1.6.29 REQUIRED)
find_path(TINYEXR_INCLUDE_DIR tinyexr.h REQUIRED)
find_library(TINYEXR_LIBRARY tinyexr REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

hashlight_layer(scene
  SOURCES
    codec/codec.cpp codec/exif.cpp codec/exr.cpp codec/jpeg.cpp codec/legacy.cpp codec/png.cpp
    import/colmap.cpp import/colmap_lenses.cpp import/colmap_model.cpp import/importers.cpp
    import/json_value.cpp import/llff.cpp import/npy.cpp import/ply.cpp import/readers.cpp
    import/record3d.cpp import/transforms_camera.cpp import/transforms_json.cpp
    backdrop.cpp camera_rig.cpp depth.cpp folders.cpp frame_files.cpp framing.cpp host_memory.cpp
    inspect.cpp load_frames.cpp load_scene.cpp memory_plan.cpp names.cpp photo.cpp photo_finder.cpp
    retouch.cpp sightings.cpp silhouettes.cpp stated_camera.cpp
  USES hashlight_core
  PRIVATE JPEG::JPEG PNG::PNG ${STB_LIBRARY} ${TINYEXR_LIBRARY})
target_include_directories(hashlight_scene SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${TINYEXR_INCLUDE_DIR})
