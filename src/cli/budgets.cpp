#include "cli/budgets.h"

#include <algorithm>
#include <cmath>

#include "session/session.h"

namespace hashlight {
namespace {

/// How a run that turns a field into splats shares its time.
struct SplatBudget {
  Budget field, splats;
};

/// `is_trained` says whether the field comes from a snapshot.
SplatBudget share_with_splats(const Options& options, bool is_trained, const DeviceInfo& device) {
  const bool on_gpu = device.backend == "cuda";
  const bool needs_field = !is_trained && options.splats.start == SplatStart::kField;
  // The field only has to find the surfaces, so its share falls as the time grows.
  const auto field_part = [&](double seconds) {
    return needs_field ? std::min((on_gpu ? 0.4 : 2) * std::sqrt(seconds), seconds / 3) : 0;
  };
  const auto& [steps, whole] = options.budget;
  const std::optional<double>& own = options.splats.seconds;
  if (own && whole) {
    if (*own > *whole || (*own == *whole && needs_field)) {
      throw UsageError("--splat_seconds: leaves the field no time; make it less than --seconds");
    }
    return {{steps, *whole - *own}, {.seconds = own}};
  }
  if (own) return {steps ? options.budget : Budget{.seconds = field_part(*own)}, {.seconds = own}};
  if (steps && !whole) return {{.steps = needs_field ? *steps : 0}, options.budget};
  const double seconds = whole.value_or(default_splat_seconds(device));
  return {{steps, field_part(seconds)}, {steps, seconds - field_part(seconds)}};
}

std::optional<Budget> plan_splats(const OpenModel& model, Options& options) {
  if (!options.splats.any()) return std::nullopt;
  if (auto* const splats = model.as<SplatModel>()) {
    if (options.splats.start != SplatStart::kField) {
      throw UsageError("--splat_start: the model has splats already; open the scene alone");
    }
    splats->set_max_splats(options.splats.max_splats);
    if (options.splats.seconds) options.budget.seconds = options.splats.seconds;
    return std::nullopt;
  }
  const auto [field, splats] =
      share_with_splats(options, !model.setup().snapshot.empty(), model.renderable().device());
  options.budget = field;
  return splats;
}

/// Moves the asset's part of the time out of the field's budget. A snapshot is not trained further.
void plan_asset(const OpenModel& model, Options& options) {
  constexpr double kFieldShare = 1.0 / 3;
  std::optional<double>& seconds = options.budget.seconds;
  if (options.exports.asset_file.empty() || seconds.value_or(0) == 0) return;
  const double for_field = model.setup().snapshot.empty() ? kFieldShare * *seconds : 0;
  options.exports.asset_budget.seconds = *seconds - for_field;
  seconds = for_field;
}

}  // namespace

std::optional<Budget> share_budget(const OpenModel& model, Options& options) {
  const std::optional<Budget> splats = plan_splats(model, options);
  plan_asset(model, options);
  return splats;
}

bool wants_training(const Options& options, const TestbedSetup& setup, bool in_window) {
  if (options.has_budget()) return options.budget.steps != 0 && options.budget.seconds != 0.0;
  if (!in_window && !setup.snapshot.empty() && options.train == true) {
    throw UsageError("--train: without the window a snapshot needs a budget; add --seconds");
  }
  return options.train.value_or(setup.snapshot.empty());
}

}  // namespace hashlight
