#include "scene/frame_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "scene/photo_finder.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFoundElsewhere =
    "are not where they are listed, but were found by name";

FrameFiles find_photo(const FrameDescription& stated, PhotoFinder& finder) {
  FrameFiles files{.name = stated.image, .tried = stated.image};
  std::optional<fs::path> photo = finder.find(stated.image);
  if (!photo) {
    photo = finder.find_converted(stated.image);
    for (const fs::path& place :
         finder.other_places(stated.image, stated.intrinsics.width.has_value())) {
      files.tried += ", " + place.generic_string();
      if (!photo) photo = finder.find_converted(place);
    }
    if (!photo) return files;
    files.remarks.push_back(kFoundElsewhere);
  }
  files.photo = *photo;
  files.name = finder.name_of(*photo);
  return files;
}

/// A file found by name alone may be another frame's, as when "left/1.jpg" and "right/1.jpg" both
/// lead to "images/1.jpg". Such a photo counts as missing.
void drop_contested_guesses(const SceneDescription& description, std::vector<FrameFiles>& all) {
  std::map<fs::path, std::set<std::string_view>> claims;
  for (std::size_t i = 0; i < all.size(); ++i) {
    claims[all[i].photo].insert(description.frames[i].image);
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (std::ranges::count(all[i].remarks, kFoundElsewhere) > 0 &&
        claims[all[i].photo].size() > 1) {
      const std::string& image = description.frames[i].image;
      all[i] = {.name = image,
                .tried = fmt::format("{}; {} fits other frames too", image, all[i].name)};
    }
  }
}

/// Where a photo's mask may be, less its extension. For "images/left/1.jpg" the folders are its
/// own, "masks/left", "masks/images/left", "images/masks" and "images/left/masks".
std::vector<fs::path> mask_places(const fs::path& photo, PhotoFinder& finder) {
  const fs::path parent = photo.parent_path();
  const std::string name = photo.filename().string(), stem = photo.stem().string();
  std::vector<fs::path> folders;
  for (const fs::path masks : {"masks", "mask"}) {
    if (!parent.empty() && parent.is_relative()) {
      folders.push_back((masks / parent.lexically_relative(*parent.begin())).lexically_normal());
      if (*parent.begin() != "..") folders.push_back(masks / parent);
    }
    if (parent.has_parent_path()) folders.push_back(parent.parent_path() / masks);
    folders.push_back(parent / masks);
  }
  folders.push_back(parent);
  std::erase_if(folders, [&](const fs::path& folder) { return !finder.has_folder(folder); });
  std::vector<fs::path> places;
  for (const fs::path& folder : folders) {
    if (folder != parent) places.insert(places.end(), {folder / name, folder / stem});
    for (const std::string& file :
         {name + ".png", name + ".mask", stem + ".mask", stem + "_mask"}) {
      places.push_back(folder / file);
    }
  }
  // The rarer spellings count only where there is no usual one.
  for (const fs::path& folder : folders) {
    for (const std::string& file :
         {stem + "-mask", stem + " mask", stem + "mask", name + "-mask", name + "_mask",
          "mask_" + stem, "mask-" + stem, "mask_" + name, "mask-" + name}) {
      places.push_back(folder / file);
    }
  }
  return places;
}

/// Adds the files that are listed with the photo, and those that other tools pick up unlisted.
void find_companions(const FrameDescription& stated, PhotoFinder& finder, FrameFiles& files) {
  const auto first_of = [&](const std::vector<fs::path>& paths, std::string_view remark) {
    for (const fs::path& path : paths) {
      if (const auto file = finder.find(path); file && *file != files.photo) {
        if (!remark.empty()) files.remarks.push_back(remark);
        return *file;
      }
    }
    return fs::path();
  };
  const fs::path folder = files.photo.parent_path();
  const std::string name = files.photo.filename().string();
  const std::string stem = files.photo.stem().string();

  files.alpha = first_of({folder / (name + ".alpha"), folder / (stem + ".alpha")},
                         "take their alpha from a file beside them: its black is empty space");
  files.dynamic_mask = first_of({folder / ("dynamic_mask_" + stem)},
                                "have a dynamic_mask file: all but its black is ignored");
  first_of({folder / ("rays_" + stem + ".dat")},
           "have a rays file, which is not read: their cameras are used instead");

  if (stated.mask.empty()) {
    files.mask = first_of(mask_places(files.photo, finder), "");
  } else {
    files.mask = first_of({stated.mask}, "");
    if (files.mask.empty()) files.remarks.emplace_back("lack their listed mask: all pixels count");
  }

  if (stated.depth.empty()) return;
  files.depth = first_of({stated.depth},
                         stated.depth_unit ? ""
                                           : "have depth with no \"integer_depth_scale\": taken as "
                                             "thousandths of a unit, or from EXR as whole units");
  if (files.depth.empty()) files.remarks.emplace_back("lack their listed depth map");
}

}  // namespace

std::vector<FrameFiles> find_frame_files(const SceneDescription& description) {
  PhotoFinder finder(description.folder);
  std::vector<FrameFiles> all;
  all.reserve(description.frames.size());
  for (const FrameDescription& frame : description.frames) all.push_back(find_photo(frame, finder));
  drop_contested_guesses(description, all);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!all[i].photo.empty()) find_companions(description.frames[i], finder, all[i]);
  }
  return all;
}

}  // namespace hashlight
