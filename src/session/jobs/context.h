// What every job is made of. A job is a struct of plain data with three members:
//
//   // Shown with its progress; empty if it is instant.
//   std::string title() const;
//   // All that it will write. Throws if it cannot run.
//   std::vector<Output> outputs(const OpenModel&) const;
//   Answer run(const Context&) const;
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "hashlight/camera_path.h"
#include "hashlight/mesh.h"
#include "session/message.h"
#include "session/open_model.h"
#include "session/outputs.h"
#include "session/report.h"

namespace hashlight::job {

/// The PSNR for each photo's name.
using PhotoScores = std::map<std::string, double>;

/// What a job hands back to its sender: a file that it named, a mesh, a surface point, a score, a
/// frame, a camera path or the photos' scores.
using Answer = std::variant<std::monostate, std::filesystem::path, std::shared_ptr<const Mesh>,
                            Vec3d, Score, WorldFrame, CameraPath, PhotoScores>;

struct Context {
  const OpenModel& model;
  Report& report;  ///< Collects what the session's jobs measure.
  /// Never empty. Call it between uses of the model: that is when a view is redrawn, and when
  /// cancelling takes effect.
  OnProgress progress;
  OnMessage on_message;
  bool profile = false;  ///< The user wants the times of stages.

  void tell(std::string result) const { on_message({Message::Kind::kResult, std::move(result)}); }
};

inline std::string writing_title(const std::filesystem::path& file) {
  return "Writing " + file.filename().string();
}

}  // namespace hashlight::job
