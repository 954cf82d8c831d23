#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "hashlight/capture.h"
#include "reconstruct/footage.h"

namespace hashlight {

/// The folder for work of this `kind` on the file or folder `source`. It ends in a hash, so that
/// its name is never one that `load_scene` gives a meaning.
std::filesystem::path cache_folder_for(const std::filesystem::path& source, const char* kind,
                                       const CaptureOptions& options);

/// The folder in the cache where one capture is reconstructed. It is this object's alone: another
/// waits for it. It is emptied if the footage has changed since it was last used, or if it holds
/// unfinished work of a failed run or of another COLMAP. Finished work outlives a change of COLMAP,
/// since models may have been trained on its cameras.
class ColmapWorkspace {
 public:
  static constexpr const char* kLastStage = "cameras";

  ColmapWorkspace(const Footage& footage, const CaptureOptions& options,
                  const OnProgress& progress);

  const std::filesystem::path& folder() const { return folder_; }

  /// Runs `work` unless an earlier run finished it.
  void once(const std::string& stage, const std::function<void()>& work) const;
  /// Makes the next run start over. The files stay until then, to show what went wrong.
  void mark_failed() const;

  void write(const std::string& name, const std::string& text) const;
  /// Empty for a file that is absent.
  std::string read(const std::string& name) const;

  /// Keeps other runs waiting for as long as it lives.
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

 private:
  bool is_done(const std::string& stage) const;

  std::filesystem::path folder_;
  Lock lock_;
};

}  // namespace hashlight
