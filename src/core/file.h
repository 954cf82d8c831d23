#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace hashlight {

/// The file's bytes, at most `limit` of them.
std::vector<std::uint8_t> read_file(const std::filesystem::path& file,
                                    std::size_t limit = SIZE_MAX);

/// Writes beside `file` and renames, so that a crash or a full disk leaves the old file whole.
void write_file_atomically(const std::filesystem::path& file, std::span<const std::uint8_t> bytes);
void write_file_atomically(const std::filesystem::path& file, std::string_view text);

/// The same for a file that `produce` writes, at the path that it is given.
void produce_file_atomically(const std::filesystem::path& file,
                             const std::function<void(const std::filesystem::path&)>& produce);

/// Gives the file that `produce` writes a name from `unused_name`, and returns that. It replaces
/// nothing, even if another process has chosen the same name meanwhile.
std::filesystem::path produce_new_file(
    const std::function<std::filesystem::path()>& unused_name,
    const std::function<void(const std::filesystem::path&)>& produce);

/// Creates the folders above `file`, and throws now if writing it would fail later. Removes the
/// half-written files that killed processes have left beside it.
void check_writable(const std::filesystem::path& file);
/// The same for many files, with one trial and one sweep for each folder. It also throws if one of
/// them is the folder of another.
void check_all_writable(std::span<const std::filesystem::path> files);

}  // namespace hashlight
