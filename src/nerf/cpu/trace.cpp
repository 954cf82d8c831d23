#include "nerf/cpu/batch.h"
#include "nerf/cpu/tracer.h"

namespace hashlight::cpu {
namespace {

struct ShardRays {
  const BatchPlan& plan;
  const TrainingSet& set;
  Shard& shard;

  int count() const { return static_cast<int>(shard.rays.size()); }
  RayPath path(int ray) const { return shard.rays[ray].drawn.path; }
  const float* extra(int ray) const { return set.photos[shard.rays[ray].drawn.photo].extra; }
  Interval interval(int step) const { return plan.interval(step); }
  void add_sample(int ray, int step, const PathSample& on_path, const CompositedSample& sample) {
    shard.visible.push_back({ray, step, on_path, sample});
  }
  void finish(int ray, const Segment& total) { shard.rays[ray].total = total; }
};

}  // namespace

void trace_rays(const BatchPlan& plan, const TrainingSet& set, const Marcher& marcher,
                Network& network, int worker, Shard& shard) {
  shard.visible.clear();
  ShardRays rays{plan, set, shard};
  Tracer<ShardRays> tracer(
      network, worker, {marcher, WeightSet::kLatest, plan.min_transmittance, kMaxRaySamples}, rays);
  shard.totals.evaluated = static_cast<int>(tracer.run());
  shard.totals.visible = static_cast<int>(shard.visible.size());
}

}  // namespace hashlight::cpu
