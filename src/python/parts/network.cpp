// `HashGrid` and `NerfNetwork`, and their way into and out of a model.
#include <climits>

#include "hashlight/error.h"
#include "hashlight/nerf_network.h"
#include "hashlight/testbed.h"
#include "python/model.h"
#include "python/parts/arrays.h"
#include "python/parts/bind.h"

namespace hashlight::python {
namespace {

using namespace py::literals;

constexpr std::pair<const char*, int HashGridOptions::*> kGridCounts[] = {
    {"n_levels", &HashGridOptions::n_levels},
    {"n_features_per_level", &HashGridOptions::n_features_per_level},
    {"log2_hashmap_size", &HashGridOptions::log2_hashmap_size},
    {"base_resolution", &HashGridOptions::base_resolution}};
constexpr std::pair<const char*, int NerfNetworkOptions::*> kNetworkCounts[] = {
    {"density_neurons", &NerfNetworkOptions::density_neurons},
    {"density_hidden_layers", &NerfNetworkOptions::density_hidden_layers},
    {"color_neurons", &NerfNetworkOptions::color_neurons},
    {"color_hidden_layers", &NerfNetworkOptions::color_hidden_layers},
    {"n_extra_inputs", &NerfNetworkOptions::n_extra_inputs}};

/// The library checks the ranges.
NerfNetworkOptions network_options(const py::dict& given) {
  const Keywords keywords(given);
  NerfNetworkOptions options;
  for (const auto& [name, count] : kGridCounts)
    keywords.read(name, options.grid.*count, 0, INT_MAX);
  keywords.read("per_level_scale", options.grid.per_level_scale, 0, 1e30);
  keywords.read("dense", options.grid.dense);
  for (const auto& [name, count] : kNetworkCounts) keywords.read(name, options.*count, 0, INT_MAX);
  return options;
}

py::dict options_of(const HashGrid& grid) {
  py::dict options;
  for (const auto& [name, count] : kGridCounts) options[name] = grid.options().*count;
  options["per_level_scale"] = grid.options().per_level_scale;
  options["dense"] = grid.options().dense;
  return options;
}

py::dict options_of(const NerfNetwork& network) {
  py::dict options = options_of(network.grid());
  for (const auto& [name, count] : kNetworkCounts) options[name] = network.options().*count;
  return options;
}

template <typename Part, typename Options>
Part made_from(const Options& options) {
  try {
    return Part(options);
  } catch (const Error& error) {
    throw py::value_error(error.what());
  }
}

py::array flat_array(std::vector<float> values) {
  const Shape shape{std::ssize(values)};
  return to_numpy<float>(std::move(values), shape);
}

template <typename Part>
py::array initial_params(const Part& part, std::uint32_t seed) {
  std::vector<float> params;
  without_gil([&] { params = part.initial_params(seed); });
  return flat_array(std::move(params));
}

py::list levels_of(const HashGrid& grid) {
  py::list levels;
  for (const auto& [offset, entries, resolution, scale, hashed] : grid.levels()) {
    levels.append(py::make_tuple(offset, entries, resolution, scale, hashed));
  }
  return levels;
}

py::list matrices_of(const NerfNetwork& network) {
  py::list matrices;
  for (const auto& [outputs, inputs, offset] : network.matrices()) {
    matrices.append(py::make_tuple(outputs, inputs, offset));
  }
  return matrices;
}

/// The arguments that all passes have.
struct PassArguments {
  PassArguments(const py::dict& given, std::size_t n_params)
      : arrays(given, "points"),
        points(items_of<const Vec3>(arrays.input("points", {-1, 3}))),
        params(items_of(arrays.input("params", {static_cast<py::ssize_t>(n_params)}))) {}

  py::ssize_t count() const { return std::ssize(points); }
  std::span<float> d_params() { return items_of(arrays.output("d_params", {std::ssize(params)})); }
  std::span<Vec3> d_vectors(const char* name) {
    return items_of<Vec3>(arrays.output(name, {count(), 3}));
  }
  NetworkSamples samples(int n_extra) {
    return {points, items_of<const Vec3>(arrays.input("directions", {count(), 3})),
            n_extra > 0 ? items_of(arrays.input("extra", {count(), n_extra})) : std::span<float>()};
  }
  py::list run(const std::function<void(Stream)>& work) {
    arrays.run(work);
    return arrays.outputs();
  }

