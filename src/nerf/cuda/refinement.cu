#include "nerf/cuda/batch.cuh"
#include "nerf/model/refinement.h"

namespace hashlight::cuda {
namespace {

__device__ void add(PhotoTerms& sum, const PhotoTerms& terms) {
#pragma unroll
  for (int i = 0; i < PhotoTerms::kCount; ++i) {
    if (terms.value[i] != 0) atomicAdd(&sum.value[i], terms.value[i]);
  }
}

/// Thread i adds the shares of ray i and of trained sample i.
__global__ void photo_gradient_kernel(BatchPlan plan, TrainingSet set, Marcher marcher, Batch batch,
                                      InputGradientRows inputs, PhotoTerms* d_photos) {
  const int i = thread_index();
  if (i < batch.counters->totals.rays && batch.ray_totals[i].transmittance != kDroppedRay) {
    add(d_photos[batch.rays[i].photo], ray_terms(plan, batch.rays[i], batch.ray_totals[i]));
  }
  if (!plan.input_gradients() || i >= lesser(*batch.trained.count, batch.trained.capacity)) return;

  InputGradient d{inputs.d_points[i] / kGradientScale};
  const auto* const d_view = reinterpret_cast<const __half*>(inputs.d_views + i * kViewQuarters);
#pragma unroll
  for (int input = 0; input < kHarmonics + kMaxExtraInputs; ++input) {
    if (input < kHarmonics + inputs.extra_inputs) {
      d.view[input] = __half2float(d_view[input]) / kGradientScale;
    }
  }
  const TracedSample& sample = batch.traced[batch.trained.points[i].row];
  const TrainingRay& ray = batch.rays[sample.ray];
  if (marcher.is_sky(ray.path, sample.step)) d.point = {};
  add(d_photos[ray.photo], sample_terms(plan, marcher.shape, set.photos[ray.photo].camera, ray,
                                        marcher.sample(ray.path, sample.step).distance, d));
}

}  // namespace

void differentiate_photos(Queue& queue, const BatchPlan& plan, const TrainingSet& set,
                          const Marcher& marcher, const Batch& batch,
                          const InputGradientRows& inputs, PhotoTerms* d_photos) {
  queue.clear(d_photos, set.photo_count);
  queue.launch("photo gradients", photo_gradient_kernel,
               threads_for(greater(batch.trained.capacity, batch.ray_capacity), 128), plan, set,
               marcher, batch, inputs, d_photos);
}

}  // namespace hashlight::cuda
