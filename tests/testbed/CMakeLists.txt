hashlight_tests(testbed
  SOURCES schedule_test.cpp
  USES hashlight_testbed)
