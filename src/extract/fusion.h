#pragma once

#include <span>

#include "extract/rendered_view.h"
#include "extract/sparse_field.h"
#include "hashlight/progress.h"

namespace hashlight {

/// How views vote on a sample.
struct Voting {
  float truncation = 0;  ///< In cells.
  /// The say of a view from which it is hidden, beside 1 for one that sees it head-on. What no view
  /// can see is then solid, which closes the holes in creases. More fills what only few see into.
  float hidden_weight = 1e-4F;
};

/// The truncated signed distance on which the views agree best (Curless and Levoy, 1996), around
/// the points that they see in the region.
SparseField fuse(std::span<const RenderedView> views, const Region& region, Voting voting,
                 BackendChoice backend, const OnProgress& progress);

/// The same for any one block. What no view can see into is solid.
SparseField::Block fused_block(std::span<const RenderedView> views, const Region& region,
                               Voting voting, Vec3i corner);

}  // namespace hashlight
