#pragma once

#include "device/choose.h"

#include <gtest/gtest.h>

#include "nerf/backend.h"

#define SKIP_WITHOUT_GPU()                                             \
  if (const std::string why = ::hashlight::start_cuda(); !why.empty()) \
  GTEST_SKIP() << "needs a GPU: " << why
