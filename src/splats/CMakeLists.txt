find_package(ZLIB 1.2.9 REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

hashlight_layer(splats USES hashlight_render hashlight_train PRIVATE ZLIB::ZLIB ${ZSTD_LIBRARY})
target_include_directories(hashlight_splats SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR})
hashlight_vectorize(hashlight_splats)
target_compile_options(hashlight_splats PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
