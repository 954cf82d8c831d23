hashlight_layer(geometry
  SOURCES lattice/cpu.cpp lattice/lattice.cpp
  USES hashlight_testbed)

if(HASHLIGHT_WITH_CUDA)
  target_sources(hashlight_geometry PRIVATE lattice/cuda.cu)
  target_compile_definitions(hashlight_geometry PRIVATE HASHLIGHT_WITH_CUDA)
  set(flags -Xcompiler=-Wall,-Wextra $<$<BOOL:${HASHLIGHT_WERROR}>:--Werror=all-warnings>)
  target_compile_options(hashlight_geometry PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
endif()
