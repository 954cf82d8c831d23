// Splat models to and from files: the choice of format, of frame and of notes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "splats/description.h"

namespace hashlight::splats {

/// In the dataset's frame if the file remembers it, and otherwise in the file's.
struct LoadedSplats {
  SplatCloud cloud;
  Description description;
  std::vector<std::string> warnings;
};

/// The scene, which may be null, stands in for what a file does not say about itself.
LoadedSplats load_splats(const std::filesystem::path& file, const Scene* scene);

/// For other programs, in the format of the file's extension.
void export_splats(const std::filesystem::path& file, SplatCloud cloud, Description description,
                   SplatFrame frame);

EmbeddedSplats embed_splats(SplatCloud cloud, Description description);

/// A PLY file under any name, in the dataset's frame and with the whole description.
void save_splat_snapshot(const std::filesystem::path& file, SplatCloud cloud,
                         const Description& description);

}  // namespace hashlight::splats
