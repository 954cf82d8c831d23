#pragma once

#include "hashlight/asset.h"
#include "session/jobs/context.h"

namespace hashlight::job {

/// Writes an asset that has been fitted already, with its light.
struct WriteAsset {
  std::filesystem::path file;
  std::shared_ptr<const Asset> asset;

  std::string title() const { return writing_title(file); }
  std::vector<Output> outputs(const OpenModel& /*model*/) const {
    return {{file, "the asset"},
            {environment_file(file), "the asset's light", Output::Kind::kPicture}};
  }
  Answer run(const Context& context) const {
    save_asset(file, *asset);
    context.tell("saved " + file.string() + " and " + environment_file(file).filename().string());
    return {};
  }
};

}  // namespace hashlight::job
