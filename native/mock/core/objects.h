// What clients create and have to release.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <utility>

#include "call.h"
#include "machine.h"

namespace mock {

struct Object {
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  // Called where the mock is reset while the client still holds the object.
  virtual void Abandon() {}

  // The call by which the client made it, and when.
  const Function* origin = nullptr;
  uint64_t serial = 0;
  // Empty for what the client need not release.
  const char* kind = "";
  Handle context = nullptr;
  int device = 0;
  // The addresses that it covers, and for leaks() the memory that it holds.
  uint64_t bytes = 0;
  int references = 1;
};

// Takes bytes of a device's memory for as long as it lives.
class DeviceShare {
 public:
  DeviceShare(const Device& device, uint64_t bytes, int if_full) : used_(device.used), bytes_(bytes) {
    Check(bytes <= device.FreeMemory(), if_full);
    *used_ += bytes_;
  }
  DeviceShare(const DeviceShare&) = delete;
  DeviceShare& operator=(const DeviceShare&) = delete;
  ~DeviceShare() { *used_ -= bytes_; }

 private:
  std::shared_ptr<uint64_t> used_;
  uint64_t bytes_;
};

// All live objects. A handle is a number that is never used twice and never dereferenced, so a stale or made-up
// one is merely not found. Device pointers are handles too, and leave room for their bytes.
class Objects {
 public:
  using Map = std::map<uint64_t, std::shared_ptr<Object>>;

  // Whether a range can be the client's own memory, unlike a null or stale device pointer.
  static bool CanBeOnHost(uint64_t address, uint64_t size) {
    return address >= kFirstHostAddress && Fits(address, size, kFirstHandle);
  }

  Handle Add(std::shared_ptr<Object> object, const char* kind, uint64_t alignment = kAlignment);
  // For memory that the client dereferences, whose handle is its real address.
  void AddAt(const void* address, std::shared_ptr<Object> object, const char* kind);

  [[nodiscard]] Object* Find(const void* handle) const;
  // The object whose bytes hold `address`, and how far into them that is.
  [[nodiscard]] std::pair<Object*, uint64_t> FindAround(uint64_t address) const;
  [[nodiscard]] bool Overlaps(uint64_t address, uint64_t size) const;

  // Drops one reference to a live object.
  void Release(const void* handle);
  void RemoveIf(const std::function<bool(const Object&)>& doomed);
  void AbandonAll();

  [[nodiscard]] const Map& All() const { return live_; }

 private:
  static constexpr uint64_t kAlignment = 512;
  static constexpr uint64_t kFirstHostAddress = 4096;
  // Above every real address, and low enough for a JavaScript number.
  static constexpr uint64_t kFirstHandle = sizeof(void*) == 8 ? uint64_t{1} << 48 : 0xC0000000;

  Map live_;
  uint64_t next_ = kFirstHandle;
  uint64_t made_ = 0;
};

Objects& TheObjects();

// Null where the handle is no live object of that type.
template <class Type>
Type* Find(const void* handle) {
  return dynamic_cast<Type*>(TheObjects().Find(handle));
}

template <class Type>
Type& Get(const void* handle, int if_invalid) {
  Type* object = Find<Type>(handle);
  Check(object != nullptr, if_invalid);
  return *object;
}

template <class Type>
void Release(const void* handle, int if_invalid) {
  Get<Type>(handle, if_invalid);
  TheObjects().Release(handle);
}

}  // namespace mock
