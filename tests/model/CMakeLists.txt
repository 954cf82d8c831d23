find_package(ZLIB REQUIRED)

hashlight_tests(model
  SOURCES config_test.cpp encoding_test.cpp learning_test.cpp march_test.cpp snapshot_test.cpp
  USES hashlight_model ZLIB::ZLIB)
