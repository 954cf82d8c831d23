#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>

namespace hashlight {

struct ZipEntry {
  std::string name;
  std::uint64_t size = 0;  ///< Unpacked. Reading stops there, whatever the data holds.
  bool is_link = false;
};

/// Goes through a zip file with minizip. Its errors lack the file's name.
class ZipReader {
 public:
  explicit ZipReader(const std::filesystem::path& file);

  void for_each_entry(const std::function<void(const ZipEntry&)>& visit);
  /// Hands over the entry that is being visited, piece by piece, and then checks its checksum.
  void read_entry(const std::function<void(std::span<const char>)>& take);

 private:
  std::unique_ptr<void, int (*)(void*)> zip_;
};

}  // namespace hashlight
