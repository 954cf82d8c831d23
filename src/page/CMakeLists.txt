find_package(JPEG REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

hashlight_layer(page USES hashlight_splats hashlight_video PRIVATE JPEG::JPEG)
# The time goes into the engines; optimising more would only slow the build.
target_compile_options(hashlight_page PRIVATE $<$<CONFIG:Release>:-O1>)
file(GLOB client CONFIGURE_DEPENDS client/*/*)
hashlight_embed(hashlight_page client.inc ${client} ${PROJECT_SOURCE_DIR}/cmake/package/hashlight.svg)
set_source_files_properties(client_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
