#include "viewer/state/edited_values.h"

#include "camera/world_frame.h"
#include "video/moved_path.h"

namespace hashlight::viewer {

void carry(Crop& crop, const Similarity& move) { crop.box = moved(crop.box, move); }

void carry(CameraPath& path, const Similarity& move) { path = moved(std::move(path), move); }

void carry(std::vector<Measurement>& measurements, const Similarity& move) {
  for (Measurement& one : measurements) one = {move(one.from), move(one.to)};
}

void carry(std::vector<NamedView>& views, const Similarity& move) {
  for (NamedView& view : views) view.camera = moved(view.camera, move);
}

}  // namespace hashlight::viewer
