#include "nerf/cpu/batch.h"

namespace hashlight::cpu {
namespace {

void add_trained(Shard& shard, const VisibleSample& sample, RawSample gradient) {
  if (shard.totals.trained++ % kBlockSize == 0) shard.trained.emplace_back();
  TrainedBlock& block = shard.trained.back();
  block.points.set(block.count, sample.on_path.point);
  block.directions.set(block.count, shard.rays[sample.ray].drawn.path.ray.direction);
  block.samples[block.count] = &sample;
  block.gradients[block.count++] = gradient;
}

}  // namespace

void differentiate_loss(const BatchPlan& plan, const TrainingSet& set, const BatchTotals& last,
                        bool hdr, Shard& shard) {
  for (auto& [ray, total, gradient] : shard.rays) {
    if (ray.tile >= 0) {
      const float error = ray.squared_error(total);
      ray.trust = plan.trust(ray, error, set, last);
      shard.totals.squared_error += error;
      shard.totals.typical_error += Distractors::typical(error);
    }
    gradient = plan.ray_gradient(ray, total);
  }

  shard.trained.clear();
  for (const VisibleSample& sample : shard.visible) {
    const BatchRay& ray = shard.rays[sample.ray];
    const RawSample gradient = plan.sample_gradient(ray.drawn, ray.gradient, sample.composited,
                                                    sample.step, sample.on_path.distance, hdr);
    const float size = gradient_size(gradient);
    shard.totals.gradient += size;
    const float scale = plan.selection_scale(last, shard.first_ray + sample.ray, sample.step, size);
    if (scale > 0) add_trained(shard, sample, gradient * scale);
  }
}

void record_errors(std::span<const Shard> shards, std::span<float> tile_errors) {
  for (const Shard& shard : shards) {
    for (const auto& [drawn, total, gradient] : shard.rays) {
      if (drawn.tile < 0) continue;
      float& error = tile_errors[drawn.tile];
      error = Distractors::updated(error, drawn.squared_error(total));
    }
  }
}

BatchTotals sum_totals(std::span<const Shard> shards, const BatchTotals& last) {
  BatchTotals totals{.earlier_rays = last.all_rays()};
  for (const Shard& shard : shards) {
    totals.evaluated += shard.totals.evaluated;
    totals.visible += shard.totals.visible;
    totals.trained += shard.totals.trained;
    totals.gradient += shard.totals.gradient;
    totals.rays += static_cast<int>(shard.rays.size());
    totals.squared_error += shard.totals.squared_error;
    totals.typical_error += shard.totals.typical_error;
  }
  return totals;
}

}  // namespace hashlight::cpu
