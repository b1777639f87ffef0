#pragma once

#include <functional>

#include "driver.h"

namespace mock::cuda {

inline constexpr int kGreatestPriority = -5;

bool IsStream(Handle stream);
// Fails without a context, and for a handle that is no stream.
void RequireStream(Handle stream);

// Does the work at once, or where the stream is being captured, at each launch of its graph.
void Enqueue(Handle stream, std::function<void()> work);

}  // namespace mock::cuda
