#include "viewer/tools/overlay.h"

#include <algorithm>
#include <utility>

#include "camera/lens.h"
#include "camera/sub_camera.h"
#include "scene/sightings.h"

namespace hashlight::viewer {
namespace {

/// A lens that sees sideways bends a line, which is then drawn in this many pieces.
constexpr int kBentLinePieces = 16;

/// Hidden specks lie many deep.
constexpr float kHiddenSpeckOpacity = 0.1F;

float opacity_of(Behind behind) {
  return behind == Behind::kDim ? 0.5F : behind == Behind::kFaint ? 0.22F : 0;
}

ImVec2 to_imgui(Vec2 place) { return {place.x, place.y}; }

}  // namespace

Overlay::Overlay(const Camera& camera, const Area& area, std::vector<Mark>& marks)
    : camera_(resized(camera, static_cast<int>(area.size.x), static_cast<int>(area.size.y))),
      area_(area),
      list_(ImGui::GetBackgroundDrawList()),
      marks_(marks) {
  list_->PushClipRect(area.corner, area.end());
}

Overlay::~Overlay() {
  list_->PopClipRect();
  // A rim has the depth of what it surrounds, and stays under it.
  std::ranges::stable_sort(marks_, std::greater(),
                           [](const Mark& mark) { return mark.from.z + mark.to.z; });
}

std::optional<Vec2> Overlay::project(Vec3d point) const {
  const std::optional<Vec3> end = to_mark(point);
  if (!end) return std::nullopt;
  return Vec2{area_.corner.x + end->x, area_.corner.y + end->y};
}

double Overlay::length_at(Vec3d point, float on_screen) const {
  const Intrinsics& in = camera_.intrinsics;
  return length_of_pixels(in, on_screen, std::abs(depth_of(in.lens, to_camera(point))));
}

Camera Overlay::camera_at(Vec2 place) const {
  return part_of(camera_, static_cast<int>(place.x - area_.corner.x),
                 static_cast<int>(place.y - area_.corner.y), 1, 1);
}

void Overlay::line(Vec3d from, Vec3d to, ImU32 color, float thickness, Behind behind) const {
  Vec3 a = to_camera(from), b = to_camera(to);
  const bool bent = sees_sideways(camera_.intrinsics.lens);
  if (!bent) {
    // Cuts off what is behind the camera.
    const float near = -1e-3F * std::max(length(a), length(b));
    if (a.z > b.z) std::swap(a, b);
    if (a.z >= near) return;
    if (b.z > near) b = a + (b - a) * ((near - a.z) / (b.z - a.z));
  }
  const int pieces = bent ? kBentLinePieces : 1;
  Vec3 start = to_picture(a);
  for (int piece = 1; piece <= pieces; ++piece) {
    const Vec3 end = to_picture(a + (b - a) * (static_cast<float>(piece) / pieces));
    const bool wraps_around = bent && std::abs(start.x - end.x) > area_.size.x / 2;
    if (!wraps_around)
      marks_.push_back({start, end, thickness * em(0.035F), opacity_of(behind), color});
    start = end;
  }
}

void Overlay::box(const CropBox& box, ImU32 color, float thickness, Behind behind) const {
  const auto corner = [&](int bits) {
    const Vec3d side = Vector3<int>{bits & 1, bits >> 1 & 1, bits >> 2}.as<double>() - 0.5;
    return box.center + box.axes * (side * box.size);
  };
  for (int bits = 0; bits < 8; ++bits) {
    for (const int axis : {1, 2, 4}) {
      if ((bits & axis) == 0) line(corner(bits), corner(bits | axis), color, thickness, behind);
    }
  }
}

void Overlay::frustum(const Pose& pose, Vec2 half_size, double depth, ImU32 color,
                      Behind behind) const {
  const auto on_picture = [&](double x, double y) {
    return pose.position + pose.rotation * (Vec3d{x * half_size.x, y * half_size.y, -1} * depth);
  };
  const Vec3d corners[] = {on_picture(-1, 1), on_picture(1, 1), on_picture(1, -1),
                           on_picture(-1, -1)};
  for (int i = 0; i < 4; ++i) {
    line(pose.position, corners[i], color, 1, behind);
    line(corners[i], corners[(i + 1) % 4], color, i == 0 ? 2.5F : 1, behind);
  }
}

void Overlay::point(Vec3d at, float radius, ImU32 color, Behind behind) const {
  const std::optional<Vec3> end = to_mark(at);
  if (!end) return;
  marks_.push_back({*end, *end, radius + em(0.1F), opacity_of(behind), kRimColor});
  marks_.push_back({*end, *end, radius, opacity_of(behind), color});
}

void Overlay::speck(Vec3d at, double size, ImU32 color) const {
  std::optional<Vec3> end = to_mark(at);
  if (!end) return;
  const auto pixels = static_cast<float>(size / length_of_pixels(camera_.intrinsics, 1, end->z));
  end->z = std::max(end->z - static_cast<float>(size), end->z / 2);
  marks_.push_back(
      {*end, *end, std::clamp(0.2F * pixels, em(0.1F), em(0.25F)), kHiddenSpeckOpacity, color});
}

void Overlay::dot(Vec2 place, float radius, ImU32 color) const {
  list_->AddCircleFilled(to_imgui(place), radius + em(0.1F), kRimColor);
  list_->AddCircleFilled(to_imgui(place), radius, color);
}

void Overlay::label(Vec2 place, Vec2 anchor, const std::string& text) const {
  const ImVec2 padding{em(0.5F), em(0.25F)}, words = ImGui::CalcTextSize(text.c_str());
  const ImVec2 size{words.x + 2 * padding.x, words.y + 2 * padding.y};
  const ImVec2 corner{std::floor(place.x - anchor.x * size.x),
                      std::floor(place.y - anchor.y * size.y)};
  list_->AddRectFilled(corner, Area{corner, size}.end(), IM_COL32(20, 21, 24, 200), em(0.25F));
  list_->AddText({corner.x + padding.x, corner.y + padding.y}, ImGui::GetColorU32(ImGuiCol_Text),
                 text.c_str());
}

Vec3 Overlay::to_camera(Vec3d point) const { return seen_from(camera_.pose, point); }

std::optional<Vec3> Overlay::to_mark(Vec3d point) const {
  const Vec3 local = to_camera(point);
  if (!(depth_of(camera_.intrinsics.lens, local) > 1e-3F * length(local))) return std::nullopt;
  return to_picture(local);
}

Vec3 Overlay::to_picture(Vec3 local) const {
  const Vec2 pixel = hashlight::project(camera_.intrinsics, local);
  return {pixel.x, pixel.y, depth_of(camera_.intrinsics.lens, local)};
}

}  // namespace hashlight::viewer
