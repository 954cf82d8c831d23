hashlight_layer(model
  SOURCES config_file.cpp json_node.cpp layout.cpp nerf_network.cpp
  USES hashlight_scene)

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.json)
hashlight_embed(hashlight_model presets.inc ${presets})
