#pragma once

#include "hashlight/meshing.h"
#include "session/jobs/context.h"

namespace hashlight::job {

/// The surface that an asset's fit starts from.
Mesh mesh_for_asset(const OpenModel& model, MeshOptions options, const OnProgress& progress);

/// Makes a mesh, fits its materials to the photos, and writes it with the light that was found.
struct SaveAsset {
  std::filesystem::path file;
  MeshOptions mesh;
  Budget budget;  ///< The steps are the fit's, and the seconds are for the whole job.

  std::string title() const { return writing_title(file); }
  std::vector<Output> outputs(const OpenModel& model) const;
  Answer run(const Context& context) const;
};

}  // namespace hashlight::job
