set(stages backend backward encoding interop loss network occupancy optimizer photos rays refinement
  render runtime trace training weights)
list(TRANSFORM stages APPEND .cu)
target_sources(hashlight_backend PRIVATE ${stages})
target_compile_definitions(hashlight_backend PRIVATE HASHLIGHT_WITH_CUDA)

set(flags --use_fast_math -lineinfo -Xcompiler=-Wall,-Wextra
  $<$<BOOL:${HASHLIGHT_WERROR}>:--Werror=all-warnings>)
target_compile_options(hashlight_backend PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
