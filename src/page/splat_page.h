#pragma once

#include <string>

#include "hashlight/page.h"

namespace hashlight::page {

/// Splats that are made for a page are by default no more than this, which keeps it under 25 MB.
inline constexpr int kSplatsForPage = 800'000;

/// The text that `save_page` writes.
std::string splat_page(SplatModel& splats, const PageSettings& settings);

}  // namespace hashlight::page
