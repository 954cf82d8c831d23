hashlight_tests(path_tracer USES hashlight_path_tracer hashlight_video EXCEPT bench.cpp)

add_executable(path_tracer_bench bench.cpp)
target_link_libraries(path_tracer_bench PRIVATE hashlight_test_support hashlight_path_tracer)

# The example's inverse problems are tests too.
add_executable(inverse_rendering ${PROJECT_SOURCE_DIR}/examples/inverse_rendering/main.cpp)
target_link_libraries(inverse_rendering PRIVATE hashlight_test_support hashlight_path_tracer)
foreach(problem texture emitter environment medium silhouette shadow)
  add_test(NAME InverseRendering.${problem} COMMAND inverse_rendering ${problem})
endforeach()
