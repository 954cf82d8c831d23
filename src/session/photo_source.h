// Where a snapshot's photos are and how they were loaded, so that it can train on without being
// told again.
#pragma once

#include <filesystem>
#include <optional>

#include "hashlight/scene.h"
#include "hashlight/workspace.h"

namespace hashlight {

struct PhotoSource {
  std::filesystem::path scene;
  SceneOptions options;
  bool is_there = false;  ///< If not, `scene` is where the photos once were.
};

void note_photo_source(Workspace& workspace, const Scene& scene, const SceneOptions& options);
/// Notes the way from the snapshot to its photos, which holds when the two are moved together.
void note_way_to_photos(Workspace& workspace, const std::filesystem::path& snapshot);
/// For a file that is meant for others, to whom the user's folders are of no concern.
void forget_photo_source(Workspace& workspace);

/// Looks along that way from `snapshot`, and then where the photos were. There is nothing if the
/// note is missing or damaged.
std::optional<PhotoSource> find_photo_source(const Workspace& workspace,
                                             const std::filesystem::path& snapshot);

}  // namespace hashlight
