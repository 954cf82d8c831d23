hashlight_layer(asset USES hashlight_mesh hashlight_path_tracer hashlight_train)
hashlight_vectorize(hashlight_asset)
target_compile_options(hashlight_asset PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
