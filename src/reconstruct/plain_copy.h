#pragma once

#include <filesystem>

namespace hashlight {

/// Copies a JPEG or PNG file in the form that every COLMAP reads. That is no symbolic link, which
/// COLMAP 3.13 would name after its target, and has 8 bits a channel, since 3.8 crashes on 16.
void make_plain_copy(const std::filesystem::path& picture, const std::filesystem::path& copy);

}  // namespace hashlight
