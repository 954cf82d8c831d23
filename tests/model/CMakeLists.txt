hashlight_tests(model
  SOURCES config_test.cpp
  USES hashlight_model)
