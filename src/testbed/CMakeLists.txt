hashlight_layer(testbed
  SOURCES evaluation.cpp file_kind.cpp metrics.cpp schedule.cpp testbed.cpp trainer.cpp viewpoints.cpp
    false_color.cpp resident_photos.cpp refiner.cpp renderer.cpp sampler.cpp
  USES hashlight_backend hashlight_capture)
