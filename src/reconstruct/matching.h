// Comparing pictures by their SIFT descriptors. Both comparisons are matrix products, which on a
// CPU are far quicker than COLMAP's search trees, and exact.
//
// Lowe, "Distinctive image features from scale-invariant keypoints", 2004: the ratio test.
// Arandjelović and Zisserman, "All about VLAD", 2013: one vector for a whole picture.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace hashlight {

using SiftDescriptor = std::array<std::uint8_t, 128>;  ///< Its length is 512.
using SiftDescriptors = std::vector<SiftDescriptor>;

/// The numbers of a feature in the first picture and in the second.
using FeatureMatch = std::array<std::uint32_t, 2>;

/// The features that are each other's nearest, and clearly so.
std::vector<FeatureMatch> match_features(const SiftDescriptors& first,
                                         const SiftDescriptors& second);

/// A number for each two pictures; the larger, the nearer they are.
using Affinities = std::vector<std::vector<float>>;

/// How much the pictures look alike, from −1 to 1.
Affinities visual_similarities(std::span<const SiftDescriptors> pictures);

}  // namespace hashlight
