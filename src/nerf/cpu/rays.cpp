#include "nerf/cpu/batch.h"

namespace hashlight::cpu {

void draw_rays(const BatchPlan& plan, const TrainingSet& set, const Marcher& marcher,
               const BatchTotals& last, IndexRange range, Shard& shard) {
  shard.first_ray = static_cast<int>(range.begin);
  shard.totals = {};
  shard.rays.resize(range.size());
  for (int i = 0; i < range.size(); ++i) {
    shard.rays[i].drawn = plan.draw_ray(set, marcher, shard.first_ray + i, last.all_rays());
  }
}

}  // namespace hashlight::cpu
