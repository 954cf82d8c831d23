find_package(Fontconfig REQUIRED)
find_package(GLEW REQUIRED)
find_package(OpenGL REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/imgui.cmake)

hashlight_layer(viewer
  USES hashlight_session
  PRIVATE hashlight_imgui Fontconfig::Fontconfig GLEW::GLEW OpenGL::GL)
# The time goes into the model and the graphics driver; optimising more would only slow the build.
target_compile_options(hashlight_viewer PRIVATE $<$<CONFIG:Release>:-O1>)
hashlight_embed(hashlight_viewer shaders.inc
  ${PROJECT_SOURCE_DIR}/shaders/comparison.frag ${PROJECT_SOURCE_DIR}/shaders/frame.frag
  ${PROJECT_SOURCE_DIR}/shaders/whole_viewport.vert)
