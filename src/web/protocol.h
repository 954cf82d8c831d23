// The JSON that passes between the live view's page and the program. docs/browser.md lists it.
#pragma once

#include <string>

#include "core/json_node.h"
#include "session/live/guest.h"
#include "web/downloads.h"

namespace hashlight::web {

inline constexpr int kLongestFrameSide = 4096;
inline constexpr int kMostFramePixels = 2560 * 1600;

// These throw an `Error` that names the key.

live::ViewRequest read_view(const JsonNode& body, RenderOptions options);
/// A camera of one pixel that looks along a ray.
Camera read_ray(const JsonNode& body);
std::optional<CropBox> read_crop(const JsonNode& body);

/// What seldom changes.
std::string model_json(const live::ModelSummary& model);
std::string state_json(const live::Guest::News& news, const Downloads::Latest& download,
                       bool can_finish);
/// The view that a frame shows.
std::string view_json(const Camera& camera);

}  // namespace hashlight::web
