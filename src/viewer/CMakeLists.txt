find_package(GLEW REQUIRED)
find_package(OpenGL REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/imgui.cmake)

hashlight_layer(viewer
  SOURCES
    cameras.cpp viewer.cpp
    display/frame_texture.cpp display/scene_shader.cpp display/theme.cpp display/window.cpp
    panels/banner.cpp panels/camera_page.cpp panels/edit_page.cpp panels/export_page.cpp
    panels/file_dialog.cpp panels/geometry_section.cpp panels/menu_bar.cpp panels/panels.cpp
    panels/path_page.cpp panels/plot.cpp panels/shortcut_sheet.cpp panels/side_panel.cpp
    panels/status_bar.cpp panels/timeline.cpp panels/train_page.cpp panels/training_settings.cpp
    panels/unsaved_dialog.cpp panels/view_page.cpp panels/widgets.cpp
    state/actions.cpp state/controls.cpp state/documents.cpp state/erasing.cpp state/exports.cpp
    state/file_chooser.cpp state/geometry.cpp state/navigation.cpp state/path_editor.cpp
    state/photo_browser.cpp state/preferences.cpp state/worker_link.cpp
    tools/cameras_tool.cpp tools/comparison_tool.cpp tools/crop_tool.cpp tools/eraser_tool.cpp
    tools/gizmo.cpp tools/navigation_tool.cpp tools/overlay.cpp tools/path_tool.cpp
    tools/pointer.cpp tools/tools.cpp
    worker/autosave.cpp worker/frame_planner.cpp worker/loader.cpp worker/monitor.cpp
    worker/open_model.cpp worker/painter.cpp worker/post.cpp worker/workbench.cpp
    worker/worker.cpp
  USES hashlight_capture hashlight_geometry hashlight_media
  PRIVATE hashlight_imgui GLEW::GLEW OpenGL::GL)
# The time goes into the testbed and the graphics driver; optimising more would only slow the build.
target_compile_options(hashlight_viewer PRIVATE $<$<CONFIG:Release>:-O1>)
hashlight_embed(hashlight_viewer shaders.inc
  ${PROJECT_SOURCE_DIR}/shaders/comparison.frag ${PROJECT_SOURCE_DIR}/shaders/frame.frag
  ${PROJECT_SOURCE_DIR}/shaders/whole_viewport.vert)
