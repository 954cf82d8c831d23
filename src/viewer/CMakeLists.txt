find_package(GLEW REQUIRED)
find_package(OpenGL REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/imgui.cmake)

hashlight_layer(viewer
  SOURCES
    controls.cpp frame_planner.cpp frame_shader.cpp frame_texture.cpp loader.cpp navigation.cpp
    theme.cpp viewer.cpp window.cpp workbench.cpp worker.cpp
    panels/banner.cpp panels/model_panel.cpp panels/panels.cpp panels/snapshot_panel.cpp
    panels/status_bar.cpp panels/training_panel.cpp panels/unsaved_dialog.cpp
    panels/view_panel.cpp panels/widgets.cpp
  USES hashlight_testbed
  PRIVATE hashlight_imgui GLEW::GLEW OpenGL::GL)
hashlight_embed(hashlight_viewer shaders.inc
  ${PROJECT_SOURCE_DIR}/shaders/frame.frag ${PROJECT_SOURCE_DIR}/shaders/whole_viewport.vert)
