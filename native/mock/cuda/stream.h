#pragma once

#include <functional>

#include "driver.h"

namespace mock::cuda {

inline constexpr int kGreatestPriority = -5;

bool IsStream(Handle stream);
// Fails without a context, and for a handle that is no stream.
void RequireStream(Handle stream);

// The same, and it fails for a stream of another device than the current one.
void RequireOwnStream(Handle stream);

bool IsCaptured(Handle stream);
// Fails a call that cannot be captured, and spoils the captures that forbid it. A relaxed one forbids only a wait.
void RefuseDuringCapture(bool waits_for_device);

// Does the work at once, or where the stream is being captured, at each launch of its graph.
void Enqueue(Handle stream, std::function<void()> work);

}  // namespace mock::cuda
