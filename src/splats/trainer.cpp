#include "splats/trainer.h"

#include <numeric>
#include <utility>

#include "math/random.h"
#include "splats/density_control.h"

namespace hashlight::splats {
namespace {

// The schedule, in shares of the whole fit.
constexpr float kShareForEachDegree = 0.01F;
constexpr float kGrowthEnd = 0.45F;    ///< The count reaches `max_splats`.
constexpr float kReplacingEnd = 0.6F;  ///< Until then, splits make up for what is pruned.
constexpr float kPruningEnd = 0.9F;
constexpr float kBakingStart = 0.3F, kBakingEnd = 0.5F;  ///< See `Exposures`.

constexpr float kSsimShare = 0.33F, kL2Weight = 26;
/// Training looks no further along a ray than to where this share of the light is left.
constexpr float kTrainedTransmittance = 0.003F;

/// Most fits have few steps, so the rates are high and Adam's memory is short. A long one calms
/// down.
UpdatePlan plan_at(float progress, std::int64_t step) {
  constexpr float kHastySteps = 5000;
  const float pace = 1 / std::sqrt(greater(static_cast<float>(step) / kHastySteps, 1.0F));
  const float shape = pace * std::pow(0.1F, square(progress));
  const float color = pace * std::pow(0.15F, square(progress));
  return {.position = 0.28F * pace * std::pow(0.016F, progress),
          .scale = 0.065F * shape,
          .rotation = 0.01F * shape,
          .opacity = 0.11F * shape,
          .color = 0.018F * color,
          .harmonics = 0.0022F * color,
          .opacity_cost = 0.001F,
          .beta1 = 0.6F,
          .beta2 = 0.975F,
          .epsilon = 0.003F};
}

/// Density control waits for whole passes over the photos, unless they are very many.
int steps_between_rounds(int photos) {
  constexpr int kFewest = 80, kMost = 320;
  return lesser(round_up(kFewest, photos), kMost);
}

/// A move as long as the cameras' spread counts like a turn of a radian, as it is around an object.
Exposures exposures_of(const std::vector<Lesson>& lessons) {
  std::vector<Camera> cameras;
  Vec3d middle;
  for (const Lesson& lesson : lessons) {
    middle += cameras.emplace_back(lesson.camera).pose.position / std::ssize(lessons);
  }
  double spread = 1e-9;
  for (const Camera& camera : cameras) {
    spread += length(camera.pose.position - middle) / std::ssize(cameras);
  }
  return {cameras, static_cast<float>(spread)};
}

}  // namespace

std::int64_t useful_steps(int photos) {
  constexpr int kFewestPasses = 60, kMostPasses = 120, kFewestSteps = 2000;
  return greater(photos * clamp(photos, kFewestPasses, kMostPasses), kFewestSteps);
}

SplatTrainer::SplatTrainer(SplatBackend& backend, std::vector<Lesson> lessons,
                           std::span<const FieldView> field_views, const SplatSettings& settings,
                           float near, int degree, std::uint32_t seed, std::int64_t earlier_steps)
    : backend_(backend),
      lessons_(std::move(lessons)),
      order_(lessons_.size()),
      field_views_(field_views),
      exposures_(exposures_of(lessons_)),
      settings_(settings),
      near_(near),
      degree_(degree),
      seed_(seed),
      earlier_steps_(earlier_steps),
      first_count_(backend.count()),
      round_steps_(steps_between_rounds(static_cast<int>(lessons_.size()))) {
  std::iota(order_.begin(), order_.end(), 0);
  settings_.max_splats = greater(settings_.max_splats, first_count_);
  backend.start_training(settings_.max_splats);
}

/// Goes through the photos in a new order each time.
int SplatTrainer::next_lesson() {
  const auto count = static_cast<std::uint32_t>(lessons_.size());
  const std::uint32_t place = steps_ % count;
  std::swap(order_[place], order_[place + Random(seed_, steps_).below(count - place)]);
  return order_[place];
}

void SplatTrainer::control_density(float progress) {
  if (progress > kPruningEnd) return;
  const float grown = lesser(progress / kGrowthEnd, 1.0F);
  const int wanted =
      first_count_ + static_cast<int>(1.0 * grown * (settings_.max_splats - first_count_));
  backend_.find_urges({.min_weight = 0.15F,
                       .view_bias = 0.7F,
                       .saw_every_photo = round_steps_ >= std::ssize(lessons_)},
                      urges_);
  backend_.regrow(plan_regrowth(urges_, progress < kReplacingEnd ? wanted : 0));
}

/// One update from one picture. Returns the pairs drawn.
int SplatTrainer::learn(const Lesson& lesson, Vec3 gain, float progress) {
  SplatView view = SplatView::of(lesson.camera, near_, degree_);
  view.min_transmittance = kTrainedTransmittance;
  const auto pairs = static_cast<int>(backend_.draw(view));
  // By now the loss of the step before is known without a wait.
  if (untallied_ >= 0) exposures_.learn(std::exchange(untallied_, -1), backend_.tally());
  // A random background tells a dark object from an empty pixel, and keeps surfaces opaque.
  backend_.backward(
      {.bytes = lesson.photo->bytes.data(),
       .format = lesson.photo->format,
       .gain = gain,
       .background = lesson.is_against_black ? Vec3{} : Random(~seed_, steps_).uniform3(),
       .ssim_share = kSsimShare,
       .l2_weight = kL2Weight});
  backend_.update(plan_at(progress, earlier_steps_ + steps_));
  return pairs;
}

BatchStats SplatTrainer::step(float progress) {
  if (steps_ > 0 && steps_ % round_steps_ == 0) {
    backend_.timer.run("density control", [&] { control_density(progress); });
    exposures_.settle(clamp((progress - kBakingStart) / (kBakingEnd - kBakingStart), 0.0F, 1.0F));
  }
  degree_ =
      greater(degree_, lesser(static_cast<int>(progress / kShareForEachDegree), settings_.degree));

  // A whole photo comes first, so that its buffers exist before the device caches pictures.
  if (!field_views_.empty() && steps_ > 0) {
    const auto count = static_cast<std::uint32_t>(field_views_.size());
    const Lesson view = field_views_[Random(seed_ + 1, steps_).below(count)].lesson();
    learn(view, exposures_.gain_at(view.camera), progress);
  }
  const int number = next_lesson();
  const Lesson& lesson = lessons_[number];
  const int pairs = learn(lesson, exposures_.gain(number), progress);
  // In the first round, the splats change too fast to tell exposures.
  if (steps_ > static_cast<std::uint32_t>(round_steps_)) untallied_ = number;
  ++steps_;
  return {.rays = lesson.photo->width * lesson.photo->height,
          .samples_evaluated = pairs,
          .samples_visible = pairs,
          .samples_trained = pairs};
}

}  // namespace hashlight::splats
