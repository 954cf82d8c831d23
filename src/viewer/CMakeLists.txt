find_package(Fontconfig REQUIRED)
find_package(GLEW REQUIRED)
find_package(OpenGL REQUIRED)
find_package(X11 REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/imgui.cmake)

hashlight_layer(viewer
  USES hashlight_session
  PRIVATE hashlight_imgui Fontconfig::Fontconfig GLEW::GLEW OpenGL::GL X11::X11)
# Xlib's macros have names such as None and Status, which must not reach other files.
set_source_files_properties(display/display_watch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The time goes into the model and the graphics driver; optimising more would only slow the build.
target_compile_options(hashlight_viewer PRIVATE $<$<CONFIG:Release>:-O1>)
file(GLOB shaders CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/shaders/*.vert ${PROJECT_SOURCE_DIR}/shaders/*.frag)
hashlight_embed(hashlight_viewer shaders.inc ${shaders})
