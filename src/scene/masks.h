// Telling masks that outline an object from masks that blot something out.
#pragma once

#include <span>

#include "hashlight/scene.h"

namespace hashlight {

/// Whether the masks of these frames, one or more, are the silhouettes of one object.
bool masks_outline_object(std::span<const Frame> frames);

/// Records and notes how the scene's masks were read. Around an object, a training photo that is
/// not cut out would teach its background as fog, so it is skipped.
void settle_masks(MaskMeaning meaning, Scene& scene);

}  // namespace hashlight
