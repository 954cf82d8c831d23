#pragma once

#include "hashlight/evaluation.h"

namespace hashlight {

/// In dB. Equal pictures get 100, as JSON has no infinity.
double psnr_of(double mean_squared_error);

/// Whether its mask leaves nothing to score.
bool is_wholly_masked(const Photo& photo);

/// Compares a picture with a photo of the same size, both over `background`. The picture is first
/// rounded to 8 bits, so that the score is that of its screenshot. Masked pixels count for nothing.
///
/// SSIM is that of Wang et al. (2004): an 11×11 Gaussian window with σ = 1.5, wherever it fits,
/// averaged over the three channels. A smaller picture gets a smaller window.
Score score(const Picture& picture, const Photo& photo, Vec3 background);

}  // namespace hashlight
