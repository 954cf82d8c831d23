#pragma once

#include "session/jobs/context.h"
#include "session/jobs/make_mesh.h"

namespace hashlight::job {

/// Writes a mesh or a point cloud.
struct SaveMesh {
  std::filesystem::path file;
  MakeMesh recipe;
  std::shared_ptr<const Mesh>
      ready;  ///< If given, it is written as it is, and `recipe` is not used.

  std::string title() const { return writing_title(file); }
  std::vector<Output> outputs(const OpenModel& model) const;
  Answer run(const Context& context) const;
};

}  // namespace hashlight::job
