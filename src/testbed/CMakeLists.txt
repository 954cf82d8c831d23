hashlight_layer(testbed
  SOURCES evaluation.cpp file_kind.cpp metrics.cpp schedule.cpp testbed.cpp trainer.cpp viewpoints.cpp
  USES hashlight_backend)
