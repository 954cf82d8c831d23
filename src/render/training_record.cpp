#include "hashlight/training_record.h"

#include <vector>

#include "core/checksum.h"
#include "hashlight/renderable.h"
#include "scene/training_frames.h"

namespace hashlight {
namespace {

/// Floats hide the last digits, in which the writers of camera files differ.
std::uint32_t pose_checksum(const Pose& pose) {
  std::vector<float> values;
  for (const Vec3d column : {pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.position}) {
    for (const double value : {column.x, column.y, column.z}) {
      values.push_back(value == 0 ? 0 : static_cast<float>(value));  // Zero has two signs.
    }
  }
  return checksum_of(values);
}

}  // namespace

PhotoId PhotoId::of(const std::string& image, const Pose& pose, const Photo& photo) {
  return {checksum_of(std::filesystem::path(image).stem().string()), pose_checksum(pose),
          photo.checksum != 0 ? photo.checksum : checksum_of(photo.bytes)};
}

TrainingRecord TrainingRecord::unknown() {
  TrainingRecord record;
  record.complete_ = false;
  return record;
}

void TrainingRecord::add(PhotoId photo) {
  const auto [name, pose, content] = photo;
  photos_.insert(photo);
  pairs_.insert({{0, pose, content}, {name, 0, content}, {name, pose, 0}});
}

void TrainingRecord::add(const Scene& scene) {
  for (const Frame* const frame : training_frames(scene)) add(PhotoId::of(*frame));
}

bool TrainingRecord::contains(PhotoId photo) const {
  // Photos without names are not the same for that.
  return contains_as_posed(photo) ||
         (photo.name != 0 && pairs_.contains({photo.name, 0, photo.content}));
}

bool TrainingRecord::contains_as_posed(PhotoId photo) const {
  const auto [name, pose, content] = photo;
  return pairs_.contains({0, pose, content}) || pairs_.contains({name, pose, 0});
}

const TrainingRecord& Renderable::training_record() const {
  static const TrainingRecord record = TrainingRecord::unknown();
  return record;
}

}  // namespace hashlight
