#pragma once

#include "../core/bytes.h"
#include "driver.h"

namespace mock::cuda {

// Anything that a device pointer can point into. Callers check the bounds.
struct Memory : Object {
  enum class Type : uint8_t { kDevice, kPinned, kRegistered, kManaged, kReserved };

  explicit Memory(Type type, uint64_t size) : type(type) { bytes = size; }

  [[nodiscard]] bool IsOnHost() const { return type == Type::kPinned || type == Type::kRegistered; }
  [[nodiscard]] virtual Bytes Read(uint64_t offset, uint64_t size) const = 0;
  virtual void Write(uint64_t offset, const Bytes& data) = 0;

  const Type type;
};

struct DeviceMemory : Memory {
  DeviceMemory(const Device& device, uint64_t size)
      : Memory(Type::kDevice, size), share(device, size, CUDA_ERROR_OUT_OF_MEMORY), contents(size) {}

  [[nodiscard]] Bytes Read(uint64_t offset, uint64_t size) const override { return contents.Slice(offset, size); }
  void Write(uint64_t offset, const Bytes& data) override { contents.Assign(offset, data); }

  DeviceShare share;
  Bytes contents;
};

// The memory that holds an address, and the address's offset in it. Null where there is none.
inline std::pair<Memory*, uint64_t> MemoryAround(uint64_t address) {
  const auto [object, offset] = TheObjects().FindAround(address);
  return {dynamic_cast<Memory*>(object), offset};
}

inline bool IsOnDevice(const void* pointer) { return MemoryAround(AddressOf(pointer)).first != nullptr; }

}  // namespace mock::cuda
