// Files for tests: scratch folders, the project's own data, and the scenes that are not ours to
// ship.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>

namespace hashlight::testing {

inline std::filesystem::path source_dir() { return HASHLIGHT_SOURCE_DIR; }
inline std::filesystem::path demo_dir() { return source_dir() / "data" / "demo"; }
inline std::filesystem::path shared_dir() { return source_dir().parent_path() / "shared"; }

#define SKIP_WITHOUT_SHARED()                                                  \
  if (!std::filesystem::exists(::hashlight::testing::shared_dir() / "scenes")) \
  GTEST_SKIP() << "needs ../shared"

/// An empty folder that is removed with the object.
class ScratchDir {
 public:
  ScratchDir() { std::filesystem::create_directories(path_); }
  ScratchDir(const ScratchDir&) = delete;
  ScratchDir& operator=(const ScratchDir&) = delete;
  ~ScratchDir() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::filesystem::remove(path_ / name);  // Overwriting would make ext4 wait for the disk.
    std::ofstream(path_ / name, std::ios::binary) << content;
    return path_ / name;
  }

 private:
  std::filesystem::path path_ = std::filesystem::temp_directory_path() /
                                ("hashlight-test-" + std::to_string(std::random_device{}()));
};

}  // namespace hashlight::testing
