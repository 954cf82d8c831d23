// `Lattice`. The package has checked that the arrays hold integers of 32 bits.
#include "hashlight/lattice.h"

#include <climits>

#include "python/parts/arrays.h"
#include "python/parts/bind.h"
#include "python/values.h"

namespace hashlight::python {
namespace {

Vec3i triple_from(const Keywords& keywords, const char* name) {
  return vectors_from<Vec3i, int>(keywords, name, {3}).front();
}

Kernel kernel_from(const Keywords& keywords) {
  return {triple_from(keywords, "kernel_size"), triple_from(keywords, "stride"),
          triple_from(keywords, "padding"), triple_from(keywords, "dilation")};
}

Lattice built_by(const std::function<Lattice()>& build) {
  std::optional<Lattice> lattice;
  without_gil([&] { lattice = build(); });
  return std::move(*lattice);
}

Lattice new_lattice(const py::dict& given) {
  const Keywords keywords(given);
  const auto voxels = vectors_from<Voxel, int>(keywords, "coordinates", {-1, 4});
  const BackendChoice backend = backend_from(keywords);
  return built_by([&] { return Lattice(voxels, backend); });
}

py::array coordinates_of(const Lattice& lattice) {
  const std::span<const Voxel> voxels = lattice.voxels();
  return to_numpy<int>(std::vector(voxels.begin(), voxels.end()), {std::ssize(voxels), 4});
}

Lattice pooled(const Lattice& lattice, const py::kwargs& given) {
  const Keywords keywords(given);
  const Kernel kernel = kernel_from(keywords);
  std::optional<Vec3i> extent;
  if (keywords.has("input_extent")) extent = triple_from(keywords, "input_extent");
  return built_by([&] { return lattice.pooled(kernel, extent); });
}

Lattice transposed(const Lattice& lattice, const py::kwargs& given) {
  const Kernel kernel = kernel_from(Keywords(given));
  return built_by([&] { return lattice.transposed(kernel); });
}

py::array neighbors(const Lattice& lattice, const py::kwargs& given) {
  const Keywords keywords(given);
  const auto targets = vectors_from<Voxel, int>(keywords, "targets", {-1, 4});
  const Kernel kernel = kernel_from(keywords);
  bool is_transposed = false;
  keywords.read("transposed", is_transposed);
  NeighborMap map;
  without_gil([&] {
    map = lattice.neighbors(targets, kernel,
                            is_transposed ? Convolution::kTransposed : Convolution::kForward);
  });
  return to_numpy<int>(std::move(map.rows), {std::ssize(targets), map.offsets});
}

py::tuple pair_lists(const Lattice& lattice, const py::kwargs& given) {
  const Keywords keywords(given);
  const py::ssize_t offsets = keywords.array<int>("neighbors", {-1, -1}).shape(1);
  const NeighborMap map{offsets > INT_MAX ? 0 : static_cast<int>(offsets),
                        vectors_from<int, int>(keywords, "neighbors", {-1, offsets})};
  PairLists lists;
  without_gil([&] { lists = lattice.pair_lists(map); });
  const Shape shape{std::ssize(lists.pairs), 2};
  return py::make_tuple(to_numpy<int>(std::move(lists.counts), {offsets}),
                        to_numpy<int>(std::move(lists.pairs), shape));
}

}  // namespace

void bind_lattice(py::module_& module) {
  py::class_<Lattice>(module, "Voxels")
      .def(py::init(&new_lattice))
      .def("size", &Lattice::size)
      .def("coordinates", coordinates_of)
      .def("pooled", pooled)
      .def("transposed", transposed)
      .def("neighbors", neighbors)
      .def("pair_lists", pair_lists);
}

}  // namespace hashlight::python
