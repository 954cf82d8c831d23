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

/// The same for any one block. What no view can see into is solid.
SparseField::Block fused_block(std::span<const RenderedView> views, const Region& region,
                               float truncation, Vec3i corner);

}  // namespace hashlight
