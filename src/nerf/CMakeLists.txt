find_package(Eigen3 REQUIRED NO_MODULE)
find_package(ZLIB 1.2.9 REQUIRED)

hashlight_layer(nerf USES hashlight_render hashlight_train PRIVATE Eigen3::Eigen ZLIB::ZLIB)
hashlight_vectorize(hashlight_nerf)
target_compile_options(hashlight_nerf PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.json)
hashlight_embed(hashlight_nerf presets.inc ${presets})
