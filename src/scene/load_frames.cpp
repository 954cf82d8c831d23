#include "scene/load_frames.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "core/checksum.h"
#include "core/fail.h"
#include "device/parallel.h"
#include "image/codec/codec.h"
#include "image/photo.h"
#include "scene/depth.h"
#include "scene/frame_files.h"
#include "scene/memory_plan.h"
#include "scene/pose_correction.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// Resizing a photo whose camera states no size moves the principal point along the diagonal.
bool seems_resized(const Intrinsics& camera) {
  const float x = camera.cx / static_cast<float>(camera.width) - 0.5F;
  const float y = camera.cy / static_cast<float>(camera.height) - 0.5F;
  return std::min(x, y) > 0.15F || std::max(x, y) < -0.15F;
}

/// One frame on its way in.
class FrameLoader {
 public:
  FrameLoader(const fs::path& folder, const FrameDescription& stated, FrameFiles files,
              const SceneOptions& options)
      : folder_(folder), stated_(stated), files_(std::move(files)), options_(options) {
    frame_.image = files_.name;
    frame_.split = stated.split;
    frame_.camera.pose = corrected(stated.pose, options.poses);
    frame_.camera.motion = stated.motion;
    if (stated.motion) frame_.camera.motion->end = corrected(stated.motion->end, options.poses);
  }

  FrameSize size() const {
    if (files_.photo.empty()) return {};
    const PhotoHeader photo = probe_photo(folder_ / files_.photo);
    if (files_.depth.empty()) return {photo};
    const PhotoHeader depth = probe_photo(folder_ / files_.depth);
    return {photo, depth.width > 0 ? depth : photo};
  }

  void load(int downscale, bool photo_optional) {
    try {
      if (files_.photo.empty()) {
        load_without_photo(downscale, photo_optional);
      } else {
        load_with_photo(downscale);
      }
    } catch (const Error& error) {
      problem_ = error.what();
      files_.remarks.clear();
    }
  }

  const std::string& name() const { return files_.name; }
  const Remarks& remarks() const { return files_.remarks; }

  void move_into(Scene& scene) {
    if (problem_.empty()) {
      scene.frames.push_back(std::move(frame_));
    } else {
      scene.skipped.push_back({frame_.image, problem_});
    }
  }

 private:
  void remark(std::string_view text) { files_.remarks.push_back(text); }

  void load_with_photo(int downscale) {
    const std::vector<std::uint8_t> file = read_photo_file(folder_ / files_.photo);
    Photo photo = decode_as_posed(file);
    const StatedIntrinsics& stated = stated_.intrinsics;
    const int width = photo.width;
    const int height = photo.height;
    frame_.camera.intrinsics = fit_intrinsics(stated, width, height, downscale);
    if (!has_stated_shape(stated, width, height)) {
      remark("differ in shape from their cameras; taken as stretched, not cropped");
    } else if (stated.width.value_or(width) != width || stated.height.value_or(height) != height) {
      remark("differ in size from their cameras; the intrinsics were rescaled");
    } else if (!stated.width && !stated.height && seems_resized(frame_.camera.intrinsics)) {
      remark(
          "have their principal point far from the middle, and their cameras state no size; if "
          "they were resized after posing, use the originals");
    }
    note_origin(width, height, downscale);
    apply_companions(photo);
    frame_.photo = downscaled(std::move(photo), downscale);
    frame_.photo.checksum = checksum_of(file);
    if (!files_.depth.empty()) add_depth();
  }

  void note_origin(int width, int height, int downscale) {
    const auto located = [&](const fs::path& file) {
      return file.empty() ? file : fs::absolute(folder_ / file);
    };
    frame_.origin = {.width = width,
                     .height = height,
                     .downscale = downscale,
                     .mask = located(files_.mask),
                     .depth = located(files_.depth),
                     .depth_unit = stated_.depth_unit,
                     .retouching = stated_.retouching};
    if (stated_.image_circle) {
      frame_.origin.image_circle = *stated_.image_circle / stated_.intrinsics.width.value_or(width);
    }
  }

  /// Posing tools differ on whether they obey EXIF. Only the stated size can tell.
  Photo decode_as_posed(const std::vector<std::uint8_t>& file) {
    Photo photo = decode_photo(file, {.straight_exr = stated_.retouching.straight_exr});
    const StatedIntrinsics& stated = stated_.intrinsics;
    const bool lies_across = !has_stated_shape(stated, photo.width, photo.height) &&
                             has_stated_shape(stated, photo.height, photo.width);
    const int orientation = exif_orientation(file);
    if (orientation == 1 && !lies_across) return photo;
    if (orientation == 1) {
      Photo unturned = decode_photo(file, {.unturned = true});
      if (unturned.width == photo.width) return photo;
      remark("were left as the sensor lay, to fit their cameras");
      return unturned;
    }
    if (swaps_sides(orientation) && lies_across) {
      remark("were turned as their EXIF tag asks, to fit their cameras");
      return oriented(photo, orientation);
    }
    remark("have an EXIF orientation, which was not applied");
    return photo;
  }

