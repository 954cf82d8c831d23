#include "reconstruct/matching.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "device/parallel.h"
#include "math/random.h"

namespace hashlight {
namespace {

constexpr Eigen::Index kDimensions = sizeof(SiftDescriptor);

/// A column of unit length for each.
Eigen::MatrixXf unit_columns(std::span<const SiftDescriptor> descriptors) {
  using ByteMatrix = Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic>;
  const Eigen::Map<const ByteMatrix> bytes(
      reinterpret_cast<const std::uint8_t*>(descriptors.data()), kDimensions,
      std::ssize(descriptors));
  return bytes.cast<float>() / 512;
}

/// The two features that are nearest to one, by the cosines of their angles with it.
struct NearestTwo {
  float best = 0, second = 0;
  std::uint32_t feature = 0;

  void offer(float cosine, std::uint32_t other) {
    if (cosine <= second) return;
    second = std::min(cosine, best);
    if (cosine <= best) return;
    best = cosine;
    feature = other;
  }

  /// By COLMAP's thresholds.
  bool is_clear() const {
    const auto angle = [](float cosine) { return std::acos(std::min(cosine, 1.0F)); };
    return angle(best) < std::min(0.7F, 0.8F * angle(second));
  }
};

/// For each visual word, the sum of the descriptors that are nearest to it, and their number.
struct WordSums {
  Eigen::MatrixXf sums;
  Eigen::VectorXf counts;

  WordSums(const Eigen::MatrixXf& words, const Eigen::MatrixXf& descriptors)
      : sums(Eigen::MatrixXf::Zero(kDimensions, words.cols())),
        counts(Eigen::VectorXf::Zero(words.cols())) {
    const Eigen::MatrixXf cosines = words.transpose() * descriptors;
    for (Eigen::Index i = 0; i < descriptors.cols(); ++i) {
      Eigen::Index word = 0;
      cosines.col(i).maxCoeff(&word);
      sums.col(word) += descriptors.col(i);
      ++counts[word];
    }
  }
};

/// Spherical k-means on a sample of the pictures' own descriptors.
Eigen::MatrixXf visual_words(std::span<const SiftDescriptors> pictures) {
  constexpr int kWords = 64, kSamples = 8192, kRounds = 4;
  Random random(0, 0);
  SiftDescriptors sample(kSamples);
  for (SiftDescriptor& descriptor : sample) {
    const SiftDescriptors& picture = pictures[random.below(pictures.size())];
    if (!picture.empty()) descriptor = picture[random.below(picture.size())];
  }
  const Eigen::MatrixXf descriptors = unit_columns(sample);
  Eigen::MatrixXf words = descriptors.leftCols(kWords);
  for (int round = 0; round < kRounds; ++round) {
    words = WordSums(words, descriptors).sums;
    for (auto word : words.colwise()) word.normalize();
  }
  return words;
}

/// A column for each picture: how its descriptors of each word differ from all pictures'.
Eigen::MatrixXf vlad_vectors(std::span<const SiftDescriptors> pictures) {
  const Eigen::MatrixXf words = visual_words(pictures);
  const Eigen::Index count = std::ssize(pictures);
  Eigen::MatrixXf vectors(words.size(), count), counts(words.cols(), count);
  parallel_for(pictures.size(), 1, [&](Eigen::Index i) {
    const WordSums picture(words, unit_columns(pictures[i]));
    vectors.col(i) = picture.sums.reshaped();
    counts.col(i) = picture.counts;
  });
  for (Eigen::Index word = 0; word < words.cols(); ++word) {
    auto sums = vectors.middleRows(word * kDimensions, kDimensions);
    const Eigen::VectorXf mean = sums.rowwise().sum() / std::max(counts.row(word).sum(), 1.0F);
    for (Eigen::Index i = 0; i < count; ++i) {
      sums.col(i) -= mean * counts(word, i);
      sums.col(i).normalize();  // So that a repeating pattern counts only once.
    }
  }
  for (auto vector : vectors.colwise()) vector.normalize();
  return vectors;
}

}  // namespace

std::vector<FeatureMatch> match_features(const SiftDescriptors& first,
                                         const SiftDescriptors& second) {
  constexpr std::size_t kBlock = 256;  // Of the second picture, so that the cosines stay in cache.
  const Eigen::MatrixXf rows = unit_columns(first);
  std::vector<NearestTwo> of_first(first.size()), of_second(second.size());
  Eigen::MatrixXf cosines;
  for (std::uint32_t start = 0; start < second.size(); start += kBlock) {
    const auto block = std::span(second).subspan(start, std::min(kBlock, second.size() - start));
    cosines.noalias() = rows.transpose() * unit_columns(block);
    const float* cosine = cosines.data();
    for (std::uint32_t j = start; j < start + block.size(); ++j) {
      for (std::uint32_t i = 0; i < first.size(); ++i, ++cosine) {
        of_first[i].offer(*cosine, j);
        of_second[j].offer(*cosine, i);
      }
    }
  }
  std::vector<FeatureMatch> matches;
  for (std::uint32_t i = 0; i < first.size(); ++i) {
    if (!of_first[i].is_clear()) continue;
    const NearestTwo& back = of_second[of_first[i].feature];
    if (back.feature == i && back.is_clear()) matches.push_back({i, of_first[i].feature});
  }
  return matches;
}

Affinities visual_similarities(std::span<const SiftDescriptors> pictures) {
  const Eigen::MatrixXf vectors = vlad_vectors(pictures);
  const Eigen::MatrixXf cosines = vectors.transpose() * vectors;
  Affinities similarities;
  for (const auto column : cosines.colwise())
    similarities.emplace_back(column.begin(), column.end());
  return similarities;
}

}  // namespace hashlight
