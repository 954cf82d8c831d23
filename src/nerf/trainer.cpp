#include "nerf/trainer.h"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "core/fail.h"
#include "core/stopwatch.h"
#include "scene/training_frames.h"
#include "train/viewpoints.h"

namespace hashlight {

Trainer::Trainer(Backend& backend, const Model& model, std::uint64_t seed, BudgetUse unfinished)
    : backend_(backend),
      schedule_(model.info.config, model.info.framing.extent, seed),
      has_occupancy_(!model.occupancy.empty()),
      started_untrained_(model.info.step == 0),
      clock_{model.info.step, model.optimizer ? model.optimizer->steps : 0, std::nullopt},
      resumed_(unfinished) {}

void Trainer::set_scene(const Scene& scene, const ModelInfo& info) {
  const auto scale = static_cast<float>(info.framing.scale);
  std::vector<const Frame*> frames;
  std::vector<TrainingPhoto> photos;
  const float camera_distance = Viewpoints::of(scene, info.framing).distance;
  const auto area = [](const Intrinsics& size) { return 1.0 * size.width * size.height; };
  for (const Frame& frame : scene.frames) {
    largest_frame_ = std::ranges::max(largest_frame_, frame.camera.intrinsics, {}, area);
    if (!has_training_photo(frame)) continue;
    const DepthMap& depth = frame.depth;
    frames.push_back(&frame);
    photos.push_back({.bytes = frame.photo.bytes.data(),
                      .format = frame.photo.format,
                      .depth = {depth.depths.data(), depth.width, depth.height, scale}});
  }
  schedule_.set_camera_distance(camera_distance);
  stereo_ = {backend_.is_gpu(), info.config.training.stereo_photos, camera_distance,
             (info.framing.rotation * info.framing.up).as<float>()};
  if (photos.empty()) return;
  refiner_ = {frames, scene, info.framing, info.corrections, info.extra};
  whole_photos_ = std::move(photos);
  sparse_points_.clear();
  for (const Vec3d point : scene.points)
    sparse_points_.push_back(info.framing.to_model(point).as<float>());
  const std::scoped_lock in_use(photo_memory_);
  place_photos();
}

void Trainer::set_config(const Config& config) {
  const std::scoped_lock in_use(photo_memory_);
  if (config.training.batch_size > schedule_.config().training.batch_size) release_photos();
  schedule_.set_config(config);
}

void Trainer::place_photos() {
  if (placed_) return;
  backend_.release_photos();
  refiner_.calibrate(whole_photos_);
  photos_ = {whole_photos_,
             backend_.photo_room(schedule_.config().training.batch_size, largest_frame_)};
  backend_.set_photos(photos_.photos());
  if (priors_) backend_.set_priors(*priors_);
  placed_ = true;
}

void Trainer::release_photos() {
  if (std::exchange(placed_, false)) backend_.release_photos();
}

void Trainer::set_budget(const Budget& budget) {
  budget_ = budget;
  if (budget_.steps) *budget_.steps += resumed_.steps;
  if (budget_.seconds) *budget_.seconds += resumed_.seconds;
  budget_first_step_ = clock_.step - resumed_.steps;
  budget_first_second_ = seconds_ - resumed_.seconds;
  budget_spent_ = progress(seconds_) >= 1.0;
  if (clock_.step == 0 && budget.seconds) schedule_.expect_seconds(*budget.seconds);
}

void Trainer::inherit_budget(const Trainer& failed, double seconds) {
  seconds_ = failed.seconds_;
  budget_ = failed.budget_;
  budget_first_step_ = std::min(failed.budget_first_step_, clock_.step);
  budget_first_second_ = seconds_ - std::max(seconds - failed.budget_first_second_, 0.0);
  budget_spent_ = progress(seconds_) >= 1.0;
}

BudgetUse Trainer::unfinished() const {
  if (resumed_.steps > 0 || budget_spent_ || !progress(seconds_)) return resumed_;
  return {clock_.step - budget_first_step_, seconds_ - budget_first_second_};
}

bool Trainer::train(double seconds) {
  if (!has_photos()) fail("there are no photos to train on; open a scene");
  if (budget_spent_) return false;

  const std::scoped_lock in_use(photo_memory_);
  place_photos();
  resumed_ = {};
  const Stopwatch stopwatch;
  const std::int64_t first_step = clock_.step;
  do {
    clock_.progress = progress(seconds_ + stopwatch.seconds());
    step();
    // The budget must also cover the steps that are still queued, and the next one.
    const double elapsed = stopwatch.seconds();
    const auto taken = static_cast<double>(clock_.step - first_step);
    const double step_seconds = elapsed / std::max(1.0, taken - backend_.queued_steps());
    const double next_end = seconds_ + elapsed + (backend_.queued_steps() + 1) * step_seconds;
    budget_spent_ = progress(next_end) >= 1.0;
  } while (!budget_spent_ && stopwatch.seconds() < seconds);

  last_batch_ = backend_.finish();
  seconds_ += stopwatch.seconds();
  return !budget_spent_;
}

TrainingStats Trainer::stats() const {
  const BatchTotals& batch = last_batch_;
  return {clock_.step,
          seconds_,
          budget_spent_ ? 1 : progress(seconds_).value_or(0),
          {batch.squared_error / std::max(batch.rays, 1), batch.rays, batch.evaluated,
           batch.visible, batch.trained}};
}

void Trainer::clear_space_around_cameras() {
  // Matches are less sure than the points of a full reconstruction.
  constexpr int kStrayPoints = 3, kStrayMatches = 30;
  const std::span<TrainingPhoto> photos = photos_.photos();
  const std::vector<float> to_points = distances_to_points(photos, sparse_points_, kStrayPoints);
  const std::vector<float> to_matches = distances_to_points(photos, priors_->points, kStrayMatches);
  for (std::size_t i = 0; i < photos.size(); ++i) {
    // A plain floor or wall has no points, and is seldom much nearer than the subject.
    const float free_way = std::min(std::max(to_points[i], to_matches[i]), stereo_.scene_distance);
    photos[i].clear_radius = schedule_.config().training.clear_share * free_way;
  }
  backend_.recalibrate_photos(photos);
}

void Trainer::judge_poses() {
  Config config = schedule_.config();
  const float change = refiner_.typical_pose_change();
  if (change > config.training.pose_trial_angle) {
    pose_error_ = change;
    config.training.refine_poses = true;
    schedule_.set_config(config);
    return;
  }
  refiner_.forget_poses();
  refiner_.calibrate(photos_.photos());
  backend_.recalibrate_photos(photos_.photos());
}

void Trainer::step() {
  if (!priors_) {
    backend_.timer().run(
        "stereo", [&] { priors_ = find_depth_priors(whole_photos_, sparse_points_, stereo_); });
    schedule_.set_sky_color(priors_->sky_color);
    backend_.set_priors(*priors_);
  }
  if (!std::exchange(has_occupancy_, true)) {
    clear_space_around_cameras();
    backend_.reset_occupancy();
  }
  if (started_untrained_)
    backend_.fold_grid(table_size_ = std::max(table_size_, schedule_.table_size(clock_)));
  if (schedule_.ends_pose_trial(clock_)) judge_poses();
  if (const auto refresh = schedule_.refresh(clock_)) backend_.refresh_occupancy(*refresh);
  if (const auto index = photos_.rotate(kMaxBatchRays))
    backend_.replace_photo(*index, photos_.photos()[*index]);
  const BatchPlan batch = schedule_.batch(clock_);
  backend_.compute_gradients(batch);
  if (batch.photo_gradients) {
    refiner_.learn(backend_.photo_gradients(), schedule_.refinement(clock_));
    refiner_.calibrate(photos_.photos());
    backend_.recalibrate_photos(photos_.photos());
  }
  backend_.apply_gradients(schedule_.update(clock_));
  ++clock_.step;
  ++clock_.optimizer_step;
}

std::optional<double> Trainer::progress(double seconds) const {
  if (!budget_.steps && !budget_.seconds) return std::nullopt;
  const auto share = [](double used, double limit) { return used < limit ? used / limit : 1.0; };
  const auto steps = static_cast<double>(clock_.step - budget_first_step_);
  return std::max(budget_.steps ? share(steps, static_cast<double>(*budget_.steps)) : 0,
                  budget_.seconds ? share(seconds - budget_first_second_, *budget_.seconds) : 0);
}

}  // namespace hashlight
