#include "nerf/model/refinement.h"
#include "nerf/cpu/batch.h"

namespace hashlight::cpu {
namespace {

void add(PhotoTerms& sum, const PhotoTerms& terms) {
  for (int i = 0; i < PhotoTerms::kCount; ++i) sum.value[i] += terms.value[i];
}

}  // namespace

void differentiate_photos(const BatchPlan& plan, const TrainingSet& set, const Marcher& marcher,
                          Network& network, Shard& shard) {
  shard.d_photos.assign(set.photo_count, {});
  for (const BatchRay& ray : shard.rays) {
    add(shard.d_photos[ray.drawn.photo], ray_terms(plan, ray.drawn, ray.total));
  }
  if (!plan.input_gradients()) return;

  const NetworkLayout& layout = network.layout();
  const Row* d_features = shard.d_features.data();
  const Row* d_view = shard.d_views.data();
  for (const TrainedBlock& block : shard.trained) {
    const Row3 d_points = network.point_gradients(block.points, d_features);
    for (int slot = 0; slot < block.count; ++slot) {
      InputGradient d{d_points.at(slot)};
      for (int i = 0; i < kHarmonics + layout.extra_inputs; ++i) d.view[i] = d_view[i][slot];
      const VisibleSample& sample = *block.samples[slot];
      const TrainingRay& ray = shard.rays[sample.ray].drawn;
      if (marcher.is_sky(ray.path, sample.step)) d.point = {};
      add(shard.d_photos[ray.photo], sample_terms(plan, marcher.shape, set.photos[ray.photo].camera,
                                                  ray, sample.on_path.distance, d));
    }
    d_features += layout.grid_features();
    d_view += layout.view_size();
  }
}

std::vector<PhotoTerms> sum_photo_gradients(std::span<const Shard> shards) {
  std::vector<PhotoTerms> sums(shards.front().d_photos.size());
  for (const Shard& shard : shards) {
    for (std::size_t photo = 0; photo < sums.size(); ++photo)
      add(sums[photo], shard.d_photos[photo]);
  }
  return sums;
}

}  // namespace hashlight::cpu
