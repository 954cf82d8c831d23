#include "nerf/advice.h"

#include <algorithm>
#include <utility>

#include "nerf/starting_model.h"
#include "render/fit.h"

namespace hashlight {

void Advice::on_opening(Testbed& testbed, const TestbedSetup& setup, Warnings& warnings) {
  first_step_ = testbed.stats().step;
  on_configuring(setup.overrides);
  std::ranges::move(network_warnings(setup), std::back_inserter(warnings));
  if (setup.snapshot.empty() || !testbed.can_train()) return;
  if (auto warning = foreign_scene_warning(testbed, *setup.scene)) warnings.push_back(*warning);
}

void Advice::on_configuring(const std::vector<std::string>& overrides) {
  set_decay_ |= std::ranges::any_of(overrides, [](const std::string& text) {
    return text.starts_with("optimizer.decay=") && text != "optimizer.decay=0";
  });
}

void Advice::on_training(Testbed& testbed, const Scene& scene, Warnings& warnings) {
  // A run without a budget has no end, so it is judged once, when it has had a fair chance.
  constexpr std::int64_t kFairChance = 1000;
  const TrainingStats stats = testbed.stats();
  const bool is_open = stats.progress == 0;
  if (is_open && std::exchange(set_decay_, false)) {
    warnings.emplace_back(
        "optimizer.decay has no effect without a budget, where the EMA grows with the run; set "
        "training.open_average instead, or give a budget");
  }
  const bool is_due =
      is_open ? stats.step >= first_step_ + kFairChance && !std::exchange(judged_open_run_, true)
              : stats.progress >= 1;
  if (!is_due) return;
  if (auto warning = poor_fit_warning(testbed, scene, stats.step)) warnings.push_back(*warning);
}

}  // namespace hashlight
