hashlight_layer(reconstruct USES hashlight_scene PRIVATE ${STB_LIBRARY})
target_include_directories(hashlight_reconstruct SYSTEM PRIVATE ${STB_INCLUDE_DIR})
