#pragma once

namespace mock::cudart {

// The architecture of the code that a device would run from what nvcc has registered, such as 75. Zero for none.
int ArchitectureFor(const void* wrapper, int capability);

}  // namespace mock::cudart
