#pragma once

#include <functional>

#include "extract/region.h"
#include "extract/sparse_field.h"

namespace hashlight {

/// The samples of the block with this lowest corner. Any thread may ask.
using BlockSampler = std::function<SparseField::Block(Vec3i corner)>;

/// Follows the zero level out of the field's blocks, adding more until it is closed. What is
/// unknown, as all beyond the region must be, counts as outside.
SparseField closed(const SparseField& field, const Region& region, const BlockSampler& sample,
                   BackendChoice backend);

}  // namespace hashlight
