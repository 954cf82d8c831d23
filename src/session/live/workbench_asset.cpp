// How the workbench fits an asset, and shows it in the model's place.
#include <utility>

#include "core/fail.h"
#include "session/live/workbench.h"

namespace hashlight::live {

void Workbench::apply(const command::MakeAsset& make) {
  if (make.model != session_.serial()) return;
  const OpenModel& model = session_.model();
  Field& field = model.require<Field>("become an asset");
  if (!model.can_train()) fail("{}: an asset is fitted to photos; open its scene", model.name());
  options_.quit_when_trained = false;  // The user has taken over.
  apply(command::Train{false});
  model.share_settings();
  const OnProgress progress = begin_job("Making the asset");
  const AssetListener listener{
      .progress = progress,
      .preview = [this](Asset so_far) { keep_asset(std::move(so_far), /*is_finished=*/false); },
      .seconds_between_previews = Pace::of(field.device()).between_asset_previews};
  keep_asset(fit_asset(job::mesh_for_asset(model, make.mesh, progress), field, *model.scene(),
                       make.budget, listener),
             /*is_finished=*/true);
  post_.tell_message({Message::Kind::kResult,
                      fmt::format("made an asset of {} faces", status_.asset->mesh.faces.size())});
}

void Workbench::keep_asset(Asset asset, bool is_finished) {
  status_.asset = std::make_shared<const Asset>(std::move(asset));
  status_.is_asset_finished = is_finished;
  kept_ = {status_.asset, session_.model().frame()};
  asset_view_.set_asset(status_.asset);
}

void Workbench::match_asset_to_frame() {
  const auto matching = kept_.frame == session_.model().frame() ? kept_.asset : nullptr;
  if (std::exchange(status_.asset, matching) == matching) return;
  asset_view_.set_asset(matching);
  if (matching) return;
  post_.tell_message({Message::Kind::kWarning,
                      "the asset is in the earlier frame; undo to get it back, or make it again"});
}

void Workbench::asset_exported(const Asset& asset) {
  if (&asset != kept_.asset.get()) return;
  kept_.is_exported = true;
  if (status_.asset_in_question) ask_about_model();
}

void Workbench::apply(const command::ShowAsset& show) { asset_view_.set_look(show.look); }

void Workbench::update_asset_view() {
  if (asset_view_.is_current()) return;
  const OpenModel* const before = asset_view_.model();
  if (asset_view_.replaces_model()) canvas_.release();
  attempt([this] { asset_view_.update(session_.model().setup()); });
  if (asset_view_.model() == before) {
    if (before != nullptr) painter_->edited();
    return;
  }
  renew_painter();
  if (last_look_) apply(*last_look_);
}

void Workbench::renew_painter() {
  const OpenModel* const asset = asset_view_.model();
  painter_.emplace(asset != nullptr ? *asset : session_.model(), canvas_, options_.on_answer);
}

}  // namespace hashlight::live
