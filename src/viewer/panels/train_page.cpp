#include <fmt/format.h>

#include "hashlight/files.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/plot.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/documents.h"
#include "viewer/state/goals.h"

namespace hashlight::viewer {
namespace {

void training_buttons(Controls& controls) {
  const WorkerStatus& status = controls.work.status();
  const Action& train = action_by_id("training.toggle");
  const float width = column(0, 2);
  if (status.training ? ImGui::Button("Pause###train", {width, 0})
                      : main_button("Train###train", width)) {
    train.perform(controls);
  }
  tooltip("Start or pause. Once the goal is reached, this trains for that time again.", train.key);
  action_button(controls, "training.restart", "Start over", column(1, 2),
                "Forget the training and any splats, and learn a new field from the same photos.");
}

void goal_settings(Controls& controls) {
  const Goals goals = Goals::of(controls.work.model().device);
  const Choice<double> choices[] = {{goals.draft, "Draft", "Enough to judge the capture."},
                                    {goals.standard, "Standard", "Enough for most uses."},
                                    {goals.best, "Best", "For the finest detail."}};
  segments(controls.goal_seconds, choices, 3);
  slider("Goal", controls.goal_seconds, {1, 36'000, true}, "%.0f s",
         "Training stops after this time, and is sharpest then. A change counts from now.");
}

void training_progress(const WorkerStatus& status) {
  if (status.stats.progress <= 0 || (!status.budget_left.seconds && !status.budget_left.steps))
    return;
  thin_progress_bar(static_cast<float>(status.stats.progress));
  if (const auto seconds = status.seconds_left) fact("Time left", clock_text(*seconds));
  if (const auto steps = status.budget_left.steps) fact("Steps left", std::to_string(*steps));
}

void training_plots(Controls& controls) {
  const TrainingCurves& curves = *controls.work.status().curves;
  const auto latest = [](const std::vector<CurvePoint>& curve, const char* format) {
    return curve.empty() ? "" : fmt::format(fmt::runtime(format), curve.back().value);
  };
  ImGui::Spacing();
  fact("Loss", latest(curves.loss, "{:.5f}"));
  tooltip("The mean squared error on the training photos. Lower is better.");
  plot("loss", {curves.loss, kAccentColor}, true, "{:.5f}");

  if (controls.work.model().held_out_photos == 0) {
    hint("To see how well new views come out, hold out some photos under Loading below.");
    return;
  }
  fact("Held-out PSNR", latest(curves.held_out_psnr, "{:.1f} dB"));
  tooltip(
      "How well the model matches photos that it does not train on, estimated from a sample of "
      "their pixels. Higher is better; 30 dB is very good.");
  plot("held out", {curves.held_out_psnr, kHeldOutColor}, false, "{:.1f} dB");
  action_button(controls, "training.score", "Score exactly", column(0, 1),
                "Render every held-out photo in full, and tell the mean PSNR and SSIM.");
}

void photo_settings(Controls& controls) {
  SceneOptions& options = controls.scene_options;
  slider("Downscale", options.downscale, {1, 8}, options.downscale > 1 ? "1/%d" : "Full size",
         "Smaller photos load and train faster, and show less detail.");
  slider("Hold out", options.holdout, {0, 20}, options.holdout > 0 ? "1 in %d" : "None",
         "Keep these photos out of training, to measure the model with.");
  action_button(controls, "file.reload", "Reload with these settings", column(0, 1),
                "Read the photos again. The settings also apply to scenes opened later.");
}

void network_settings(Controls& controls) {
  static constexpr Choice<std::string_view> kPresets[] = {
      {"", "Default", "What suits this device."},
      {"fast", "Fast", "For previews, small graphics cards and small snapshots."},
      {"quality", "Quality", "For large scenes and long training on a graphics card."},
      {"base", "instant-ngp's", "Its default network, which can be exported to it."}};
  const ModelSummary& model = controls.work.model();
  std::string_view preset = model.setup.snapshot.empty() ? model.setup.network.c_str() : "stored";
  if (drop_down("Preset", preset, kPresets, "Choosing another network starts the training over.")) {
    controls.work.send(command::Restart{std::string(preset)});
  }
  const auto value = [&](const char* key) {
    const auto found = model.config.find(key);
    return found != model.config.end() ? found->second : "?";
  };
  fact("Hash grid", fmt::format("{} levels × {} features", value("encoding.n_levels"),
                                value("encoding.n_features_per_level")));
  fact("Hash table size", "2^" + value("encoding.log2_hashmap_size"));
  const BatchStats& batch = controls.work.status().stats.batch;
  fact("Rays per step", std::to_string(batch.rays));
  fact("Samples per step", std::to_string(batch.samples_evaluated));
}

void mesh_section(Controls& controls) {
  hint(
      "This mesh is path-traced, and has nothing to train. Its picture clears while the camera "
      "rests.");
  hint("Drop an .hdr or .exr environment map on the window to relight it.");
  action_button(controls, "file.open", "Open…", column(0, 1),
                "An environment map, or another model.");
}

void missing_photos(Controls& controls) {
  const ModelSummary& model = controls.work.model();
  if (const auto& source = model.photo_source; source && source->is_there) {
    hint(fmt::format("Its photos are at {}.", source->scene.string()));
    action_button(controls, "training.toggle", "Train further", column(0, 1),
                  "Load the photos as before, and go on training.");
  } else {
    hint("This model was opened without its photos. With them, it can train further.");
  }
  if (ImGui::Button("Choose its photos…", {column(0, 1), 0})) choose_scene_for_snapshot(controls);
}

}  // namespace

void train_page(Controls& controls) {
  const ModelSummary& model = controls.work.model();
  section(model.name.c_str());
  if (model.is_mesh()) return mesh_section(controls);
  model_switch(controls);
  if (!model.can_train) return missing_photos(controls);
  hint(fmt::format(
      "{} training photos{}", model.training_photos,
      model.held_out_photos > 0 ? fmt::format(", {} held out", model.held_out_photos) : ""));
  action_checkbox(controls, "photos.strip",
                  "See which photos were skipped or fit badly, and leave them out.");
  training_buttons(controls);
  if (model.shows_field()) goal_settings(controls);
  training_progress(controls.work.status());
  training_plots(controls);
  const double speed = controls.work.status().curves->steps_per_second;
  fact("Steps per second", speed > 0 ? fmt::format("{:.0f}", speed) : "–");
  splat_training_section(controls);

  const Scene& scene = *model.setup.scene;
  const std::size_t notes = scene.skipped.size() + scene.notes.size() + scene.warnings.size();
  if (notes > 0) {
    if (fold(fmt::format("Notes from loading ({})", notes).c_str())) hint(loader_notes(scene));
  }
  if (fold("Loading")) photo_settings(controls);
  if (model.shows_field()) {
    if (fold("Camera refinement")) refinement_settings(controls);
    if (fold("Network")) network_settings(controls);
    if (fold("Training settings")) training_settings(controls);
  }
}

}  // namespace hashlight::viewer
