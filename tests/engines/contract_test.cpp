#include "engines/nerf_engine.h"
#include "support/field_contract.h"
#include "support/renderable_contract.h"
#include "support/trainable_contract.h"

namespace hashlight::testing {

INSTANTIATE_TYPED_TEST_SUITE_P(Nerf, RenderableContract, NerfEngine);
INSTANTIATE_TYPED_TEST_SUITE_P(Nerf, FieldContract, NerfEngine);
INSTANTIATE_TYPED_TEST_SUITE_P(Nerf, TrainableContract, NerfEngine);

}  // namespace hashlight::testing
