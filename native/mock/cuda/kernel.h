#pragma once

#include <array>

#include "driver.h"

namespace mock::cuda {

// It belongs to its module, so it is no leak of its own. One from a library has no context, and runs in any.
struct Kernel : Object {
  bool takes_params = false;
  int max_dynamic_shared_bytes = 49152;
};

using Dimensions = std::array<unsigned, 3>;

bool AllowsLaunch(const Device& device, const Dimensions& grid, const Dimensions& block);

}  // namespace mock::cuda
