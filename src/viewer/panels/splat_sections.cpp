#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/splats.h"

namespace hashlight::viewer {

void model_switch(Controls& controls) {
  static constexpr Choice<bool> kModels[] = {
      {false, "Field", "Show, train and score the radiance field.", "Shift+G"},
      {true, "Splats", "Show, train and score its Gaussian splats.", "Shift+G"}};
  const ModelSummary& model = controls.work.model();
  if (!model.has_field || !model.has_splats) return;
  if (bool splats = model.shows_splats; segments(splats, kModels, 2)) toggle_splats(controls);
}

void splat_training_section(Controls& controls) {
  const ModelSummary& model = controls.work.model();
  SplatChoices& splats = controls.splats;
  section("Gaussian splats");
  slider("Train for", splats.seconds, {1, 3600, true}, "%.0f s",
         "The most for each new fit, which ends sooner if the splats would overfit.");
  if (!model.has_field) return;
  slider("Max. splats", splats.max_splats, {0, 10'000'000, true},
         splats.max_splats > 0 ? "%d" : "Automatic",
         "For new splats. More show finer detail, and make larger files.");
  action_button(controls, "training.make_splats", model.has_splats ? "Make again" : "Make splats",
                column(0, 2), "Start splats on the field's surfaces, and fit them to the photos.");
  action_button(controls, "export.splats", "Export…", column(1, 2),
                "For game engines, Blender and web viewers.");
}

void splat_export_section(Controls& controls) {
  section("Gaussian splats");
  if (!controls.work.model().has_splats) {
    return action_button(controls, "training.make_splats", "Make splats", column(0, 1),
                         "Turn the field into splats, which game engines and web viewers show.");
  }
  SplatFrame& frame = controls.splats.frame;
  if (bool upright = frame == SplatFrame::kUpright;
      checkbox("Stand them upright", upright,
               "Turns them as the format's viewers expect. Otherwise they keep their axes.")) {
    frame = upright ? SplatFrame::kUpright : SplatFrame::kDataset;
  }
  action_button(controls, "export.splats", "Export splats…", column(0, 2),
                "Those inside the crop box, as .ply, .spz, .glb or .splat.");
  action_button(controls, "export.page", "Share…", column(1, 2),
                "As one web page, which opens in any browser without this program.");
}

}  // namespace hashlight::viewer
