#pragma once

#include "math/scalar.h"

namespace hashlight {

enum class LossType : std::uint8_t { kL2, kL1, kHuber, kMape, kSmape, kLogL1, kRelativeL2 };

/// The derivative of one colour channel's loss with respect to the prediction. The relative losses
/// hold their denominator constant, so that they do not reward a large prediction.
HL_HOST_DEVICE float loss_derivative(LossType type, float prediction, float target) {
  constexpr float kHuberThreshold = 0.1F;
  constexpr float kDark = 0.01F;  // Keeps the denominators from zero.
  const float error = prediction - target;
  const float sign = error == 0 ? 0 : std::copysign(1.0F, error);
  switch (type) {
    case LossType::kL2:
      return 2 * error;
    case LossType::kL1:
      return sign;
    case LossType::kHuber:
      return 2 * clamp(error, -kHuberThreshold, kHuberThreshold);
    case LossType::kMape:
      return sign / (std::abs(prediction) + kDark);
    case LossType::kSmape:
      return sign / (0.5F * (std::abs(prediction) + std::abs(target)) + kDark);
    case LossType::kLogL1:
      return sign / (std::abs(error) + 1);
    case LossType::kRelativeL2:
      return 2 * error / (square(prediction) + kDark);
  }
  return 0;
}

}  // namespace hashlight
