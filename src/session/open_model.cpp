#include "session/open_model.h"

#include "core/fail.h"
#include "hashlight/files.h"
#include "nerf/starting_model.h"

namespace hashlight {

std::unique_ptr<Renderable> load_model(const TestbedSetup& setup) {
  return std::make_unique<Testbed>(setup);
}

void check_model(const TestbedSetup& setup) {
  starting_model(setup, choose_backend(setup.backend));
}

OpenModel::OpenModel(TestbedSetup setup, std::unique_ptr<Renderable> model)
    : setup_(std::move(setup)), name_(model_name(setup_)), model_(std::move(model)) {}

bool OpenModel::can_train() const {
  return as<Trainable>() != nullptr && as<Trainable>()->can_train();
}

TrainingStats OpenModel::stats() const {
  return as<Trainable>() != nullptr ? as<Trainable>()->stats() : TrainingStats{};
}

double OpenModel::peak_device_mib() const {
  return as<Testbed>() != nullptr ? as<Testbed>()->peak_device_mib() : 0;
}

void OpenModel::configure(const std::string& change) {
  require<Testbed>("be configured").configure({change});
  setup_.overrides.push_back(change);
}

void OpenModel::fail_for_lack_of(std::string_view ability) const {
  fail("{}: this kind of model cannot {}; open a scene or a snapshot", name_, ability);
}

}  // namespace hashlight
