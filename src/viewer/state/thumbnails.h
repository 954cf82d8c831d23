// Small pictures of photos, and those that are kept of recent work.
#pragma once

#include <optional>
#include <span>

#include "hashlight/picture.h"
#include "viewer/state/preferences.h"

namespace hashlight::viewer {

/// Its shorter side has at most `side` pixels, and what was transparent is dark grey.
Picture thumbnail_of(const Photo& photo, int side);

/// Keeps a thumbnail of `view` for each of `works`, and drops those of work that is not `recent`.
void keep_thumbnails(const Photo& view, std::span<const Preferences::Recent> works,
                     std::span<const Preferences::Recent> recent);
/// Nothing if none was kept, or if it is damaged.
std::optional<Picture> kept_thumbnail(const Preferences::Recent& work);

}  // namespace hashlight::viewer
