find_package(ZLIB REQUIRED)

hashlight_tests(nerf USES hashlight_session ZLIB::ZLIB)

# The code for processors without AVX2, and a team that does not divide the work evenly.
add_test(NAME CpuBackend.WithoutAvx2OnThreeThreads COMMAND nerf_tests --gtest_filter=CpuBackend.*:Shapes/CpuNetwork.*)
set_tests_properties(CpuBackend.WithoutAvx2OnThreeThreads PROPERTIES
  ENVIRONMENT "HASHLIGHT_NO_AVX2=1;OMP_NUM_THREADS=3")
