#pragma once

#include "hashlight/renderable.h"

namespace hashlight {

/// Lifts a model's crop box for as long as it lives. The photos show what lies outside it too.
class Uncropped {
 public:
  explicit Uncropped(Renderable& model) : model_(model), crop_(model.crop()) { model.set_crop({}); }
  Uncropped(const Uncropped&) = delete;
  Uncropped& operator=(const Uncropped&) = delete;
  ~Uncropped() { model_.set_crop(crop_); }

 private:
  Renderable& model_;
  std::optional<CropBox> crop_;
};

}  // namespace hashlight
