hashlight_tests(core SOURCES file_test.cpp json_test.cpp random_test.cpp subprocess_test.cpp
  USES hashlight_core)
