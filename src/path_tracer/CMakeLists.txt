hashlight_layer(path_tracer USES hashlight_render)
hashlight_vectorize(hashlight_path_tracer)
target_compile_options(hashlight_path_tracer PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
