#pragma once

#include <algorithm>
#include <deque>
#include <utility>

#include "interceptor.h"

namespace mock {

// One API's deferred faults, each of which waits for a call that waits on its device.
class PendingFaults {
 public:
  // Fails the call in progress with the oldest fault of its device. A fatal one is the whole process's.
  void Surface(const Backend& backend) {
    if (queue_.empty()) return;
    const int device = backend.DeviceOf(CurrentCall());
    const auto found = std::find_if(queue_.begin(), queue_.end(),
                                    [&](auto& entry) { return entry.first == device || entry.second.fatal; });
    if (found == queue_.end()) return;
    const Effect effect = found->second;
    queue_.erase(found);
    Strike(backend, effect);
  }

  // Drops the faults of a device whose work is gone. A fatal one has done its damage all the same.
  void Forget(int device) {
    const auto gone = [&](const auto& entry) { return entry.first == device && !entry.second.fatal; };
    queue_.erase(std::remove_if(queue_.begin(), queue_.end(), gone), queue_.end());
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
