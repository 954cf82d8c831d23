#pragma once

#include <array>
#include <complex>
#include <memory>
#include <span>

namespace hashlight {

/// Solves systems with the weighted Laplacian of one graph, by a sparse Cholesky factorisation.
class GraphLaplacian {
 public:
  using Edge = std::array<int, 2>;

  /// An edge may be listed more than once; its weights then add up.
  GraphLaplacian(int nodes, std::span<const Edge> edges);
  ~GraphLaplacian();

  /// Replaces `values` by the x of (Laplacian + diagonal)·x = `values`. Returns whether there is
  /// one.
  bool solve(std::span<const double> edge_weights, std::span<const double> diagonal,
             std::span<std::complex<double>> values);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hashlight
