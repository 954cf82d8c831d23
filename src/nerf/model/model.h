#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hashlight/camera.h"
#include "hashlight/framing.h"
#include "hashlight/render.h"
#include "hashlight/training_record.h"
#include "hashlight/workspace.h"
#include "nerf/model/config.h"
#include "train/given_cameras.h"
#include "train/photo_terms.h"
#include "train/view_field.h"

namespace hashlight {

/// What training needs in order to go on exactly. Each array is in `NetworkLayout`'s order.
struct OptimizerState {
  std::int64_t steps = 0;      ///< Since the moments were zero.
  std::vector<float> weights;  ///< The latest ones, which `Model::weights` averages.
  std::vector<float> first_moments, second_moments;
};

/// Everything about a model but its large arrays.
struct ModelInfo {
  Config config;
  Framing framing;
  Camera home_view;
  std::optional<CropBox> crop;
  bool hdr = false;          ///< Colours come from an exponential, not a sigmoid.
  std::vector<float> extra;  ///< The `Config::extra_inputs` values that every ray gets.
  std::int64_t step = 0;
  PhotoCorrections corrections;
  GivenCameras given_cameras;  ///< That `corrections` apply to.
  TrainingRecord trained_on = TrainingRecord::unknown();
  ViewField log_gains;  ///< The exposure of each view; empty if the photos' were not corrected.
  Workspace workspace;
};

/// A radiance field in host memory, independent of any backend: the content of a snapshot.
struct Model {
  ModelInfo info;
  std::vector<float> weights;  ///< The ones to render, in `NetworkLayout`'s order.
  /// The optical thickness of each cell in `OccupancyShape`'s order, negative where no camera
  /// looks. Empty before training, when all space counts as empty.
  std::vector<float> occupancy;
  std::optional<OptimizerState> optimizer;
};

}  // namespace hashlight
