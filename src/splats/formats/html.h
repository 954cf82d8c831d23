// Splats inside a web page: an element with the notes, and one for each batch of packed.h, in
// base64. The most visible splats come first, so a page can be shown while it loads.
#pragma once

#include "hashlight/framing.h"
#include "splats/formats/formats.h"

namespace hashlight::splats {

/// Up to this many splats give up their faintest harmonics, as far as a page of 25 MB needs that.
inline constexpr int kMostSplatsToFit = 800'000;

/// It has no `write`, since the rest of a page is not the engine's business.
extern const Format kHtmlFormat;

/// `framing` and `viewpoint` are in the frame of the content.
std::string html_elements(const FileContent& content, const Framing& framing, Vec3d viewpoint);

}  // namespace hashlight::splats
