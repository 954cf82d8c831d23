#include "math/matrix.h"

#include <Eigen/Eigenvalues>
#include <Eigen/LU>

#include "math/eigen.h"

namespace hashlight {

double determinant(const Mat3d& m) { return to_eigen(m).determinant(); }

Vec3d solve(const Mat3d& m, Vec3d vector) {
  return to_vec3(to_eigen(m).inverse() * to_eigen(vector));
}

Eigensystem eigensystem(const Mat3d& symmetric) {
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
  solver.computeDirect(to_eigen(symmetric));
  return {to_vec3(solver.eigenvalues()), to_mat3(solver.eigenvectors())};
}

}  // namespace hashlight
