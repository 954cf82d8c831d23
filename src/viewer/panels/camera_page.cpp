#include <fmt/format.h>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight::viewer {
namespace {

void movement_settings(Controls& controls) {
  static constexpr Choice<bool> kWays[] = {
      {false, "Orbit", "Dragging circles the point in the middle. Double-click to choose it.", "F"},
      {true, "Fly", "Dragging looks around. W, A, S, D, Space and C move.", "F"}};
  Navigation& navigation = controls.navigation;
  segments(navigation.flying, kWays, 2);
  slider("Speed", navigation.speed, {0.01F, 20, true}, "%.2f",
         "Of W, A, S, D, Space and C. Shift is five times as fast.");

  const Choice<Vec3d> axes[] = {{normalize(controls.work.model().framing.up), "Automatic"},
                                {{1, 0, 0}, "+X"},
                                {{-1, 0, 0}, "−X"},
                                {{0, 1, 0}, "+Y"},
                                {{0, -1, 0}, "−Y"},
                                {{0, 0, 1}, "+Z"},
                                {{0, 0, -1}, "−Z"}};
  if (Vec3d up = navigation.up(); drop_down("Up", up, axes, "The axis that orbits turn about.")) {
    navigation.set_up(up);
  }
  checkbox("Smooth movement", controls.preferences.smooth_camera,
           "The camera glides to where you take it.");
  action_button(controls, "camera.reset", "Reset the view", column(0, 1),
                "Return to the first view.");
}

void lens_settings(Controls& controls) {
  static constexpr Choice<LensModel> kLenses[] = {
      {LensModel::kPinhole, "Perspective", "An ordinary camera."},
      {LensModel::kOrthographic, "Orthographic", "Parallel rays, as in a plan or an elevation."},
      {LensModel::kFisheye, "Fisheye", "Equal angles take equal space."},
      {LensModel::kPanorama, "Panorama", "All around, as a 360° photo."}};
  Optics& optics = controls.navigation.optics;
  drop_down("Projection", optics.lens, kLenses, "How directions become pixels.");
  optics_settings(controls);
}

void photo_stepper(Controls& controls) {
  PhotoBrowser& photos = controls.photos;
  const Frame* const frame = photos.current();
  int number = photos.index() + 1;
  if (slider("Photo", number, {1, photos.count()}, fmt::format("%d of {}", photos.count()).c_str(),
             "Look from where a photo was taken.")) {
    photos.go_to(number - 1);
  }
  action_button(controls, "photo.previous", "Previous", column(0, 2), "Go to the photo before.");
  action_button(controls, "photo.next", "Next", column(1, 2), "Go to the photo after.");
  action_button(controls, "photo.compare", "Compare", column(0, 2),
                "The nearest photo beside the model's picture. Drag to move the divide.");
  action_button(controls, "photo.error", "Error map", column(1, 2),
                "Where the model's picture differs from the nearest photo.");
  if (frame != nullptr) hint("At " + frame->image);
}

void pose_facts(const Navigation& navigation) {
  const auto numbers = [](Vec3d v) { return fmt::format("{:.3f}, {:.3f}, {:.3f}", v.x, v.y, v.z); };
  fact("Position", numbers(navigation.pose().position));
  fact("Target", numbers(navigation.target()));
  fact("Up", numbers(navigation.up()));
  if (ImGui::Button("Copy as a matrix", {column(0, 1), 0})) {
    const auto& [r, p] = navigation.pose();
    ImGui::SetClipboardText(
        fmt::format("[[{}, {}, {}, {}], [{}, {}, {}, {}], [{}, {}, {}, {}], [0, 0, 0, 1]]", r.x.x,
                    r.y.x, r.z.x, p.x, r.x.y, r.y.y, r.z.y, p.y, r.x.z, r.y.z, r.z.z, p.z)
            .c_str());
  }
  tooltip("Camera to world, as a frame's transform_matrix in transforms.json.");
}

}  // namespace

void focus_slider(Controls& controls, const char* label) {
  Navigation& navigation = controls.navigation;
  const double size = navigation.scene_size();
  double distance = navigation.keyframe().focus_distance;
  if (slider(label, distance, {0.02 * size, 20 * size, true}, "%.3f",
             "From the camera. Shift+click on a surface sets it.")) {
    navigation.focus_at(distance);
  }
}

void optics_settings(Controls& controls) {
  Optics& optics = controls.navigation.optics;
  if (controls.lens() != LensModel::kPanorama) {
    slider("Field of view", optics.field_of_view,
           {Navigation::kNarrowestView, Navigation::kWidestView}, "%.0f°",
           "From the top of the picture to its bottom.");
  }
  const auto widest = static_cast<float>(0.1 * controls.navigation.scene_size());
  slider("Aperture", optics.aperture, {0, widest}, optics.aperture > 0 ? "%.4f" : "No blur",
         "The lens's radius. A wide one blurs what is out of focus.");
  if (optics.aperture <= 0) return;
  focus_slider(controls, "Focus");
  checkbox("Focus on the orbit's centre", optics.autofocus,
           "Double-click on a surface to put the centre there.");
}

void camera_page(Controls& controls) {
  section("Movement");
  movement_settings(controls);
  section("Lens");
  lens_settings(controls);
  if (controls.photos.count() > 0) {
    section("Photos");
    photo_stepper(controls);
  }
  named_views(controls);
  if (fold("Coordinates")) pose_facts(controls.navigation);
}

}  // namespace hashlight::viewer
