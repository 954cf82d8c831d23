#pragma once

#include <cstddef>
#include <filesystem>
#include <utility>

namespace hashlight {

/// The SQLite file in which COLMAP keeps features and matches. It tells what a command has really
/// done, since COLMAP reports success even when its workers could not start.
class ColmapDatabase {
 public:
  explicit ColmapDatabase(std::filesystem::path file) : file_(std::move(file)) {}

  // These count the work that was done, whatever it found. They are 0 if there is no database.
  std::size_t searched_pictures() const { return count_rows("descriptors"); }
  std::size_t compared_pairs() const { return count_rows("matches"); }

  void remove() const;

 private:
  std::size_t count_rows(const char* table) const;

  std::filesystem::path file_;
};

}  // namespace hashlight
