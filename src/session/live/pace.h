#pragma once

#include "hashlight/device.h"

namespace hashlight::live {

/// How the worker shares one device among training, frames and measuring. Times are in seconds.
struct Pace {
  /// What a frame may cost while the camera moves.
  double follow_seconds;
  /// Such a frame of a field takes steps along its rays that are this many times as long.
  float follow_step_scale;
  /// With the camera at rest, training gets this many times what a frame costs, and at least the
  /// time below.
  double training_per_frame;
  double shortest_refresh;
  /// How long training runs before commands are heard. A GPU runs dry at the end of each slice.
  /// A slice of no time is one step; any longer one queues several, which a frame must wait for.
  double slice_at_rest, slice_while_moving;
  /// For one estimate of the held-out PSNR.
  int held_out_rays;
  /// How often the samples of a noisy model's picture are raised fourfold while the camera rests.
  int refinements;
  /// Of fitting. Each preview takes a new path-traced model.
  double between_asset_previews;
  /// How often the pixels of a moving picture may be halved.
  int coarsest_level = 12;

  /// On a GPU, a slice and a frame together fit one refresh of a 60 Hz screen.
  static Pace of(const DeviceInfo& device) {
    return device.backend == "cuda" ? Pace{0.006, 2, 20, 0.1, 0.01, 0, 1 << 17, 4, 2}
                                    : Pace{1.0 / 20, 1, 7, 0.1, 0.005, 0.005, 1 << 13, 2, 10};
  }
};

}  // namespace hashlight::live
