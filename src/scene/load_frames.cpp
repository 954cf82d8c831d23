#include "scene/load_frames.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <exception>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "core/fail.h"
#include "core/file.h"
#include "scene/codec/codec.h"
#include "scene/photo.h"
#include "scene/photo_finder.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// One frame on its way in.
struct Job {
  const FrameDescription* stated = nullptr;
  fs::path file;      ///< Empty if the photo is missing.
  std::string tried;  ///< Where it was looked for.
  Frame frame;
  std::string problem;  ///< Why it is skipped.
  /// What was assumed, each worded to follow "3 of 50 photos".
  std::vector<std::string_view> remarks;
};

constexpr std::string_view kFoundElsewhere =
    "are not where they are listed, but were found by name";

/// instant-ngp and nerfstudio pick up these files without their being listed.
bool has_companion(const fs::path& photo, PhotoFinder& finder) {
  const std::string stem = photo.stem().string();
  const fs::path folder = photo.parent_path();
  const std::array companions{folder / ("dynamic_mask_" + stem),
                              folder / (stem + ".alpha"),
                              folder / (photo.filename().string() + ".alpha"),
                              folder / ("rays_" + stem + ".dat"),
                              fs::path("masks") / stem,
                              "masks" / photo.filename()};
  return std::ranges::any_of(companions,
                             [&](const fs::path& path) { return finder.find(path).has_value(); });
}

Job locate(const FrameDescription& stated, PhotoFinder& finder) {
  Job job;
  job.stated = &stated;
  job.tried = stated.image;
  std::optional<fs::path> file = finder.find(stated.image);
  if (!file) {
    file = finder.find_converted(stated.image);
    for (const fs::path& place :
         finder.other_places(stated.image, stated.intrinsics.width.has_value())) {
      job.tried += ", " + place.generic_string();
      if (!file) file = finder.find_converted(place);
    }
    if (file) job.remarks.push_back(kFoundElsewhere);
  }
  if (file && has_companion(*file, finder)) {
    job.remarks.emplace_back("have mask, alpha or ray files beside them, which are not supported");
  }
  job.file = file.value_or(fs::path());
  job.frame.image = file ? finder.name_of(*file) : stated.image;
  job.frame.split = stated.split;
  job.frame.camera.pose = stated.pose;
  return job;
}

/// A file found by name alone may be another frame's, as when "left/1.jpg" and "right/1.jpg" both
/// lead to "images/1.jpg". Such a photo counts as missing.
void drop_contested_guesses(std::vector<Job>& jobs) {
  std::map<fs::path, std::set<std::string>> claims;
  for (const Job& job : jobs) claims[job.file].insert(job.stated->image);
  for (Job& job : jobs) {
    if (std::ranges::count(job.remarks, kFoundElsewhere) > 0 && claims[job.file].size() > 1) {
      job.tried = fmt::format("{}; {} fits other frames too", job.stated->image, job.frame.image);
      job.file.clear();
      job.frame.image = job.stated->image;
    }
  }
}

/// Posing tools differ on whether they obey EXIF. Only the stated size can tell.
Photo decode_as_posed(Bytes file, Job& job) {
  Photo photo = decode_photo(file);
  const int orientation = exif_orientation(file);
  if (orientation == 1) return photo;
  const StatedIntrinsics& stated = job.stated->intrinsics;
  if (swaps_sides(orientation) && !has_stated_shape(stated, photo.width, photo.height) &&
      has_stated_shape(stated, photo.height, photo.width)) {
    job.remarks.emplace_back("were turned as their EXIF tag asks, to fit their cameras");
    return oriented(photo, orientation);
  }
  job.remarks.emplace_back("have an EXIF orientation, which was not applied");
  return photo;
}

void load_with_photo(const fs::path& folder, int downscale, Job& job) {
  Photo photo = decode_as_posed(read_file(folder / job.file), job);
  const StatedIntrinsics& stated = job.stated->intrinsics;
  const int width = photo.width;
  const int height = photo.height;
  job.frame.photo = downscaled(std::move(photo), downscale);
  job.frame.camera.intrinsics = fit_intrinsics(stated, width, height, downscale);
  if (!has_stated_shape(stated, width, height)) {
    job.remarks.emplace_back("differ in shape from their cameras; taken as stretched, not cropped");
  } else if (stated.width.value_or(width) != width || stated.height.value_or(height) != height) {
    job.remarks.emplace_back("differ in size from their cameras; the intrinsics were rescaled");
  }
}

void load_without_photo(const SceneOptions& options, Job& job) {
  const StatedIntrinsics& stated = job.stated->intrinsics;
  if (!options.photos_optional || !stated.width || !stated.height) {
    fail("missing (tried {}); {}", job.tried,
         options.photos_optional ? "restore it or state its size"
                                 : "restore it or correct its path");
  }
  const auto whole = [](double side) {
    return static_cast<int>(std::lround(std::clamp(side, 0.0, 1e9)));
  };
  const int width = whole(*stated.width);
  const int height = whole(*stated.height);
  check_photo_size(width / options.downscale, height / options.downscale);
  job.frame.camera.intrinsics = fit_intrinsics(stated, width, height, options.downscale);
}

void load(const fs::path& folder, const SceneOptions& options, Job& job) {
  try {
    if (job.file.empty()) {
      job.remarks.clear();
      load_without_photo(options, job);
    } else {
      load_with_photo(folder, options.downscale, job);
    }
  } catch (const Error& error) {
    job.problem = error.what();
  }
}

/// An exception must not leave a parallel loop, so one is kept, and ends the remaining work.
void load_in_parallel(const fs::path& folder, const SceneOptions& options, std::vector<Job>& jobs) {
  const int total = static_cast<int>(jobs.size());
  int done = 0;
  std::mutex mutex;
  std::exception_ptr exception;
  std::atomic<bool> stopped = false;
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < total; ++i) {
    if (stopped) continue;
    std::unique_lock lock(mutex, std::defer_lock);
    try {
      load(folder, options, jobs[i]);
      lock.lock();
      if (options.progress && !stopped) options.progress("reading photos", 1.0 * ++done / total);
    } catch (...) {
      if (!stopped.exchange(true)) exception = std::current_exception();
    }
  }
  if (exception) std::rethrow_exception(exception);
}

void note_remarks(const std::vector<Job>& jobs, std::vector<std::string>& notes) {
  std::map<std::string_view, std::vector<std::string_view>> images;
  for (const Job& job : jobs) {
    if (!job.problem.empty()) continue;
    for (const std::string_view remark : job.remarks) images[remark].push_back(job.frame.image);
  }
  for (const auto& [remark, names] : images) {
    notes.push_back(fmt::format("{} of {} photos, such as {}, {}", names.size(), jobs.size(),
                                names.front(), remark));
  }
}

}  // namespace

void load_frames(const SceneDescription& description, const SceneOptions& options, Scene& scene) {
  PhotoFinder finder(description.folder);
  std::vector<Job> jobs;
  jobs.reserve(description.frames.size());
  for (const FrameDescription& frame : description.frames) jobs.push_back(locate(frame, finder));
  drop_contested_guesses(jobs);
  load_in_parallel(description.folder, options, jobs);
  note_remarks(jobs, scene.notes);
  for (Job& job : jobs) {
    if (job.problem.empty()) {
      scene.frames.push_back(std::move(job.frame));
    } else {
      scene.skipped.push_back({job.frame.image, job.problem});
    }
  }
}

}  // namespace hashlight
