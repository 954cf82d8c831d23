#include "nerf/cpu/batch.h"
#include "nerf/cpu/encoding.h"

namespace hashlight::cpu {

// The forward pass runs again: few samples are selected, so that costs less than keeping every
// sample's activations.
void backpropagate(const BatchPlan& plan, const TrainingSet& set, Network& network, int worker,
                   Shard& shard) {
  Evaluator& evaluator = network.evaluator(worker);
  const float* weights = network.parameters().latest.data();
  const NetworkLayout& layout = network.layout();
  shard.d_features.clear();
  shard.d_views.clear();
  for (const TrainedBlock& block : shard.trained) {
    evaluator.points = block.points;
    evaluator.directions = block.directions;
    for (int slot = 0; layout.extra_inputs > 0 && slot < block.count; ++slot) {
      const int photo = shard.rays[block.samples[slot]->ray].drawn.photo;
      evaluator.set_extra(slot, set.photos[photo].extra);
    }
    evaluator.forward(weights, Outputs::kAll);
    evaluator.backward(weights, Outputs::kAll, std::span(block.gradients).first(block.count));
    const std::span<const Row> d_features = evaluator.d_features();
    shard.d_features.insert(shard.d_features.end(), d_features.begin(), d_features.end());
    if (!plan.input_gradients()) continue;
    shard.d_views.insert(shard.d_views.end(), evaluator.d_view(),
                         evaluator.d_view() + layout.view_size());
  }
}

// Each level is one worker's job, and the matrices are one more. That needs no atomics, and keeps
// the level in that worker's cache.
void scatter_gradients(const Team& team, std::span<const Shard> shards, Network& network) {
  const NetworkLayout& layout = network.layout();
  float* gradients = network.parameters().gradients.data();
  const auto add_level = [&](std::size_t level) {
    for (const Shard& shard : shards) {
      std::size_t row = level * layout.features;
      for (const TrainedBlock& block : shard.trained) {
        scatter(layout.levels[level], layout.features, gradients + layout.grid_offset, block.points,
                &shard.d_features[row]);
        row += layout.grid_features();
      }
    }
  };
  team.share(layout.levels.size() + 1, 1, [&](IndexRange job, int /*worker*/) {
    if (job.begin < layout.levels.size()) return add_level(job.begin);
    for (int worker = 0; worker < team.size(); ++worker) {
      network.evaluator(worker).move_matrix_gradients(gradients);
    }
  });
}

}  // namespace hashlight::cpu
