#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <utility>

#include "reconstruct/matching.h"

namespace hashlight {

/// The SQLite file in which COLMAP keeps features and matches.
class ColmapDatabase {
 public:
  struct Features {
    std::int64_t picture_id = 0;
    SiftDescriptors descriptors;
  };

  struct Matches {
    std::int64_t first_id = 0, second_id = 0;  ///< The lower is first.
    std::vector<FeatureMatch> features;
  };

  explicit ColmapDatabase(std::filesystem::path file) : file_(std::move(file)) {}

  // These count the work that was done, whatever it found, since COLMAP reports success even when
  // its workers could not start. They are 0 if there is no database.
  std::size_t searched_pictures() const { return count_rows("descriptors"); }
  std::size_t compared_pairs() const { return count_rows("matches"); }

  /// By the names of the pictures that have been searched.
  std::map<std::string, Features> read_features() const;
  /// COLMAP's matcher then only verifies these pairs.
  void add_matches(std::span<const Matches> pairs) const;

  void remove() const;

 private:
  std::size_t count_rows(const char* table) const;

  std::filesystem::path file_;
};

}  // namespace hashlight
