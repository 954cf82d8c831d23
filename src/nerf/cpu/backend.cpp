#include "nerf/backend.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "nerf/cpu/batch.h"
#include "nerf/cpu/occupancy.h"
#include "nerf/cpu/optimizer.h"
#include "nerf/cpu/render.h"

namespace hashlight {
namespace cpu {
namespace {

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(const Model& model)
      : network_(model, team_), occupancy_(model, team_), shards_(team_.size()) {}

  BackendNetwork& network() override { return network_; }

  void set_photos(std::span<const TrainingPhoto> photos) override {
    photos_.assign(photos.begin(), photos.end());
    tile_errors_.resize(photos.size() * kTilesPerPhoto);
  }

  void set_priors(const DepthPriors& priors) override { priors_ = priors; }

  void release_photos() override {
    priors_ = {};
    tile_errors_.clear();
    photos_.clear();
    totals_ = {};
  }

  void replace_photo(int index, const TrainingPhoto& photo) override { photos_[index] = photo; }

  void recalibrate_photos(std::span<const TrainingPhoto> photos) override { set_photos(photos); }

  void reset_occupancy() override {
    timer().run("occupancy", [&] { occupancy_.reset(photos_); });
  }

  void refresh_occupancy(const OccupancyRefresh& refresh) override {
    timer().run("occupancy", [&] { occupancy_.refresh(refresh, network_); });
  }

  void compute_gradients(const BatchPlan& plan) override {
    const TrainingSet set{photos_.data(), static_cast<int>(photos_.size()), priors_.view(),
                          tile_errors_.data()};
    const Marcher marcher = occupancy_.marcher(plan.stepper);
    const std::size_t rays = plan.ray_count(totals_);
    const auto first_ray = [&](int worker) { return rays * worker / shards_.size(); };
    shard_stage("rays", [&](Shard& shard, int worker) {
      draw_rays(plan, set, marcher, totals_, {first_ray(worker), first_ray(worker + 1)}, shard);
    });
    shard_stage("trace", [&](Shard& shard, int worker) {
      trace_rays(plan, set, marcher, network_, worker, shard);
    });
    shard_stage("loss", [&](Shard& shard, int /*worker*/) {
      differentiate_loss(plan, set, totals_, network_.hdr(), shard);
    });
    shard_stage("backward", [&](Shard& shard, int worker) {
      backpropagate(plan, set, network_, worker, shard);
    });
    if (plan.photo_gradients) {
      shard_stage("photo gradients", [&](Shard& shard, int /*worker*/) {
        differentiate_photos(plan, set, marcher, network_, shard);
      });
    }
    timer().run("scatter", [&] { scatter_gradients(team_, shards_, network_); });
    record_errors(shards_, tile_errors_);
    totals_ = sum_totals(shards_, totals_);
  }

  std::vector<PhotoTerms> photo_gradients() override { return sum_photo_gradients(shards_); }

  void apply_gradients(const UpdatePlan& plan) override {
    timer().run("optimizer",
                [&] { update_weights(team_, plan, network_.layout(), network_.parameters()); });
  }

  BatchTotals finish() override { return totals_; }

  std::int64_t render(const FramePlan& plan) override {
    std::int64_t samples = 0;
    timer().run("render", [&] {
      samples = render_frame(team_, plan, occupancy_.marcher(plan.stepper), network_, frame_);
    });
    return samples;
  }

  Picture read_frame() override { return frame_; }

  std::vector<float> read_occupancy() override { return occupancy_.thickness(); }
  void write_occupancy(std::span<const float> thickness) override { occupancy_.write(thickness); }
  std::vector<Clearance> read_clearance() override { return occupancy_.clearance(); }

  void read_model(Model& model) override {
    const Parameters& parameters = network_.parameters();
    model.weights = parameters.averaged.to_vector();
    model.occupancy = occupancy_.thickness();
    if (!model.optimizer) return;
    model.optimizer->weights = parameters.latest.to_vector();
    model.optimizer->first_moments = parameters.first_moments.to_vector();
    model.optimizer->second_moments = parameters.second_moments.to_vector();
  }

  void write_model(const Model& model) override {
    network_.parameters().write(model);
    occupancy_.write(model.occupancy);
  }

 private:
  /// A stage in which each worker calls `work(its shard, worker)`.
  template <typename Work>
  void shard_stage(std::string_view name, const Work& work) {
    timer().run(name, [&] { team_.each([&](int worker) { work(shards_[worker], worker); }); });
  }

  Team team_;
  Network network_;
  Occupancy occupancy_;

  std::vector<TrainingPhoto> photos_;
  DepthPriors priors_;
  std::vector<float> tile_errors_;
  std::vector<Shard> shards_;
  BatchTotals totals_;  ///< Of the last batch.

  Picture frame_;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<Backend> make_cpu_backend(const Model& model) {
  return std::make_unique<cpu::CpuBackend>(model);
}

}  // namespace hashlight
