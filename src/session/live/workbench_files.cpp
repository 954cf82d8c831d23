// How the workbench saves, opens and replaces its model, and asks before work is lost.
#include <utility>

#include "core/fail.h"
#include "hashlight/mesh_model.h"
#include "session/live/workbench.h"

namespace hashlight::live {

void Workbench::apply(const command::Save& save) {
  // The file may hold the earlier model, which the present one must not replace.
  if (save.model != session_.serial()) {
    fail("{}: was not written, since another model has been opened; save again",
         save.job.file.string());
  }
  begin_job(save.job.title());
  status_.own_file = session_.save(save.job);
  options_.is_demo = false;
  const Scene* const scene = session_.model().scene();
  post_.tell(event::Saved{status_.own_file, scene != nullptr ? scene->source : ""});
  if (!status_.asset_in_question) proceed(status_.question);
}

void Workbench::apply(const command::KeepWork& keep) {
  if (keep.model != session_.serial()) return;
  session_.keep_work(keep.json, keep.is_edit);
  if (keep.is_edit) options_.is_demo = false;
}

void Workbench::apply(const command::SetAutosave& autosave) {
  autosave_seconds_ = autosave.seconds;
}

void Workbench::apply(const command::Open& open) {
  if (open.files.empty()) return;
  apply(command::Cancel{});
  loader_.emplace(open, session_.model().setup(), options_.capture);
}

void Workbench::apply(const command::Restart& restart) {
  apply(command::Cancel{});
  TestbedSetup setup = session_.model().setup();
  if (!setup.scene) fail("{}: has no photos to train on; open its scene", status_.model->name);
  setup.snapshot.clear();
  setup.network = restart.network.value_or(setup.network);
  setup.overrides.insert(setup.overrides.end(), restart.changes.begin(), restart.changes.end());
  check_model(setup);
  incoming_ = {setup, {}};
  ask_if_unsaved(Question::kRestart);
}

void Workbench::apply(const command::Quit&) {
  apply(command::Cancel{});
  ask_if_unsaved(Question::kQuit);
}

void Workbench::apply(const command::Discard&) {
  status_.asset_in_question ? ask_about_model() : proceed(status_.question);
}

void Workbench::apply(const command::Cancel&) {
  status_.question = Question::kNone;
  status_.asset_in_question.reset();
  status_.loading.reset();
  incoming_.reset();
  loader_.reset();
}

void Workbench::poll_loader() {
  if (!loader_) return;
  status_.loading = loader_->progress();
  if (!loader_->ready()) return;
  attempt([this] {
    const Loaded loaded = loader_->take();
    if (loaded.photos) return train_on(loaded);
    if (!loaded.setup) return add_to_model(loaded);
    publish();  // Building the model takes a while too.
    incoming_ = loaded;
    ask_if_unsaved(Question::kReplace);
  });
  status_.loading.reset();
  loader_.reset();
}

void Workbench::ask_if_unsaved(Question question) {
  status_.question = question;
  const bool would_be_lost = !kept_.is_exported && question != Question::kNewSplats;
  status_.asset_in_question = would_be_lost ? kept_.asset : nullptr;
  if (!status_.asset_in_question) ask_about_model();
}

void Workbench::ask_about_model() {
  status_.asset_in_question.reset();
  if (status_.question == Question::kQuit && session_.has_destination()) {
    // The caller saves it there, and the autosave stays until that has succeeded.
    status_.question = Question::kNone;
    status_.finished = true;
  } else if (!session_.unsaved() || options_.is_demo) {
    proceed(status_.question);
  }
}

void Workbench::proceed(Question question) {
  status_.question = Question::kNone;
  if (question == Question::kNone) return;
  if (question == Question::kNewSplats) return make_splats(incoming_splats_);
  if (question != Question::kQuit) return replace_model(*std::exchange(incoming_, std::nullopt));
  session_.give_up();
  status_.finished = true;
}

/// `load` puts another object in the model's place, even if it fails.
void Workbench::reload(const std::function<void()>& load) {
  canvas_.release();
  try {
    load();
  } catch (const ModelLost&) {
    throw;
  } catch (const std::exception&) {
    watch_model();  // The old model is back, as another object.
    if (last_look_) apply(*last_look_);
    throw;
  }
}

void Workbench::train_on(const Loaded& loaded) {
  options_.is_demo &= left_out_of(*loaded.photos) == status_.model->left_out;
  reload([&] { session_.add_photos(loaded.photos); });
  session_.model().note_photos(loaded.options);
  watch_model();
  apply(loaded.then_train);
  if (last_look_) apply(*last_look_);
}

void Workbench::replace_model(const Loaded& incoming) {
  const bool has_new_photos = incoming.setup->scene != status_.model->setup.scene;
  reload([&] { session_.replace(*incoming.setup); });
  if (has_new_photos) {
    session_.model().note_photos(incoming.options);
    options_.is_demo = false;
  }
  meet_model(incoming.setup->snapshot.empty());
  update_asset_view();
  if (status_.training) ensure_budget({});
  add_to_model(incoming);
}

/// Takes the files that are no model themselves.
void Workbench::add_to_model(const Loaded& loaded) {
  if (!loaded.camera_path.empty()) post_.tell(event::PathFound{loaded.camera_path});
  if (!loaded.environment) return;
  if (status_.asset) {
    return post_.tell(event::EnvironmentFound{std::make_shared<LinearImage>(*loaded.environment)});
  }
  auto* const mesh = session_.model().as<MeshModel>();
  if (mesh == nullptr)
    fail(
        "only a mesh is lit by an environment map; make an asset, or open a .glb, .gltf or .obj "
        "file");
  mesh->set_environment(*loaded.environment);
  edited();
}

}  // namespace hashlight::live
