#pragma once

#include <array>

#include "driver.h"

namespace mock::cuda {

// It belongs to its module, so it is no leak of its own. One from a library has no context, and runs in any.
struct Kernel : Object {
  bool takes_params = false;
  // What it was compiled for, such as 75. Zero where that is not known.
  int architecture = 0;
  int max_dynamic_shared_bytes = 49152;
};

using Dimensions = std::array<unsigned, 3>;

bool AllowsLaunch(const Device& device, const Dimensions& grid, const Dimensions& block);
// The blocks of a cooperative launch all run at once.
void RequireRoomForAll(Handle kernel, const Dimensions& grid, const Dimensions& block, size_t shared_bytes);

}  // namespace mock::cuda
