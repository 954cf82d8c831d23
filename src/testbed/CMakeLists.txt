hashlight_layer(testbed
  SOURCES
    evaluation.cpp false_color.cpp file_kind.cpp metrics.cpp refiner.cpp renderer.cpp
    resident_photos.cpp sampler.cpp schedule.cpp starting_model.cpp testbed.cpp trainer.cpp
    viewpoints.cpp
  USES hashlight_backend hashlight_capture)
