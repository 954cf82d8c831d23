#include "python/model.h"

#include <pybind11/stl.h>

#include "camera/world_frame.h"
#include "core/fail.h"
#include "hashlight/mesh_model.h"
#include "hashlight/path_tracer.h"
#include "page/splat_page.h"
#include "python/scenes.h"
#include "python/values.h"
#include "session/defaults.h"

namespace hashlight::python {
namespace {

using namespace py::literals;

RenderOptions careful_render_of(const OpenModel& model) {
  if (model.as<MeshModel>() == nullptr) return kCarefulRender;
  return {.samples_per_pixel = default_paths(model.renderable().device()),
          .snap_to_pixel_centers = false};
}

std::unique_ptr<SharedModel> open_model(const py::object& task, const SharedScene* scene,
                                        const std::vector<std::string>& overrides,
                                        const py::kwargs& given) {
  const Keywords keywords(given);
  TestbedSetup setup{.scene = scene != nullptr ? scene->scene : nullptr, .overrides = overrides};
  setup.backend = backend_from(keywords);
  if (keywords.has("snapshot")) {
    setup.snapshot = std::filesystem::absolute(keywords.path("snapshot"));
  }
  if (keywords.has("network")) setup.network = keywords.path("network");
  keywords.read("seed", setup.seed, 0, 0x1p63);
  keywords.read("max_device_mib", setup.max_device_mib, 1, 1e9);

  std::unique_ptr<SharedModel> model;
  call_for(task, [&](const Listeners& /*listeners*/) {
    OpenModel opened(setup);
    if (scene != nullptr && scene->options) opened.note_photos(*scene->options);
    model = std::make_unique<SharedModel>(std::move(opened));
  });
  model->use(task, [&](const OnProgress& /*progress*/) { model->session.tell_warnings(); });
  return model;
}

/// All that the properties of a `hashlight.Testbed` show.
struct ModelState {
  explicit ModelState(const OpenModel& model)
      : name(model.name()),
        device(model.renderable().device()),
        stats(model.stats()),
        home(model.engine().home_view()),
        bounds(model.renderable().bounds()),
        crop(model.renderable().crop()),
        scale(model.frame().from_dataset.scale),
        shows_splats(model.shows_splats()) {
    if (const auto* field = model.as<Testbed>()) {
      config = field->config();
      field_step = field->stats().step;
    }
    if (const auto* splats = model.as<SplatModel>()) splat_count = splats->count();
  }

