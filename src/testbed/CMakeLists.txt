hashlight_layer(testbed
  SOURCES schedule.cpp testbed.cpp trainer.cpp
  USES hashlight_backend)
