#pragma once

#include <gtest/gtest.h>

#include "device/choose.h"

#define SKIP_WITHOUT_GPU()                                             \
  if (const std::string why = ::hashlight::start_cuda(); !why.empty()) \
  GTEST_SKIP() << "needs a GPU: " << why
