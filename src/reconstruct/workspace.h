#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "hashlight/capture.h"
#include "reconstruct/footage.h"

namespace hashlight {

/// The folder in the cache where one capture is reconstructed. It is emptied if the footage has
/// changed since it was last used, and is this object's alone: another waits for it.
class Workspace {
 public:
  Workspace(const Footage& footage, const CaptureOptions& options, const OnProgress& progress);

  const std::filesystem::path& folder() const { return folder_; }

  /// Runs `work` unless an earlier run finished it.
  void once(const std::string& stage, const std::function<void()>& work) const;

  void write(const std::string& name, const std::string& text) const;
  /// Empty for a file that is absent.
  std::string read(const std::string& name) const;

 private:
  class Lock {
   public:
    Lock(const std::filesystem::path& file, const OnProgress& progress);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

   private:
    explicit Lock(int descriptor) : descriptor_(descriptor) {}
    int descriptor_;
  };

  std::filesystem::path folder_;
  Lock lock_;
};

}  // namespace hashlight
