// What the simulated NVML's files share. It shows the CUDA devices, whatever CUDA_VISIBLE_DEVICES says.
#pragma once

#include <string>

#include "../core/objects.h"

namespace mock::nvml {

// The index of a device. It fails before nvmlInit, for a wrong handle, and where the device is lost.
int RequireIndex(Handle device);
inline const Device& Require(Handle device) { return TheMachine().cuda_devices[RequireIndex(device)]; }

template <class Target, class Value>
void Give(Target* target, Value value) {
  Check(target != nullptr, NVML_ERROR_INVALID_ARGUMENT);
  *target = static_cast<Target>(value);
}

}  // namespace mock::nvml
