#include "viewer/panels/photo_strip.h"

#include <fmt/format.h>

#include "viewer/panels/widgets.h"
#include "viewer/state/needs.h"
#include "viewer/state/thumbnails.h"

namespace hashlight::viewer {
namespace {

using PhotoState = ReviewedPhoto::State;

void strip_header(Controls& controls) {
  const PhotoStrip& strip = controls.strip;
  action_button(controls, "photos.score", "Score", em(3.6F),
                "Estimate the PSNR of each photo again, from a sample of its pixels.");
  ImGui::SameLine();
  action_button(controls, "photos.untick_bad", "Untick bad fits", em(7.6F),
                "Those whose PSNR is far below the others': blurred, moved or wrongly posed.");
  ImGui::SameLine();
  action_button(
      controls, "photos.apply", "Apply", em(3.6F),
      "Leave the unticked photos out from now on. Start over to forget what they taught.");
  const auto tell = [&](PhotoState state, const char* words, const ImVec4& color) {
    if (strip.count(state) == 0) return;
    ImGui::SameLine(0, em(1));
    ImGui::TextColored(color, "%d %s", strip.count(state), words);
  };
  const ImVec4& plain = ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled);
  tell(PhotoState::kFitsBadly, strip.count(PhotoState::kFitsBadly) == 1 ? "bad fit" : "bad fits",
       kErrorColor);
  tell(PhotoState::kLeftOut, "left out", plain);
  tell(PhotoState::kSkipped, "skipped", kErrorColor);
  tell(PhotoState::kTrains, strip.scores.empty() ? "for training" : "fit well", plain);
  tell(PhotoState::kHeldOut, "held out", kHeldOutColor);
}

const char* why_not_ticked(const Controls& controls, PhotoState state) {
  if (state == PhotoState::kSkipped) return "It could not be loaded.";
  if (state == PhotoState::kHeldOut) return "It is held out, to measure the model with.";
  return needs_training_photos(controls);
}

void photo_tick(Controls& controls, const ReviewedPhoto& photo) {
  PhotoNames& unticked = controls.strip.unticked;
  const char* const obstacle = why_not_ticked(controls, photo.state);
  {
    const Blocked blocked(obstacle);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    if (bool used = obstacle == nullptr && !unticked.contains(photo.name);
        checkbox("##used", used, "Train on this photo. Apply makes a change count.")) {
      if (unticked.erase(photo.name) == 0) unticked.insert(photo.name);
    }
    ImGui::PopStyleVar();
  }
  const bool is_amiss =
      photo.state == PhotoState::kFitsBadly || photo.state == PhotoState::kSkipped;
  const std::string caption = photo.state == PhotoState::kSkipped   ? "Skipped"
                              : photo.state == PhotoState::kLeftOut ? "Left out"
                              : photo.psnr ? fmt::format("{:.1f} dB", *photo.psnr)
                                           : "–";
  ImGui::SameLine();
  ImGui::TextColored(is_amiss ? kErrorColor
                     : photo.state == PhotoState::kHeldOut
                         ? kHeldOutColor
                         : ImGui::GetStyleColorVec4(ImGuiCol_Text),
                     "%s", caption.c_str());
}

}  // namespace

void PhotoStripPanel::draw(Controls& controls) {
  if (std::exchange(model_, controls.work.model().serial) != controls.work.model().serial) {
    thumbnails_.clear();
  }
  strip_header(controls);
  const std::vector<ReviewedPhoto>& photos = controls.strip.photos;
  const ImVec2 size{em(6.5F), em(4.5F)};
  const float pitch = size.x + em(0.5F);
  ImGui::SetNextWindowContentSize({pitch * static_cast<float>(photos.size()), 0});
  if (ImGui::BeginChild("photos", {0, 0}, false,
                        ImGuiWindowFlags_HorizontalScrollbar | ImGuiWindowFlags_NoNav |
                            ImGuiWindowFlags_NoScrollWithMouse)) {
    const float wheel = ImGui::GetIO().MouseWheel + ImGui::GetIO().MouseWheelH;
    if (ImGui::IsWindowHovered() && wheel != 0) {
      ImGui::SetScrollX(ImGui::GetScrollX() - wheel * pitch);
    }
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const float right = ImGui::GetScrollX() + ImGui::GetWindowWidth();
    const int end = std::min(static_cast<int>(right / pitch) + 1, static_cast<int>(photos.size()));
    for (int i = static_cast<int>(ImGui::GetScrollX() / pitch); i < end; ++i) {
      ImGui::PushID(i);
      draw_card(controls, photos[i], {{start.x + pitch * static_cast<float>(i), start.y}, size});
      ImGui::PopID();
    }
  }
  ImGui::EndChild();
}

void PhotoStripPanel::draw_card(Controls& controls, const ReviewedPhoto& photo,
                                const Area& picture) {
  const Frame* const frame = photo.frame ? &controls.work.scene()->frames[*photo.frame] : nullptr;
  if (frame != nullptr && !frame->photo.bytes.empty() && !thumbnails_.contains(photo.name)) {
    thumbnails_.try_emplace(photo.name, thumbnail_of(frame->photo, 96));
  }
  ImGui::SetCursorScreenPos(picture.corner);
  ImGui::BeginGroup();
  if (ImGui::InvisibleButton("photo", picture.size) && frame != nullptr) {
    controls.photos.go_to(*photo.frame);
    controls.photos.show(PhotoView::kWipe);
  }
  tooltip(photo.name + '\n' +
          (frame != nullptr ? "Click to compare it with the model." : "Skipped: " + photo.reason));
  if (const auto found = thumbnails_.find(photo.name); found != thumbnails_.end()) {
    found->second.draw(picture, controls.strip.unticked.contains(photo.name) ? 0.35F : 1);
  } else {
    empty_picture(picture, std::filesystem::path(photo.name).filename());
  }
  const bool is_current = frame != nullptr && frame == controls.photos.current();
  if (is_current || photo.state == PhotoState::kFitsBadly) {
    picture_rim(picture, is_current ? kAccentColor : kErrorColor);
  }
  photo_tick(controls, photo);
  ImGui::EndGroup();
}

}  // namespace hashlight::viewer
