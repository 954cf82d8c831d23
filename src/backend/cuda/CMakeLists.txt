set(stages backend backward encoding interop loss network occupancy optimizer photos rays refinement
  render runtime trace training weights)
list(TRANSFORM stages APPEND .cu)
hashlight_cuda_sources(hashlight_backend ${stages})
target_compile_options(hashlight_backend PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math;-lineinfo>")
