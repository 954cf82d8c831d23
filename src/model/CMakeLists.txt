hashlight_layer(model
  SOURCES layout.cpp nerf_network.cpp
  USES hashlight_scene)
