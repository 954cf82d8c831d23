hashlight_layer(session USES hashlight_asset hashlight_extract hashlight_page
  hashlight_path_tracer hashlight_reconstruct hashlight_splats hashlight_video)
# The time goes into the engines; optimising more would only slow the build.
target_compile_options(hashlight_session PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(hashlight_session PRIVATE HASHLIGHT_VERSION="${PROJECT_VERSION}")
