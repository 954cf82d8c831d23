#include "cli/splat_budget.h"

#include <algorithm>
#include <cmath>

#include "session/session.h"

namespace hashlight {

SplatBudget SplatBudget::of(const Options& options, bool is_trained, const DeviceInfo& device) {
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

}  // namespace hashlight
