// The tests that every `Trainable` must pass; see engine_contract.h. The model must be a
// `Renderable` too.
#pragma once

#include "hashlight/training_record.h"
#include "support/engine_contract.h"

namespace hashlight::testing {

template <typename Engine>
class TrainableContract : public EngineContract<Engine> {};
TYPED_TEST_SUITE_P(TrainableContract);

TYPED_TEST_P(TrainableContract, KeepsToItsBudgetInSlices) {
  const std::unique_ptr<Trainable> model = TypeParam::make(this->scene);
  ASSERT_TRUE(model->can_train());
  model->set_budget({.steps = 4});
  EXPECT_TRUE(model->train(0));
  EXPECT_EQ(model->stats().step, 1);
  EXPECT_DOUBLE_EQ(model->stats().progress, 0.25);
  EXPECT_FALSE(model->train(100));
  EXPECT_FALSE(model->train(100));
  EXPECT_EQ(model->stats().step, 4);
  EXPECT_EQ(model->stats().progress, 1);
  train_for(*model, 2);
  EXPECT_EQ(model->stats().step, 6);
  EXPECT_TRUE(model->take_warnings().empty());
}

TYPED_TEST_P(TrainableContract, ASnapshotShowsTheSameAndTrainsOn) {
  const auto model = this->ready_model();
  model->save_snapshot(this->dir / "a.hlight");
  const auto alone = TypeParam::open(this->dir / "a.hlight", nullptr);
  const Camera& camera = this->frame.camera;
  EXPECT_LT(largest_difference(alone->render(camera), model->render(camera)), 1e-3);
  EXPECT_FALSE(alone->can_train());
  EXPECT_TRUE(fails_with("no photos", [&] { alone->train(0); }));

  const auto resumed = TypeParam::open(this->dir / "a.hlight", this->scene);
  train_for(*resumed, 2);
  EXPECT_EQ(resumed->stats().step, model->stats().step + 2);
  EXPECT_TRUE(resumed->take_warnings().empty());
}

TYPED_TEST_P(TrainableContract, RemembersItsPhotosAcrossResumes) {
  const PhotoId first = PhotoId::of(this->scene->frames[0]);
  const PhotoId later = PhotoId::of(this->frame);
  const auto model = TypeParam::make(this->scene);
  train_for(*model, 0);
  EXPECT_FALSE(model->training_record().contains(first));
  train_for(*model, 1);
  EXPECT_FALSE(model->training_record().contains(later));
  model->save_snapshot(this->dir / "a.hlight");

  const auto swapped = std::make_shared<Scene>(*this->scene);
  for (Frame& other : swapped->frames) {
    other.split = other.split == Split::kTrain ? Split::kTest : Split::kTrain;
  }
  const auto resumed = TypeParam::open(this->dir / "a.hlight", swapped);
  train_for(*resumed, 1);
  resumed->save_snapshot(this->dir / "b.hlight");
  const auto reopened = TypeParam::open(this->dir / "b.hlight", nullptr);
  const TrainingRecord& record = reopened->training_record();
  EXPECT_TRUE(record.is_complete() && record.contains(first) && record.contains(later));
}

TYPED_TEST_P(TrainableContract, TimesItsStagesOnlyWhenAsked) {
  const std::unique_ptr<Trainable> model = TypeParam::make(this->scene);
  train_for(*model, 1);
  EXPECT_TRUE(model->stage_times().empty());
  model->set_profiling(true);
  train_for(*model, 1);
  EXPECT_FALSE(model->stage_times().empty());
}

TYPED_TEST_P(TrainableContract, RefusesASceneThatContradictsItself) {
  const auto refuses = [&](std::string_view cause, const auto& spoil) {
    const auto spoilt = std::make_shared<Scene>(*this->scene);
    spoil(*spoilt, spoilt->frames[2]);
    EXPECT_TRUE(fails_with(cause, [&] { TypeParam::make(spoilt); }));
  };
  refuses("frame 2", [](Scene&, Frame& f) { f.photo.bytes.pop_back(); });
  refuses("one size", [](Scene&, Frame& f) { f.camera.intrinsics.width *= 2; });
  refuses("depth map", [](Scene&, Frame& f) { f.depth = {4, 4, {1}}; });
  refuses("position", [](Scene&, Frame& f) { f.camera.pose.position.y = NAN; });
  refuses("extent", [](Scene& s, Frame&) { s.framing.extent = 3; });
  refuses("scale", [](Scene& s, Frame&) { s.framing.scale = 0; });
}

REGISTER_TYPED_TEST_SUITE_P(TrainableContract, KeepsToItsBudgetInSlices,
                            ASnapshotShowsTheSameAndTrainsOn, RemembersItsPhotosAcrossResumes,
                            TimesItsStagesOnlyWhenAsked, RefusesASceneThatContradictsItself);

}  // namespace hashlight::testing
