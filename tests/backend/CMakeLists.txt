# The backends are tested through their common interface.
hashlight_tests(cpu SOURCES cpu_backend_test.cpp cpu_network_test.cpp USES hashlight_backend)

# The code for processors without AVX2, and a team that does not divide the work evenly.
add_test(NAME CpuBackend.WithoutAvx2OnThreeThreads COMMAND cpu_tests)
set_tests_properties(CpuBackend.WithoutAvx2OnThreeThreads PROPERTIES
  ENVIRONMENT "HASHLIGHT_NO_AVX2=1;OMP_NUM_THREADS=3")

hashlight_tests(cuda SOURCES cuda_test.cpp USES hashlight_backend)
