#pragma once

#include "session/open_model.h"

namespace hashlight {

struct View;

/// The PSNR of the shown model on about `rays` pixels of the view's photo, in an even lattice.
/// Splats look different at another size, so they are drawn in full. The photos show all of the
/// scene, so the crop box does not count.
double sparse_psnr(const OpenModel& model, const View& view, int rays, Vec3 background);

}  // namespace hashlight
