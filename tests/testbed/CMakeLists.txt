hashlight_tests(testbed
  SOURCES file_kind_test.cpp metrics_test.cpp schedule_test.cpp testbed_test.cpp
    refinement_test.cpp resident_photos_test.cpp render_test.cpp compatibility_test.cpp
    starting_model_test.cpp
  USES hashlight_testbed)
