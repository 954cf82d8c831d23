find_package(OpenMP REQUIRED COMPONENTS CXX)

target_sources(hashlight_backend PRIVATE
  backend.cpp backward.cpp encoding.cpp evaluator.cpp loss.cpp mlp.cpp network.cpp occupancy.cpp
  optimizer.cpp parameters.cpp rays.cpp refinement.cpp render.cpp simd.cpp trace.cpp)
target_link_libraries(hashlight_backend PRIVATE OpenMP::OpenMP_CXX)
# Functions that take AVX vectors are all inlined, so their calling convention does not matter.
target_compile_options(hashlight_backend PRIVATE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-ffp-contract=fast;-fno-trapping-math;-Wno-psabi>")