  CallArrays arrays;
  std::span<const Vec3> points;
  std::span<const float> params;
};

py::list grid_forward(const HashGrid& grid, const py::kwargs& given) {
  PassArguments pass(given, grid.n_params());
  const auto out = items_of(pass.arrays.output("out", {pass.count(), grid.n_outputs()}));
  return pass.run([&](Stream stream) { grid.forward(pass.params, pass.points, out, stream); });
}

py::list grid_backward(const HashGrid& grid, const py::kwargs& given) {
  PassArguments pass(given, grid.n_params());
  const auto d_out = items_of(pass.arrays.input("d_features", {pass.count(), grid.n_outputs()}));
  const HashGridGradients gradients{pass.d_params(), pass.d_vectors("d_points")};
  return pass.run(
      [&](Stream stream) { grid.backward(pass.params, pass.points, d_out, gradients, stream); });
}

py::list network_forward(const NerfNetwork& network, const py::kwargs& given) {
  PassArguments pass(given, network.n_params());
  const NetworkSamples samples = pass.samples(network.options().n_extra_inputs);
  const auto out = items_of(pass.arrays.output("out", {pass.count(), NerfNetwork::kOutputs}));
  return pass.run([&](Stream stream) { network.forward(pass.params, samples, out, stream); });
}

py::list network_backward(const NerfNetwork& network, const py::kwargs& given) {
  PassArguments pass(given, network.n_params());
  const int n_extra = network.options().n_extra_inputs;
  const NetworkSamples samples = pass.samples(n_extra);
  const auto d_out =
      items_of(pass.arrays.input("d_outputs", {pass.count(), NerfNetwork::kOutputs}));
  const NetworkGradients gradients{
      pass.d_params(), pass.d_vectors("d_points"), pass.d_vectors("d_directions"),
      items_of(pass.arrays.output("d_extra", {pass.count(), n_extra}))};
  return pass.run(
      [&](Stream stream) { network.backward(pass.params, samples, d_out, gradients, stream); });
}

py::list density_forward(const NerfNetwork& network, const py::kwargs& given) {
  PassArguments pass(given, network.n_params());
  const auto out = items_of(pass.arrays.output("out", {pass.count()}));
  return pass.run([&](Stream stream) { network.density(pass.params, pass.points, out, stream); });
}

py::list density_backward(const NerfNetwork& network, const py::kwargs& given) {
  PassArguments pass(given, network.n_params());
  const auto d_out = items_of(pass.arrays.input("d_log_densities", {pass.count()}));
  const NetworkGradients gradients{pass.d_params(), pass.d_vectors("d_points")};
  return pass.run([&](Stream stream) {
    network.density_backward(pass.params, pass.points, d_out, gradients, stream);
  });
}

Testbed& field_of(SharedModel& model) {
  return model.session.model().require<Testbed>("give or take a network");
}

py::tuple read_network(SharedModel& model, const py::object& task) {
  std::optional<NerfNetwork> network;
  std::vector<float> params;
  model.use(task, [&](const OnProgress& /*progress*/) {
    network = field_of(model).network();
    params = field_of(model).params();
  });
  return py::make_tuple(options_of(*network), flat_array(std::move(params)));
}

void write_params(SharedModel& model, const py::object& task, const py::object& given) {
  const Floats params = floats_on_host("params", given);
  model.use(task, [&](const OnProgress& /*progress*/) {
    field_of(model).set_params(items_of(params));
    model.forget_scores();
    if (model.live) model.live->redraw();
  });
}

py::tuple network_inputs(SharedModel& model, const py::object& task, const py::kwargs& given) {
  const Keywords keywords(given);
  std::vector<Vec3d> points = vectors_from<Vec3d, double>(keywords, "points", {-1, 3});
  std::vector<Vec3> directions;
  if (keywords.has("directions")) {
    directions = vectors_from<Vec3>(keywords, "directions", {std::ssize(points), 3});
  }
  NetworkSampleArrays samples;
  int n_extra = 0;
  model.use(task, [&](const OnProgress& /*progress*/) {
    const Similarity back = inverse(model.session.model().frame().from_dataset);
    for (Vec3d& point : points) point = back(point);
    for (Vec3& direction : directions) direction = back.rotation.as<float>() * direction;
    samples = field_of(model).network_samples(points, directions);
    n_extra = field_of(model).network().options().n_extra_inputs;
  });
  return py::make_tuple(
      to_numpy<float>(std::move(samples.points), {std::ssize(points), 3}),
      to_numpy<float>(std::move(samples.directions), {std::ssize(directions), 3}),
      to_numpy<float>(std::move(samples.extra), {std::ssize(directions), n_extra}));
}

}  // namespace

void bind_network(py::module_& module) {
  py::class_<HashGrid>(module, "Grid")
      .def(py::init(
          [](const py::dict& given) { return made_from<HashGrid>(network_options(given).grid); }))
      .def("options", [](const HashGrid& grid) { return options_of(grid); })
      .def("n_params", &HashGrid::n_params)
      .def("levels", levels_of)
      .def("initial_params", initial_params<HashGrid>)
      .def("forward", grid_forward)
      .def("backward", grid_backward);
  py::class_<NerfNetwork>(module, "Network")
      .def(py::init(
          [](const py::dict& given) { return made_from<NerfNetwork>(network_options(given)); }))
      .def("options", [](const NerfNetwork& network) { return options_of(network); })
      .def("n_params", &NerfNetwork::n_params)
      .def("matrices", matrices_of)
      .def("initial_params", initial_params<NerfNetwork>)
      .def("forward", network_forward)
      .def("backward", network_backward)
      .def("density", density_forward)
      .def("density_backward", density_backward);
  module.def("read_network", read_network);
  module.def("write_params", write_params);
  module.def("inputs_at", network_inputs);
}

}  // namespace hashlight::python
