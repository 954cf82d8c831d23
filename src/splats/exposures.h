#pragma once

#include <span>
#include <vector>

#include "hashlight/camera.h"
#include "splats/model/loss.h"
#include "train/view_field.h"

namespace hashlight::splats {

/// Learns each photo's exposure and white balance while the splats train. No splat file holds them,
/// so the part that follows the view is in the end left to the harmonics, which give it to new
/// views too. Only the part that nearby photos do not predict stays a gain.
class Exposures {
 public:
  /// `unit` is as in `ViewField`, in the dataset's units.
  Exposures(std::span<const Camera> cameras, float unit);

  /// From the splats' colours to the photo's.
  Vec3 gain(int photo) const;
  /// The same for a view that has the exposure which the photos around it predict.
  Vec3 gain_at(const Camera& camera) const;
  /// Takes the sums of a picture that had that gain.
  void learn(int photo, const Tally& tally);
  /// Sets the gains from what has been learnt. `baked` is the share of the predictable part that
  /// they leave out.
  void settle(float baked);

 private:
  std::vector<ViewField::Sample> learnt_;  ///< Their values are the logs of gains.
  std::vector<Vec3> log_gains_;
  ViewField predicted_;
  float baked_ = 0;
  float unit_;
};

}  // namespace hashlight::splats
