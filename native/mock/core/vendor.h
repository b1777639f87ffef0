// The vendors' constants and structs, and the simulator's functions, as the table of functions declares them.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef _WIN32
#define GPU_MOCK_API extern "C" __declspec(dllexport)
#else
#define GPU_MOCK_API extern "C" __attribute__((visibility("default")))
#endif

namespace mock {

using Handle = void*;
using DevicePointer = unsigned long long;

inline uint64_t AddressOf(const void* handle) { return reinterpret_cast<uintptr_t>(handle); }
inline Handle HandleAt(uint64_t address) { return reinterpret_cast<Handle>(static_cast<uintptr_t>(address)); }

#include "../generated/declarations.inc"

}  // namespace mock
