// What the simulated CUDA runtime's files share. It is built on the driver's exported functions, so that a fault on
// one of those reaches it. Their statuses have the same numbers in both libraries.
#pragma once

#include "../cuda/driver.h"

namespace mock::cudart {

using cuda::Give;

// Such as 13020.
int RuntimeVersion();

// Starts the driver on the first call.
void Start();

// Also makes the primary context of this thread's device current, unless a working context is.
void Enter();

}  // namespace mock::cudart
