#include "math/graph_laplacian.h"

#include <Eigen/SparseCholesky>
#include <vector>

namespace hashlight {

struct GraphLaplacian::State {
  /// An edge's entries of the matrix.
  struct Entries {
    double *between, *first, *second;
  };

  Eigen::SparseMatrix<double> lower;
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors;
  std::vector<Entries> edges;
};

GraphLaplacian::GraphLaplacian(int nodes, std::span<const Edge> edges)
    : state_(std::make_unique<State>()) {
  std::vector<Eigen::Triplet<double>> pattern;
  pattern.reserve(nodes + edges.size());
  for (int i = 0; i < nodes; ++i) pattern.emplace_back(i, i, 1);
  for (const auto& [a, b] : edges) pattern.emplace_back(std::max(a, b), std::min(a, b), 1);
  Eigen::SparseMatrix<double>& lower = state_->lower;
  lower.resize(nodes, nodes);
  lower.setFromTriplets(pattern.begin(), pattern.end());
  state_->factors.analyzePattern(lower);
  for (const auto& [a, b] : edges) {
    state_->edges.push_back({&lower.coeffRef(std::max(a, b), std::min(a, b)), &lower.coeffRef(a, a),
                             &lower.coeffRef(b, b)});
  }
}

GraphLaplacian::~GraphLaplacian() = default;

bool GraphLaplacian::solve(std::span<const double> edge_weights, std::span<const double> diagonal,
                           std::span<std::complex<double>> values) {
  auto& [lower, factors, edges] = *state_;
  lower.coeffs().setZero();
  for (int i = 0; i < lower.rows(); ++i) lower.coeffRef(i, i) = diagonal[i];
  for (std::size_t i = 0; i < edges.size(); ++i) {
    *edges[i].between -= edge_weights[i];
    *edges[i].first += edge_weights[i];
    *edges[i].second += edge_weights[i];
  }
  factors.factorize(lower);
  if (factors.info() != Eigen::Success) return false;
  Eigen::Map<Eigen::VectorXcd> both(values.data(), lower.rows());
  const auto solved = [this](const Eigen::VectorXd& part) -> Eigen::VectorXd {
    return state_->factors.solve(part);
  };
  both.real() = solved(both.real());
  both.imag() = solved(both.imag());
  return true;
}

}  // namespace hashlight
