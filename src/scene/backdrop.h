// What the training photos show behind their subject.
#pragma once

#include "hashlight/scene.h"

namespace hashlight {

/// Whether a training photo is cut out by alpha or by a mask, and so shows no surroundings.
bool is_any_photo_cut_out(const Scene& scene);
/// Whether there are training photos, and nine in ten are cut out. The object may fill the others.
bool is_cut_out(const Scene& scene);

/// Whether the training photos are opaque and show their subject against plain black, as a video of
/// a render does. Nothing places such black, so a model that had to make it solid would hang it
/// anywhere, even in front of the subject.
bool has_black_backdrop(const Scene& scene);

}  // namespace hashlight
