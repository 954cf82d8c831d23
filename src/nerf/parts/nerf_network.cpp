#include "hashlight/nerf_network.h"

#include "nerf/parts/options.h"
#include "nerf/parts/passes.h"

namespace hashlight {
namespace {

Passes& passes_for(Processors& processors, const NetworkPass& pass, std::size_t params,
                   std::size_t outputs) {
  const NetworkSamples& samples = pass.samples;
  const std::size_t count = samples.points.size();
  check_array_size("params", params, processors.layout().size);
  check_array_size("outputs", outputs, count * (pass.with_color ? NerfNetwork::kOutputs : 1));
  if (pass.with_color) {
    check_array_size("directions", 3 * samples.directions.size(), 3 * count);
    check_array_size("extra", samples.extra.size(), count * processors.layout().extra_inputs);
  }
  return processors.passes_for(samples.points, pass.stream);
}

void check_gradients(const NetworkGradients& gradients, std::size_t params,
                     const NetworkSamples& samples) {
  check_gradient_size("params", gradients.params.size(), params);
  check_gradient_size("points", 3 * gradients.points.size(), 3 * samples.points.size());
  check_gradient_size("directions", 3 * gradients.directions.size(), 3 * samples.directions.size());
  check_gradient_size("extra", gradients.extra.size(), samples.extra.size());
}

}  // namespace

NerfNetwork::NerfNetwork(const NerfNetworkOptions& options)
    : options_(options),
      processors_(std::make_shared<Processors>(config_of(options))),
      grid_(options.grid) {}

std::size_t NerfNetwork::n_params() const { return processors_->layout().size; }
std::size_t NerfNetwork::grid_offset() const { return processors_->layout().grid_offset; }

std::vector<MatrixLayout> NerfNetwork::matrices() const {
  const NetworkLayout& layout = processors_->layout();
  std::vector<MatrixLayout> matrices = layout.density;
  matrices.insert(matrices.end(), layout.color.begin(), layout.color.end());
  return matrices;
}

std::vector<float> NerfNetwork::initial_params(std::uint32_t seed) const {
  return initial_weights(processors_->layout(), seed);
}

void NerfNetwork::forward(std::span<const float> params, const NetworkSamples& samples,
                          std::span<float> outputs, Stream stream) const {
  const NetworkPass pass{params.data(), samples, true, stream};
  passes_for(*processors_, pass, params.size(), outputs.size()).forward(pass, outputs.data());
}

void NerfNetwork::backward(std::span<const float> params, const NetworkSamples& samples,
                           std::span<const float> d_outputs, const NetworkGradients& gradients,
                           Stream stream) const {
  const NetworkPass pass{params.data(), samples, true, stream};
  check_gradients(gradients, n_params(), pass.samples);
  passes_for(*processors_, pass, params.size(), d_outputs.size())
      .backward(pass, d_outputs.data(), gradients);
}

void NerfNetwork::density(std::span<const float> params, std::span<const Vec3> points,
                          std::span<float> log_densities, Stream stream) const {
  const NetworkPass pass{params.data(), {points}, false, stream};
  passes_for(*processors_, pass, params.size(), log_densities.size())
      .forward(pass, log_densities.data());
}

void NerfNetwork::density_backward(std::span<const float> params, std::span<const Vec3> points,
                                   std::span<const float> d_log_densities,
                                   const NetworkGradients& gradients, Stream stream) const {
  const NetworkPass pass{params.data(), {points}, false, stream};
  check_gradients(gradients, n_params(), pass.samples);
  passes_for(*processors_, pass, params.size(), d_log_densities.size())
      .backward(pass, d_log_densities.data(), gradients);
}

}  // namespace hashlight
