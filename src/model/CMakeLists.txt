find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(ZLIB 1.2.9 REQUIRED)

hashlight_layer(model
  SOURCES
    config_file.cpp json_node.cpp layout.cpp nerf_network.cpp ray.cpp
    snapshot/document.cpp snapshot/floats.cpp snapshot/hlight.cpp snapshot/instant_ngp.cpp
    snapshot/instant_ngp_export.cpp snapshot/instant_ngp_lens.cpp snapshot/snapshot.cpp
  USES hashlight_scene
  PRIVATE Eigen3::Eigen ZLIB::ZLIB)

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.json)
hashlight_embed(hashlight_model presets.inc ${presets})
