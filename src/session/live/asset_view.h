#pragma once

#include <memory>
#include <optional>

#include "hashlight/asset.h"
#include "session/live/asset_look.h"
#include "session/open_model.h"

namespace hashlight::live {

/// A latitude-longitude map, turned about its poles as `AssetLook::degrees` says.
LinearImage turned_environment(const LinearImage& map, float degrees);

/// Keeps a path-traced model of an asset, for as long as that is to be shown. Changes wait for
/// `update`, so that only the last of many costs anything.
class AssetView {
 public:
  /// These two take null and nothing, either of which hides the asset.
  void set_asset(std::shared_ptr<const Asset> asset) { wanted_.asset = std::move(asset); }
  void set_look(std::optional<AssetLook> look) { wanted_.look = std::move(look); }

  bool is_current() const { return wanted_ == shown_; }
  /// Whether `update` will make or destroy a model, rather than only light it anew.
  bool replaces_model() const;
  /// After a failure there is no model.
  void update(const TestbedSetup& setup);
  /// Null while the asset is hidden. Otherwise it is always at the same address.
  const OpenModel* model() const { return model_ ? &*model_ : nullptr; }

 private:
  struct Wish {
    std::shared_ptr<const Asset> asset;
    std::optional<AssetLook> look;

    bool operator==(const Wish&) const = default;
  };

  Wish wanted_, shown_;
  std::optional<OpenModel> model_;
};

}  // namespace hashlight::live
