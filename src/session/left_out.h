// Training photos that the user has left out. A scene lists them as skipped, and a snapshot notes
// their names.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "hashlight/scene.h"
#include "hashlight/workspace.h"

namespace hashlight {

/// As in `Frame::image`.
using PhotoNames = std::set<std::string>;

inline constexpr const char* kLeftOutReason = "it was left out in the window";

/// It is `scene` itself if that trains on none of them. Throws if it would have none to train on.
std::shared_ptr<const Scene> without_photos(std::shared_ptr<const Scene> scene,
                                            const PhotoNames& names);
PhotoNames left_out_of(const Scene& scene);

void note_left_out(Workspace& workspace, const Scene& scene);
/// There are none if the note is missing or damaged.
PhotoNames noted_left_out(const Workspace& workspace);

}  // namespace hashlight
