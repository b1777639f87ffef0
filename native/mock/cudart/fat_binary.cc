// Thrust and CUB choose their kernels by a kernel's PTX version, and refuse one that they were not compiled for.
#include "fat_binary.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace mock::cudart {
namespace {

template <class Value>
Value At(const void* start, uint64_t offset) {
  Value value;
  std::memcpy(static_cast<void*>(&value), static_cast<const char*>(start) + offset, sizeof value);
  return value;
}

}  // namespace

// lib/doctor/scan/fat-binary.ts reads the same layout from files.
int ArchitectureFor(const void* wrapper, int capability) {
  constexpr uint16_t kPtx = 1;
  constexpr uint32_t kSmallestHeader = 32;
  if (wrapper == nullptr || At<uint32_t>(wrapper, 0) != 0x466243B1) return 0;
  const auto* container = At<const char*>(wrapper, 8);
  if (container == nullptr || At<uint32_t>(container, 0) != 0xBA55ED50) return 0;
  const char* entries = container + At<uint16_t>(container, 6);
  int cubin = 0;
  int ptx = 0;
  for (uint64_t at = 0; at + kSmallestHeader <= At<uint64_t>(container, 8);) {
    const auto architecture = At<int32_t>(entries, at + 28);
    const bool is_ptx = At<uint16_t>(entries, at) == kPtx;
    if (architecture <= capability && is_ptx) ptx = std::max(ptx, architecture);
    if (architecture <= capability && !is_ptx && architecture / 10 == capability / 10)
      cubin = std::max(cubin, architecture);
    at += std::max(At<uint32_t>(entries, at + 4), kSmallestHeader) + At<uint64_t>(entries, at + 8);
  }
  return cubin != 0 ? cubin : ptx;
}

}  // namespace mock::cudart
