#include <fmt/format.h>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight::viewer {
namespace {

void path_shape(Controls& controls) {
  static constexpr Choice<PathCurve> kCurves[] = {
      {PathCurve::kThroughKeys, "Spline", "A smooth curve through every key."},
      {PathCurve::kCubic, "Cubic B-spline", "Only comes near the keys: instant-ngp's default."},
      {PathCurve::kQuadratic, "Quadratic B-spline", "Straight, with rounded corners."},
      {PathCurve::kStraight, "Linear", "Straight from key to key."},
      {PathCurve::kJumps, "Constant", "Stands at each key, then jumps to the next."}};
  Undoable<CameraPath>& path = controls.path.path;
  if (double seconds = path->seconds(); slider("Duration", seconds, {0.5, 300, true}, "%.1f s",
                                               "Changes the pace of the whole path.")) {
    path.edit().stretch_to(seconds);
  }
  if (PathCurve curve = path->curve;
      drop_down("Interpolation", curve, kCurves, "How the camera gets from key to key.")) {
    path.edit().curve = curve;
  }
  if (bool loop = path->loop; checkbox("Loop", loop, "Return to the first key, without a seam.")) {
    path.edit().loop = loop;
  }
}

void selected_key(Controls& controls) {
  PathEditor& editor = controls.path;
  const int key = editor.selected();
  section(fmt::format("Key {} of {}", key + 1, editor.count()).c_str());
  action_button(controls, "path.set_key", "Set to view", column(0, 3),
                "Give this key the current camera, field of view and focus.");
  action_button(controls, "path.split", "Split", column(1, 3), "Add a key where the playhead is.");
  action_button(controls, "path.remove_key", "Remove", column(2, 3), "Remove this key.");
  if (key >= editor.count()) return;  // It was just removed.
  gizmo_buttons(controls);

  const Range<double> gaps{PathEditor::kShortestGap, 60, true};
  if (key > 0) {
    double gap = editor.time_of(key) - editor.time_of(key - 1);
    if (slider("Reached in", gap, gaps, "%.2f s", "The time from the key before.")) {
      editor.set_gap(key, gap);
    }
  } else if (double gap = editor.get().closing_seconds;
             editor.get().loop &&
             slider("Reached in", gap, gaps, "%.2f s", "The time from the last key.")) {
    editor.path.edit().closing_seconds = gap;
  }
}

void path_lens(Controls& controls) {
  static constexpr Choice<LensModel> kLenses[] = {{LensModel::kPinhole, "Perspective"},
                                                  {LensModel::kFisheye, "Fisheye"},
                                                  {LensModel::kPanorama, "Panorama"}};
  if (LensModel lens = controls.path.get().lens;
      drop_down("Projection", lens, kLenses, "For the whole video.")) {
    controls.path.path.edit().lens = lens;
  }
  optics_settings(controls);
  hint("A key takes these when it is added or set.");
}

void video_quality(VideoOptions& video) {
  slider("Samples", video.render.samples_per_pixel, {1, Preferences::kMostSamples, true}, "%d",
         "Rays a pixel. More give smoother edges and blur, and take longer.");
  {
    const Blocked blocked(
        video.render.samples_per_pixel > 1 ? nullptr : "This takes more than one sample a pixel.");
    slider("Motion blur", video.shutter, {0, 1}, video.shutter > 0 ? "%.2f" : "None",
           "The share of each frame's time that the shutter is open. Films use 0.5.");
  }
  slider("CRF", video.crf, {0, 40}, "%d",
         "H.264's constant rate factor. At 18 no loss shows; higher makes a smaller file.");
  checkbox("Stabilize the camera", video.smooth_camera, "Rounds off jolts in the path.");
  checkbox("Transparent frames", video.transparent,
           "PNG and EXR frames keep their alpha instead of getting the background.");
}

void video_settings(Controls& controls) {
  VideoOptions& video = controls.video;
  size_fields(video.width, video.height);
  slider("Frame rate", video.frames_per_second, {1, 120}, "%.0f fps",
         "Ctrl+click to type a number.");
  const Action& action = action_by_id("export.video");
  const bool ready = action.available(controls);
  const Blocked blocked(action.obstacle(controls));
  const std::string text =
      ready ? fmt::format("Export {} frames…", count_frames(controls.path.get(), video))
            : "Export…";
  if (main_button(text.c_str(), column(0, 1))) action.perform(controls);
  tooltip("Write an MP4 video, or PNG or EXR frames.", action.key);
}

}  // namespace

void path_page(Controls& controls) {
  section("Camera path");
  if (controls.path.count() == 0) {
    hint("Move to a view and add a key, then to the next. The camera will fly through them.");
  }
  action_button(controls, "path.add_key", "Add a key", column(0, 3),
                "Add the current view after the selected key.");
  action_button(controls, "path.automatic", "Automatic", column(1, 3),
                "Replace the path by an orbit, a sweep or a walk that stays among the photos.");
  action_button(controls, "path.orbit", "Orbit", column(2, 3),
                "Replace the path by a circle around the point in the middle.");
  action_button(controls, "path.open", "Open…", column(0, 4),
                "Open a path of Hashlight's, instant-ngp's or nerfstudio's.");
  action_button(controls, "path.save", "Save…", column(1, 4), "Save the path as JSON.");
  action_button(controls, "path.clear", "Clear", column(2, 4), "Remove all keys.");
  action_button(controls, "edit.undo", "Undo", column(3, 4), "Take back the last change.");
  if (controls.path.count() > 1) path_shape(controls);
  if (controls.path.count() > 0) selected_key(controls);

  section("Video");
  video_settings(controls);
  if (fold("Lens")) path_lens(controls);
  if (fold("Quality")) video_quality(controls.video);
}

}  // namespace hashlight::viewer