  std::string name;
  DeviceInfo device;
  TrainingStats stats;
  Camera home;
  CropBox bounds;
  std::optional<CropBox> crop;
  double scale;
  bool shows_splats;
  std::optional<std::string> config;
  std::optional<std::int64_t> field_step;
  std::optional<int> splat_count;
};

py::dict describe_stats(const TrainingStats& stats) {
  return py::dict("step"_a = stats.step, "seconds"_a = stats.seconds, "loss"_a = stats.batch.loss,
                  "progress"_a = stats.progress);
}

py::dict describe_model(SharedModel& model, const py::object& task) {
  std::optional<ModelState> state;
  model.use(task, [&](const OnProgress& /*progress*/) { state.emplace(model.session.model()); });
  return py::dict("name"_a = to_str(state->name), "backend"_a = state->device.backend,
                  "device_name"_a = state->device.name, "stats"_a = describe_stats(state->stats),
                  "home"_a = members_of(state->home), "bounds"_a = members_of(state->bounds),
                  "crop"_a = state->crop ? py::object(members_of(*state->crop)) : py::none(),
                  "scale"_a = state->scale, "shows_splats"_a = state->shows_splats,
                  "config"_a = state->config, "field_step"_a = state->field_step,
                  "splat_count"_a = state->splat_count);
}

Budget budget_from(const Keywords& keywords) {
  Budget budget;
  keywords.read("steps", budget.steps, 0, 1e9);
  keywords.read("seconds", budget.seconds, 0, 1e9);
  return budget;
}

/// With `new_splats` it places those first, within the budget. Returns whether any of that remains.
bool start_training(SharedModel& model, const py::object& task, const py::kwargs& given) {
  const Keywords keywords(given);
  Budget budget = budget_from(keywords);
  bool new_splats = false, for_page = false;
  SplatSettings settings;
  keywords.read("new_splats", new_splats);
  keywords.read("for_page", for_page);
  keywords.read("max_splats", settings.max_splats, 1, kMaxSplats);
  if (for_page) settings.default_limit = page::kSplatsForPage;

  bool remains = false;
  model.use(task, [&](const OnProgress& /*progress*/) {
    Session& session = model.session;
    const OpenModel& open = session.model();
    if (!budget.steps && !budget.seconds) {
      const DeviceInfo& device = open.renderable().device();
      budget.seconds = new_splats || open.shows_splats() ? default_splat_seconds(device)
                                                         : default_training_seconds(device);
    }
    model.forget_scores();
    if (new_splats) {
      budget = session.make_splats(settings, budget);
      if (model.live) model.live->meet_model();
    } else if (settings.max_splats > 0) {
      open.require<SplatModel>("be thinned").set_max_splats(settings.max_splats);
    }
    remains = budget.steps != 0 && budget.seconds != 0.0;
    if (!remains) return;
    if (!open.require<Trainable>("be trained").can_train()) {
      fail("{}: there are no photos to train on; open it with its scene", open.name());
    }
    session.set_budget(budget);
    if (model.live) model.live->start_training();
  });
  return remains;
}

py::tuple train_slice(SharedModel& model, const py::object& task, double seconds) {
  bool remains = false;
  TrainingStats stats;
  model.use(task, [&](const OnProgress& /*progress*/) {
    model.forget_scores();
    remains = model.live ? model.live->train(seconds) : model.session.train(seconds);
    stats = model.session.model().stats();
  });
  // The live view ends a spent budget, which sets the model's progress back.
  if (!remains) stats.progress = 1;
  return py::make_tuple(remains, describe_stats(stats));
}

void stop_training(SharedModel& model, const py::object& task) {
  model.use(task, [&](const OnProgress& /*progress*/) {
    if (model.live) model.live->pause();
  });
}

void change(SharedModel& model, const py::object& task,
            const std::function<void(Session&, const OnProgress&)>& edit) {
  model.use(task, [&](const OnProgress& progress) {
    model.forget_scores();
    edit(model.session, progress);
    if (model.live) model.live->redraw();
  });
}

void set_crop(SharedModel& model, const py::object& task, const std::optional<py::dict>& box) {
  const edit::Crop crop{box ? std::optional(box_from(*box)) : std::nullopt, /*undoable=*/false};
  change(model, task,
         [&](Session& session, const OnProgress& /*progress*/) { session.apply(crop); });
}

void set_scale(SharedModel& model, const py::object& task, const py::kwargs& given) {
  double scale = 1;
  Keywords(given).read("scale", scale, kLeastWorldScale, kMostWorldScale);
  change(model, task, [&](Session& session, const OnProgress& /*progress*/) {
    session.apply(edit::Reframe{with_scale(session.model().frame(), scale)});
  });
}

void level(SharedModel& model, const py::object& task) {
  change(model, task, [](Session& session, const OnProgress& progress) {
    session.apply(edit::Reframe{std::get<WorldFrame>(session.run(job::FindLevel{}, progress))});
  });
}

void remove_floaters(SharedModel& model, const py::object& task) {
  change(model, task, [](Session& session, const OnProgress& progress) {
    session.apply(edit::EraseFloaters{}, progress);
  });
}

void configure(SharedModel& model, const py::object& task,
               const std::vector<std::string>& changes) {
  change(model, task, [&](Session& session, const OnProgress& /*progress*/) {
    session.model().require<Testbed>("be configured").configure(changes);
  });
}

void light(SharedModel& model, const py::object& task, const py::kwargs& given) {
  const Keywords keywords(given);
  std::filesystem::path map;
  std::optional<Vec3> radiance;
  std::optional<bool> show;
  std::optional<int> bounces;
  keywords.read("map", map);
  if (keywords.has("environment")) keywords.read_color("environment", radiance.emplace(), 1e9);
  if (keywords.has("show")) keywords.read("show", show.emplace());
  keywords.read("bounces", bounces, 1, kMaxBounces);
  change(model, task, [&](Session& session, const OnProgress& /*progress*/) {
    auto* const mesh = session.model().as<MeshModel>();
    if (mesh == nullptr) fail("only a mesh is lit; open a .glb, .gltf or .obj file");
    if (!map.empty()) mesh->set_environment(load_environment(map));
    if (radiance) mesh->set_environment(LinearImage::filled(1, 1, *radiance));
    if (show) mesh->show_environment(*show);
    if (bounces) mesh->set_bounces(*bounces);
  });
}

void show_splats(SharedModel& model, const py::object& task, const py::kwargs& given) {
  bool splats = false;
  Keywords(given).read("shows_splats", splats);
  model.use(task, [&](const OnProgress& /*progress*/) {
    const OpenModel& open = model.session.model();
    if (splats == open.shows_splats()) return;
    if (!open.has_field_and_splats())
      fail("{}: has no {}", open.name(), splats ? "splats" : "field");
    model.forget_scores();
    model.session.show_splats(splats);
    if (model.live) model.live->meet_model();
  });
}

std::string serve(SharedModel& model, const py::object& task, const py::kwargs& given) {
  const Keywords keywords(given);
  std::string host = "127.0.0.1";
  std::optional<int> port;
  Vec3 background;
  keywords.read("host", host);
  keywords.read("port", port, 0, 65535);
  keywords.read_color("background", background);
  std::string url;
  model.use(task, [&](const OnProgress& /*progress*/) {
    model.live.reset();
    model.live = std::make_unique<LiveHost>(model.session, model.line, host, port, background);
    url = model.live->url();
  });
  if (!web::is_loopback(host)) {
    task.attr("hear")("the live view is not encrypted; whoever learns its token controls it", true);
  }
  return url;
}

/// The view may have been replaced by one with another `url`, which then stays.
void stop_serving(SharedModel& model, const py::object& task, const std::string& url) {
  model.use(task, [&](const OnProgress& /*progress*/) {
    if (model.live && model.live->url() == url) model.live.reset();
  });
}

}  // namespace

SharedModel::SharedModel(OpenModel model)
    : careful_render(careful_render_of(model)),
      session(std::move(model), {.autosave_folder = autosave_folder()}) {
  session.report().recipe = Recipe::of(session.model());
}

void SharedModel::use(const py::object& task, const std::function<void(const OnProgress&)>& work) {
  call_for(task, [&](const Listeners& listeners) {
    const Turn turn(line, [&] { listeners.progress("waiting for the model", 0); });
    session.redirect_messages(listeners.on_message);
    work(listeners.progress);
  });
}

void bind_model(ModelClass& model) {
  model.def(py::init(&open_model))
      .def("__reduce__", refuse_pickle("a testbed cannot be pickled; save it, and open that file"))
      .def("describe", describe_model)
      .def("start_training", start_training)
      .def("train", train_slice)
      .def("stop_training", stop_training)
      .def("set_crop", set_crop)
      .def("set_scale", set_scale)
      .def("level", level)
      .def("remove_floaters", remove_floaters)
      .def("configure", configure)
      .def("light", light)
      .def("show_splats", show_splats)
      .def("serve", serve)
      .def("stop_serving", stop_serving);
}

}  // namespace hashlight::python
