#pragma once

#include <span>

#include "extract/rendered_view.h"
#include "extract/sparse_field.h"
#include "hashlight/progress.h"

namespace hashlight {

/// The truncated signed distance on which the views agree best (Curless and Levoy, 1996), around
/// the points that they see in the region. `truncation` is in cells.
SparseField fuse(std::span<const RenderedView> views, const Region& region, float truncation,
                 BackendChoice backend, const OnProgress& progress);

}  // namespace hashlight
