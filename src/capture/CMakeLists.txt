hashlight_layer(capture
  SOURCES
    colmap.cpp footage.cpp frame_choice.cpp open_scene.cpp pairs.cpp photo_shots.cpp reconstruct.cpp
    video_shots.cpp workspace.cpp
  USES hashlight_scene
  PRIVATE ${STB_LIBRARY})
target_include_directories(hashlight_capture SYSTEM PRIVATE ${STB_INCLUDE_DIR})
