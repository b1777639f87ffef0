#pragma once

#include "../cuda/driver.h"

namespace mock::cuda {

// The back end of a library that works on the current context's device.
class LibraryBackend : public Backend {
 public:
  using Backend::Backend;

  [[nodiscard]] int DeviceOf(const Call& call) const override {
    if (call.function.Is(kContextFree)) return -1;
    return CurrentDevice() >= 0 ? CurrentDevice() : IndexOf(0);
  }
};

// Whether the call in progress can run kernels: no fatal error so far, and its device is not lost.
inline bool CanRun(const Backend& backend) {
  const int index = backend.DeviceOf(CurrentCall());
  return TheDriver().poison == 0 && index >= 0 && !TheMachine().cuda_devices[index].health.lost;
}

// Answers a library's GetProperty.
inline void GiveVersionPart(int version, int part, int* value, int if_invalid) {
  Check(value != nullptr && part >= MAJOR_VERSION && part <= PATCH_LEVEL, if_invalid);
  const int parts[] = {version / 10000, version / 100 % 100, version % 100};
  *value = parts[part];
}

}  // namespace mock::cuda
