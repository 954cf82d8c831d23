#include "session/jobs/save_volume.h"

#include <fmt/format.h>

#include <algorithm>

#include "hashlight/meshing.h"
#include "session/jobs/timed_export.h"

namespace hashlight::job {

std::vector<std::filesystem::path> SaveVolume::files() const {
  if (slice_file(file, 0) == file) return {file};
  std::vector<std::filesystem::path> slices;
  for (int z = 0; z < std::min(resolution, kMaxVolumeResolution); ++z)
    slices.push_back(slice_file(file, z));
  return slices;
}

std::vector<Output> SaveVolume::outputs(const OpenModel& model) const {
  model.require<Field>("be sampled as a volume");
  check_volume_writable(file);
  std::vector<Output> all;
  for (const std::filesystem::path& one : files()) {
    all.push_back({one, "the volume", one == file ? Output::Kind::kOther : Output::Kind::kPicture});
  }
  return all;
}

Answer SaveVolume::run(const Context& context) const {
  TimedExport timed(context);
  const auto [size, first, steps] =
      save_volume(*context.model.as<Field>(), file, resolution, timed.listener());
  timed.finish(fmt::format("{}x{}x{} densities, {:g} apart from ({:g}, {:g}, {:g}),", size.x,
                           size.y, size.z, length(steps.x), first.x, first.y, first.z),
               file);
  return {};
}

}  // namespace hashlight::job
