#include "mesh/atlas/cutting.h"

#include <algorithm>
#include <map>
#include <set>

#include "device/parallel.h"
#include "mesh/atlas/patches.h"

namespace hashlight {
namespace {

class ChartCutter {
 public:
  ChartCutter(const Surface& surface, int size)
      : surface_(surface),
        twins_(twin_edges(surface)),
        area_(static_cast<float>(greater(surface_area(surface), 1e-9))),
        texel_(std::sqrt(area_) / static_cast<float>(size)),
        owners_(surface.faces.size()) {}

  /// Each patch becomes a chart, or else its two halves try.
  void halve_patches(const Stage& stage) {
    const PatchTree tree = join_patches(surface_, twins_, kLargestShare * area_);
    std::size_t done = 0;
    for (std::vector<std::uint32_t> patches = tree.roots; !patches.empty();) {
      stage.reach(done, 2 * surface_.faces.size());
      std::vector<Piece> tried(patches.size());
      parallel_for(patches.size(), 1,
                   [&](std::size_t i) { tried[i] = flattened(tree.faces_of(patches[i])); });
      std::vector<std::uint32_t> halves;
      for (std::size_t i = 0; i < patches.size(); ++i) {
        if (tried[i].chart) {
          done += tried[i].faces.size();
          add(std::move(tried[i]));
        } else {
          std::ranges::copy(tree.halves(patches[i]), std::back_inserter(halves));
        }
      }
      patches = std::move(halves);
    }
  }

  /// Halving leaves many small charts that would fit a neighbour from another patch.
  void join_neighbors() {
    const std::vector<Pair> pairs = untried_pairs();
    std::vector<Piece> tried(pairs.size());
    parallel_for(pairs.size(), 1, [&](std::size_t i) {
      std::vector<std::uint32_t> faces;
      std::ranges::merge(pieces_[pairs[i].first].faces, pieces_[pairs[i].second].faces,
                         std::back_inserter(faces));
      tried[i] = flattened(std::move(faces));
    });
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      tried_pairs_.insert(pairs[i]);
      if (!tried[i].chart) continue;
      pieces_[pairs[i].first] = pieces_[pairs[i].second] = {};
      add(std::move(tried[i]));
    }
  }

  std::vector<Chart> take_charts() {
    std::vector<Chart> charts;
    for (Piece& piece : pieces_) {
      if (piece.chart) charts.push_back(std::move(*piece.chart));
    }
    return charts;
  }

 private:
  static constexpr float kLargestShare = 0.01F;

  struct Piece {
    std::vector<std::uint32_t> faces;
    std::optional<Chart> chart;
  };
  using Pair = std::pair<std::uint32_t, std::uint32_t>;

  Piece flattened(std::vector<std::uint32_t> faces) const {
    std::optional<Chart> chart = flatten(surface_, twins_, faces, texel_);
    return {std::move(faces), std::move(chart)};
  }

  void add(Piece piece) {
    for (const std::uint32_t face : piece.faces) owners_[face] = pieces_.size();
    pieces_.push_back(std::move(piece));
  }

  float area_of(std::uint32_t piece) const {
    const std::optional<Chart>& chart = pieces_[piece].chart;
    return chart ? chart->area : 0;
  }

  /// Neighbours, of which no two share a piece. Small ones with a long seam come first.
  std::vector<Pair> untried_pairs() const {
    std::map<Pair, float> seams;
    for (Corner edge = 0; edge < twins_.size(); ++edge) {
      if (twins_[edge] == kNoCorner || owners_[edge / 3] >= owners_[twins_[edge] / 3]) continue;
      seams[{owners_[edge / 3], owners_[twins_[edge] / 3]}] +=
          length(surface_.positions[vertex_at(surface_.faces, edge)] -
                 surface_.positions[vertex_at(surface_.faces, twins_[edge])]);
    }
    std::vector<std::pair<float, Pair>> ranked;
    for (const auto& [pair, seam] : seams) {
      const float a = area_of(pair.first), b = area_of(pair.second);
      if (a + b > kLargestShare * area_ || tried_pairs_.contains(pair)) continue;
      ranked.emplace_back(std::sqrt(lesser(a, b)) / (seam + texel_), pair);
    }
    std::ranges::sort(ranked);
    std::vector<bool> is_paired(pieces_.size());
    std::vector<Pair> pairs;
    for (const auto& [rank, pair] : ranked) {
      if (is_paired[pair.first] || is_paired[pair.second]) continue;
      is_paired[pair.first] = is_paired[pair.second] = true;
      pairs.push_back(pair);
    }
    return pairs;
  }

  const Surface& surface_;
  std::vector<Corner> twins_;
  float area_, texel_;
  std::vector<Piece> pieces_;          ///< One that has joined another is left empty.
  std::vector<std::uint32_t> owners_;  ///< For each face, its piece.
  std::set<Pair> tried_pairs_;
};

}  // namespace

std::vector<Chart> cut_into_charts(const Surface& surface, int size, const Stage& stage) {
  // More rounds make still fewer charts, but ragged ones, which pack less tightly.
  constexpr int kJoiningRounds = 2;
  ChartCutter cutter(surface, size);
  cutter.halve_patches(stage);
  for (int round = 0; round < kJoiningRounds; ++round) {
    stage.reach(1, 2);
    cutter.join_neighbors();
  }
  return cutter.take_charts();
}

}  // namespace hashlight
