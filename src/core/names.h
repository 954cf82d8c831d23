// The names of photos, as camera files spell them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace hashlight {

/// The endings of image files, without those of camera raw. A name without one gets the first that
/// exists. JPEG XL cannot be decoded, but finding it gives a better message than "missing".
inline constexpr std::string_view kPhotoExtensions[] = {
    ".png", ".jpg", ".jpeg", ".exr",  ".bmp",  ".gif",  ".tga", ".pic",  ".ppm",  ".pgm",
    ".pnm", ".psd", ".tif",  ".tiff", ".heic", ".heif", ".hif", ".avif", ".webp", ".jxl"};
inline constexpr std::string_view kRawExtensions[] = {".dng", ".cr2", ".cr3", ".nef", ".nrw",
                                                      ".arw", ".raf", ".orf", ".rw2", ".pef",
                                                      ".srw", ".3fr", ".iiq"};

bool names_a_raw_photo(const std::string& name);
/// Whether `name` has an ending of either list, in any letter case.
bool names_a_photo(const std::string& name);

/// Lowers ASCII letters only, whatever the locale.
std::string lower_case(std::string text);

/// `path` with `/` between folders, without "./" or doubled separators, and safe to print.
std::string tidy_path(std::string path);

/// Orders runs of digits by value and the rest by code, so that "r_2" comes before "r_10".
bool natural_less(std::string_view a, std::string_view b);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

}  // namespace hashlight
