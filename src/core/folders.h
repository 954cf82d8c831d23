// Looking around in folders. What cannot be read counts as absent.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace hashlight {

bool is_file(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);
/// `path` if it is a folder, and else the one that it is in.
std::filesystem::path folder_of(const std::filesystem::path& path);

/// The names of all entries, in no order.
std::vector<std::string> names_in(const std::filesystem::path& folder);

/// Whether file managers hide an entry of this name, or macOS adds it to archives.
bool is_hidden(const std::string& name);

/// The names of the visible photos, in the order of their bytes. Their masks are left out, and so
/// is a raw file beside its developed copy.
std::vector<std::string> photos_in(const std::filesystem::path& folder);

/// `images`, then those of its smaller copies such as `images_4` that `folder` holds, largest
/// first.
std::vector<std::string> photo_folders_in(const std::filesystem::path& folder);

}  // namespace hashlight
