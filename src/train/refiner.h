#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "hashlight/scene.h"
#include "train/training_photo.h"
#include "train/view_field.h"

namespace hashlight {

/// What one update of the corrections learns, and how fast.
struct RefinementPlan {
  bool poses = false, lens = false, exposure = false, appearance = false;
  float rate = 1;               ///< Multiplies all learning rates.
  float samples_per_batch = 0;  ///< That the gradients were summed over.
};

/// Learns corrections to the training photos' poses, lenses, exposures and appearance, from the
/// gradients that a backend finds. They are so few that Adam runs here, on the host.
///
/// The photos cannot tell a correction that they all share from a change of the field. So that
/// share is taken out, and the field stays where the given cameras put it. Neighbours can still
/// drift together, so any other camera gets the correction that those near it predict.
class Refiner {
 public:
  Refiner() = default;
  /// `frames` must outlive it. Those that have `stored` corrections start from them. `extra` is the
  /// appearance embedding that all photos share.
  Refiner(const std::vector<const Frame*>& frames, const Scene& scene, const Framing& framing,
          const PhotoCorrections& stored = {}, std::vector<float> extra = {});

  void learn(std::span<const PhotoTerms> gradients, const RefinementPlan& plan);
  /// The median angle, in radians, by which the corrections move what a photo shows.
  float typical_pose_change() const;
  /// Returns to the given poses.
  void forget_poses();
  /// Gives each frame's photo its camera, gain and extra inputs.
  void calibrate(std::span<TrainingPhoto> photos) const;
  /// See `Renderable::refined`.
  Camera refined(const Camera& given) const;
  /// The log of the gain that the capture's camera would have had at each view.
  ViewField log_gains() const;
  /// Those that are not zero.
  PhotoCorrections corrections() const;

 private:
  /// Turns and shifts are in the camera's axes, and turns are about a pivot in front of it, at the
  /// distance of the scene. A shift then moves the picture and a turn hardly does, and Adam can
  /// give each its own scale.
  struct Photo {
    const Camera* given;
    Mat3d axes;  ///< As given, in the model's frame.
    Vec3d pivot;
    double distance;
    const std::string* image = nullptr;
    std::size_t lens_owner = 0;  ///< The first photo with the same intrinsics.
    PhotoTerms terms, first_moments, second_moments;

    Vec3d position() const { return pivot + axes.z * distance; }
  };

  using LensKey = std::tuple<int, int, float, float, LensModel, float>;
  using CameraKey = std::pair<LensKey, std::array<double, 6>>;
  static LensKey lens_key(const Intrinsics& k);
  static CameraKey camera_key(const Camera& camera);

  Photo place(const Camera& camera, double distance) const;
  template <typename Value>
  ViewField field_of(Value value) const;
  Camera corrected(const Photo& photo) const;
  void remove_shared_motion();
  void remove_mean(int term);

  std::vector<Photo> photos_;
  // The first of the photos that has each.
  std::map<LensKey, std::size_t> by_lens_;
  std::map<CameraKey, std::size_t> by_camera_;
  Framing framing_;
  std::vector<float> extra_;
  int updates_ = 0;
  double mean_distance_ = 0;

  /// In the model's axes. They are fitted when a camera first needs them.
  struct Drift {
    ViewField turn, shift;
  };
  mutable std::optional<Drift> drift_;
};

}  // namespace hashlight
