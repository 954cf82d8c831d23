#include "splats/trainer.h"

#include <utility>

#include "math/random.h"
#include "splats/density_control.h"

namespace hashlight::splats {
namespace {

/// Density control waits for whole passes over the photos, unless they are very many.
int steps_between_rounds(int photos) {
  constexpr int kFewest = 80, kMost = 320;
  return lesser(round_up(kFewest, photos), kMost);
}

}  // namespace

bool Lesson::shows_through(const Photo& photo) {
  if (!photo.has_alpha) return false;
  for (std::size_t i = 0; i < std::size_t{1} * photo.width * photo.height; ++i) {
    const std::uint8_t* const bytes = photo.bytes.data();
    if (read_pixel(bytes, photo.format, i).alpha < 1 && !is_masked(bytes, photo.format, i)) {
      return true;
    }
  }
  return false;
}

SplatTrainer::SplatTrainer(SplatBackend& backend, std::vector<Lesson> lessons,
                           const SplatSettings& settings, float near, int degree,
                           std::uint32_t seed)
    : backend_(backend),
      lessons_(std::move(lessons)),
      settings_(settings),
      near_(near),
      degree_(degree),
      seed_(seed),
      first_count_(backend.count()),
      round_steps_(steps_between_rounds(static_cast<int>(lessons_.size()))) {
  settings_.max_splats = greater(settings_.max_splats, first_count_);
  backend.start_training(settings_.max_splats);
}

/// Goes through the photos in a new order each time.
const Lesson& SplatTrainer::next_lesson() {
  const auto count = static_cast<std::uint32_t>(lessons_.size());
  const std::uint32_t place = steps_ % count;
  std::swap(lessons_[place], lessons_[place + Random(seed_, steps_).below(count - place)]);
  return lessons_[place];
}

UpdatePlan SplatTrainer::rates(float progress) const {
  const SplatSettings& s = settings_;
  const float share = std::pow(s.final_share, square(progress));
  return {.position = s.position_rate * std::pow(s.final_position_share, progress),
          .scale = s.scale_rate * share,
          .rotation = s.rotation_rate * share,
          .opacity = s.opacity_rate * share,
          .color = s.color_rate * share,
          .harmonics = s.harmonics_rate * share,
          .opacity_cost = s.opacity_cost,
          .fade = s.fade * s.opacity_rate * share};
}

void SplatTrainer::control_density(float progress) {
  // Growth ends a little after the count is reached, and what is pruned until then is replaced.
  constexpr float kReplacing = 0.1F, kLastRound = 0.9F;
  if (progress > kLastRound) return;
  const float grown = lesser(progress / settings_.growth_end, 1.0F);
  const int wanted =
      first_count_ + static_cast<int>(1.0 * grown * (settings_.max_splats - first_count_));
  backend_.take_usage(usage_);
  backend_.regrow(
      plan_regrowth(usage_, {.wanted = progress < settings_.growth_end + kReplacing ? wanted : 0,
                             .min_pull = settings_.min_pull,
                             .min_weight = settings_.min_weight,
                             .saw_every_photo = round_steps_ >= std::ssize(lessons_),
                             .view_bias = settings_.view_bias}));
}

BatchStats SplatTrainer::step(float progress) {
  constexpr float kShareForEachDegree = 0.07F;
  if (steps_ > 0 && steps_ % round_steps_ == 0) {
    backend_.timer.run("density control", [&] { control_density(progress); });
  }
  degree_ =
      greater(degree_, lesser(static_cast<int>(progress / kShareForEachDegree), settings_.degree));

  const Lesson& lesson = next_lesson();
  const SplatView view = SplatView::of(lesson.camera, near_, degree_);
  const auto pairs = static_cast<int>(backend_.draw(view));
  // A random background tells a dark object from an empty pixel.
  backend_.backward({.bytes = lesson.photo->bytes.data(),
                     .format = lesson.photo->format,
                     .gain = lesson.gain,
                     .background = lesson.is_cut_out ? Random(~seed_, steps_).uniform3() : Vec3{},
                     .ssim_share = settings_.ssim_share});
  backend_.update(rates(progress));
  ++steps_;
  return {.rays = view.pixels(),
          .samples_evaluated = pairs,
          .samples_visible = pairs,
          .samples_trained = pairs};
}

}  // namespace hashlight::splats
