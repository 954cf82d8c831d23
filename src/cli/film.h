#pragma once

#include "cli/outputs.h"

namespace hashlight {

/// The video that the command line asks for.
class Film {
 public:
  /// Throws `Error` unless it can be written. `scene` may be null.
  Film(const Options& options, const Testbed& testbed, const Scene* scene,
       const SourceFiles& sources);

  void render(Testbed& testbed);

 private:
  CameraPath path_;
  bool is_named_;
  std::filesystem::path output_;
  VideoOptions video_;
};

}  // namespace hashlight
