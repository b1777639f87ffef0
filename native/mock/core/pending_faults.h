#pragma once

#include <algorithm>
#include <deque>
#include <utility>

#include "interceptor.h"

namespace mock {

// One API's deferred faults, each of which waits for a call that waits on its device.
class PendingFaults {
 public:
  // Fails the call in progress with the oldest fault of its device, if there is one.
  void Surface(const Backend& backend) {
    if (queue_.empty()) return;
    const int device = backend.DeviceOf(CurrentCall());
    const auto found = std::find_if(queue_.begin(), queue_.end(), [&](auto& entry) { return entry.first == device; });
    if (found == queue_.end()) return;
    const Effect effect = found->second;
    queue_.erase(found);
    Strike(backend, effect);
  }

  // Serves a call between the faults of earlier work and its own.
  void Around(const Backend& backend, Call& call, Body body) {
    if (call.function.Is(kWaits)) Surface(backend);
    body();
    if (call.deferred) queue_.emplace_back(backend.DeviceOf(call), *call.deferred);
  }

 private:
  std::deque<std::pair<int, Effect>> queue_;
};

}  // namespace mock
