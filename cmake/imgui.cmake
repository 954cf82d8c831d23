# hashlight_imgui: the system's Dear ImGui with its GLFW and OpenGL 3 backends.
find_package(glfw3 3.3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

set(HASHLIGHT_IMGUI_BACKENDS /usr/share/doc/libimgui-dev/examples/backends
  CACHE PATH "The folder with imgui_impl_glfw.cpp, of the same version as the system's Dear ImGui")
if(NOT EXISTS ${HASHLIGHT_IMGUI_BACKENDS}/imgui_impl_glfw.cpp)
  message(FATAL_ERROR
    "${HASHLIGHT_IMGUI_BACKENDS}: Dear ImGui's backends are missing, as on container images that "
    "strip /usr/share/doc; run scripts/run to restore them, set HASHLIGHT_IMGUI_BACKENDS to their "
    "folder, or build without the window (-DHASHLIGHT_VIEWER=OFF)")
endif()

add_library(hashlight_imgui STATIC
  ${HASHLIGHT_IMGUI_BACKENDS}/imgui_impl_glfw.cpp
  ${HASHLIGHT_IMGUI_BACKENDS}/imgui_impl_opengl3.cpp)
target_include_directories(hashlight_imgui SYSTEM PUBLIC
  ${imgui_INCLUDEDIR}/backends ${HASHLIGHT_IMGUI_BACKENDS})
# The OpenGL backend loads its functions itself, with dlopen.
target_link_libraries(hashlight_imgui PUBLIC PkgConfig::imgui glfw PRIVATE ${CMAKE_DL_LIBS})
# Not our code, so neither for the linter nor known to compile as one unit.
set_target_properties(hashlight_imgui PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
