#include "cli/window.h"

#include "viewer/viewer.h"

namespace hashlight {

bool can_open_window() { return display_available(); }

std::string_view why_no_window() { return "there is no display"; }

std::unique_ptr<Testbed> show_in_window(std::unique_ptr<Testbed> testbed, const TestbedSetup& setup,
                                        const Options& options, bool training) {
  ViewerOptions viewer;
  viewer.width = options.width.value_or(viewer.width);
  viewer.height = options.height.value_or(viewer.height);
  viewer.background = options.background;
  viewer.work = {.training = training,
                 .budget = training ? options.budget : Budget{},
                 .quit_when_trained = training && options.has_budget() && options.has_outputs(),
                 .snapshot = options.save_snapshot,
                 .scene = options.scene,
                 .fast_render = options.fast_render,
                 .with_optimizer = !options.no_optimizer_state};
  return run_viewer({setup, std::move(testbed)}, viewer);
}

}  // namespace hashlight
