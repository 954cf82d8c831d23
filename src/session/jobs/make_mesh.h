#pragma once

#include "hashlight/meshing.h"
#include "session/jobs/context.h"

namespace hashlight::job {

/// Extracts a mesh or a point cloud, and answers with it.
struct MakeMesh {
  std::variant<MeshOptions, PointOptions> options;

  Mesh make(const OpenModel& model, const OnProgress& progress) const;

  std::string title() const { return "Meshing"; }
  std::vector<Output> outputs(const OpenModel& model) const;
  Answer run(const Context& context) const;
};

}  // namespace hashlight::job