  /// Masks come last, since the other changes would erase their marks.
  void apply_companions(Photo& photo) const {
    const auto with_image = [&](const fs::path& file, auto apply) {
      if (file.empty()) return;
      const Photo image = load_photo(folder_ / file);
      try {
        apply(image);
      } catch (const Error& error) {
        fail("{}: {}", file.generic_string(), error.what());
      }
    };
    with_image(files_.alpha, [&](const Photo& image) { replace_alpha(photo, image); });
    retouch(photo, stated_.retouching);
    with_image(files_.mask, [&](const Photo& mask) {
      if (options_.masks == MaskMeaning::kObject) {
        cut_out(photo, mask);
      } else {
        apply_mask(photo, mask, MaskPolarity::kBlackIsIgnored);
      }
    });
    with_image(files_.dynamic_mask,
               [&](const Photo& mask) { apply_mask(photo, mask, MaskPolarity::kBlackIsKept); });
    if (frame_.origin.image_circle) mask_outside_circle(photo, *frame_.origin.image_circle);
  }

  /// A photo is worth keeping without its depth.
  void add_depth() {
    try {
      const fs::path file = folder_ / files_.depth;
      std::optional<double>& unit = frame_.origin.depth_unit;
      if (options_.depth_scale != 1) {
        unit = options_.depth_scale * unit.value_or(usual_depth_unit(file));
      }
      frame_.depth = load_depth(file, unit, frame_.photo);
    } catch (const Error&) {
      remark("have a depth map that is undecodable or of another shape, and go without it");
    }
  }

  void load_without_photo(int downscale, bool photo_optional) {
    const StatedIntrinsics& stated = stated_.intrinsics;
    if (!photo_optional || !stated.width || !stated.height) {
      fail("missing (tried {}); {}", files_.tried,
           photo_optional ? "restore it or state its size" : "restore it or correct its path");
    }
    const auto whole = [](double side) {
      return static_cast<int>(std::lround(std::clamp(side, 0.0, 1e9)));
    };
    const int width = whole(*stated.width);
    const int height = whole(*stated.height);
    check_photo_size(width / downscale, height / downscale);
    note_origin(width, height, downscale);
    frame_.camera.intrinsics = fit_intrinsics(stated, width, height, downscale);
  }

  const fs::path& folder_;
  const FrameDescription& stated_;
  FrameFiles files_;
  const SceneOptions& options_;
  Frame frame_;
  std::string problem_;  ///< Why it is skipped.
};

void note_remarks(const std::vector<FrameLoader>& loaders, std::vector<std::string>& notes) {
  std::map<std::string_view, std::vector<std::string_view>> images;
  for (const FrameLoader& loader : loaders) {
    for (const std::string_view remark : loader.remarks()) images[remark].push_back(loader.name());
  }
  for (const auto& [remark, names] : images) {
    notes.push_back(fmt::format("{} of {} photos, such as {}, {}", names.size(), loaders.size(),
                                names.front(), remark));
  }
}

}  // namespace

void load_frames(const SceneDescription& description, const SceneOptions& options, Scene& scene) {
  std::vector<FrameFiles> files = find_frame_files(description);
  const int count = static_cast<int>(files.size());
  std::vector<FrameLoader> loaders;
  loaders.reserve(count);
  for (int i = 0; i < count; ++i) {
    loaders.emplace_back(description.folder, description.frames[i], std::move(files[i]), options);
  }

  std::vector<FrameSize> sizes(count);
  parallel_for(count, 1, [&](std::size_t i) { sizes[i] = loaders[i].size(); });
  const MemoryPlan plan = plan_memory(sizes, options, scene.notes);
  std::mutex mutex;
  int done = 0;
  bool listening = static_cast<bool>(options.progress);
  const auto load = [&](std::size_t i) {
    loaders[i].load(plan.downscale, options.photos_optional);
    const std::lock_guard lock(mutex);
    // Once it has thrown, it hears nothing more.
    if (!std::exchange(listening, false)) return;
    options.progress("reading photos", 1.0 * ++done / count);
    listening = true;
  };
  parallel_for(count, 1, load, plan.threads);

  note_remarks(loaders, scene.notes);
  for (FrameLoader& loader : loaders) loader.move_into(scene);
}

}  // namespace hashlight
