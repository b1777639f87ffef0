// Allocations on the device and on the host.
#include "memory.h"

#include <cstring>
#include <initializer_list>

#include "../core/host_block.h"
#include "stream.h"

namespace mock::cuda {
namespace {

using Type = Memory::Type;

struct HostMemory : Memory {
  using Memory::Memory;

  [[nodiscard]] Bytes Read(uint64_t offset, uint64_t size) const override { return Bytes::Of(start + offset, size); }
  void Write(uint64_t offset, const Bytes& data) override { data.CopyTo(start + offset); }
  void Abandon() override {
    if (block) block->Abandon();
  }

  char* start = nullptr;
  // Absent for memory that the client owns.
  std::optional<HostBlock> block;
};

struct Pool : Object {
  std::map<int, uint64_t> attributes;
};

struct Texture : Object {};

void AddHostMemory(const std::shared_ptr<HostMemory>& memory, const char* kind) {
  memory->device = RequireContext().device;
  memory->context = CurrentHandle();
  TheObjects().AddAt(memory->start, memory, kind);
}

char* AllocateOnHost(Type type, size_t size, const char* kind) {
  auto memory = std::make_shared<HostMemory>(type, size);
  memory->start = memory->block.emplace(size, CUDA_ERROR_OUT_OF_MEMORY).Start();
  AddHostMemory(memory, kind);
  return memory->start;
}

void Free(const void* address, std::initializer_list<Type> types, int if_invalid) {
  const Type found = Get<Memory>(address, if_invalid).type;
  Check(std::find(types.begin(), types.end(), found) != types.end(), if_invalid);
  TheObjects().Release(address);
}

Pool& RequirePool(Handle handle, int attribute, const void* value) {
  RequireInit();
  Check(value != nullptr && attribute >= 1 && attribute <= CU_MEMPOOL_ATTR_USED_MEM_HIGH, CUDA_ERROR_INVALID_VALUE);
  return Get<Pool>(handle, CUDA_ERROR_INVALID_VALUE);
}

size_t SizeOfPoolAttribute(int attribute) {
  return attribute < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD ? sizeof(int) : sizeof(uint64_t);
}

}  // namespace

void cuMemAlloc_v2(DevicePointer* address, size_t size) {
  const Device& device = DeviceOf(RequireContext());
  RefuseDuringCapture(false);
  Check(address != nullptr && size > 0, CUDA_ERROR_INVALID_VALUE);
  *address = AddressOf(AddToContext(std::make_shared<DeviceMemory>(device, size), "memory"));
}

void cuMemAllocPitch_v2(DevicePointer* address, size_t* pitch, size_t width, size_t height, unsigned element) {
  constexpr size_t kAlignment = 512;
  RequireContext();
  Check(element == 4 || element == 8 || element == 16, CUDA_ERROR_INVALID_VALUE);
  Check(width <= INT32_MAX, CUDA_ERROR_OUT_OF_MEMORY);
  Give(pitch, (width + kAlignment - 1) / kAlignment * kAlignment);
  cuMemAlloc_v2(address, Product(*pitch, height));
}

// It may exceed the device's memory, and takes none of it, since no kernel ever touches it.
void cuMemAllocManaged(DevicePointer* address, size_t size, unsigned flags) {
  RequireContext();
  const bool known_flags = flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST;
  Check(address != nullptr && size > 0 && known_flags, CUDA_ERROR_INVALID_VALUE);
  *address = AddressOf(AllocateOnHost(Type::kManaged, size, "memory"));
}

// It needs no current context.
void cuMemFree_v2(DevicePointer address) {
  RequireInit();
  if (address == 0) return;
  RefuseDuringCapture(false);
  Free(HandleAt(address), {Type::kDevice, Type::kManaged}, CUDA_ERROR_INVALID_VALUE);
}

void cuMemGetInfo_v2(size_t* available, size_t* total) {
  const Device& device = DeviceOf(RequireContext());
  Offer(available, device.FreeMemory());
  Offer(total, device.memory);
}

void cuMemGetAddressRange_v2(DevicePointer* base, size_t* size, DevicePointer address) {
  RequireContext();
  const auto [memory, offset] = MemoryAround(address);
  if (memory == nullptr) Fail(CUDA_ERROR_NOT_FOUND);
  Offer(base, address - offset);
  Offer(size, memory->bytes);
}

void cuMemHostAlloc(void** pointer, size_t size, unsigned flags) {
  RequireContext();
  Check(pointer != nullptr && flags <= 7, CUDA_ERROR_INVALID_VALUE);
  *pointer = size == 0 ? nullptr : AllocateOnHost(Type::kPinned, size, "host-memory");
}

void cuMemAllocHost_v2(void** pointer, size_t size) { cuMemHostAlloc(pointer, size, 0); }

void cuMemFreeHost(void* pointer) {
  RequireInit();
  if (pointer != nullptr) Free(pointer, {Type::kPinned}, CUDA_ERROR_INVALID_VALUE);
}

void cuMemHostRegister_v2(void* pointer, size_t size, unsigned flags) {
  RequireContext();
  Check(Objects::CanBeOnHost(AddressOf(pointer), size) && size > 0 && flags <= 15, CUDA_ERROR_INVALID_VALUE);
  Check(!TheObjects().Overlaps(AddressOf(pointer), size), CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
  auto memory = std::make_shared<HostMemory>(Type::kRegistered, size);
  memory->start = static_cast<char*>(pointer);
  AddHostMemory(memory, "host-memory");
}

void cuMemHostUnregister(void* pointer) {
  RequireInit();
  Free(pointer, {Type::kRegistered}, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
}

void cuMemHostGetDevicePointer_v2(DevicePointer* address, void* pointer, unsigned flags) {
  RequireContext();
  const auto* memory = dynamic_cast<HostMemory*>(MemoryAround(AddressOf(pointer)).first);
  Check(memory != nullptr && flags == 0, CUDA_ERROR_INVALID_VALUE);
  Give(address, AddressOf(pointer));
}

void cuPointerGetAttribute(void* value, int attribute, DevicePointer address) {
  RequireInit();
  const auto [memory, offset] = MemoryAround(address);
  if (memory == nullptr) Fail(CUDA_ERROR_INVALID_VALUE);
  const bool on_host = memory->IsOnHost();
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return Give(static_cast<Handle*>(value), memory->context);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return Give(static_cast<int*>(value), on_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      Check(on_host || memory->type == Type::kManaged, CUDA_ERROR_INVALID_VALUE);
      [[fallthrough]];
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return Give(static_cast<DevicePointer*>(value), address);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return Give(static_cast<int*>(value), memory->type == Type::kManaged);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return Give(static_cast<int*>(value), OrdinalOf(memory->device));
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return Give(static_cast<DevicePointer*>(value), address - offset);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return Give(static_cast<size_t*>(value), memory->bytes);
    default:
      Unsimulated();
  }
}

void cuDeviceGetDefaultMemPool(Handle* handle, int ordinal) {
  const int index = RequireDevice(ordinal);
  struct Pools : std::map<int, Handle> {};
  Handle& known = StateOf<Pools>()[index];
  if (known == nullptr) {
    auto pool = std::make_shared<Pool>();
    pool->device = index;
    known = TheObjects().Add(pool, "");
  }
  Give(handle, known);
}

void cuDeviceGetMemPool(Handle* handle, int ordinal) { cuDeviceGetDefaultMemPool(handle, ordinal); }

void cuMemPoolGetAttribute(Handle handle, int attribute, void* value) {
  Pool& pool = RequirePool(handle, attribute, value);
  if (attribute > CU_MEMPOOL_ATTR_RELEASE_THRESHOLD) Unsimulated();
  const uint64_t fallback = attribute < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD ? 1 : 0;
  std::memcpy(value, &pool.attributes.emplace(attribute, fallback).first->second, SizeOfPoolAttribute(attribute));
}

void cuMemPoolSetAttribute(Handle handle, int attribute, void* value) {
  uint64_t& stored = RequirePool(handle, attribute, value).attributes[attribute];
  std::memcpy(&stored, value, SizeOfPoolAttribute(attribute));  // Little-endian.
}

void cuMemAllocFromPoolAsync(DevicePointer* address, size_t size, Handle handle, Handle stream) {
  RequireStream(stream);
  // A graph would allocate and free at each launch.
  if (IsCaptured(stream)) Unsimulated();
  const auto& pool = Get<Pool>(handle, CUDA_ERROR_INVALID_VALUE);
  Give(address, 0);
  if (size == 0) return;
  auto memory = std::make_shared<DeviceMemory>(DeviceOf(pool), size);
  *address = AddressOf(AddToContext(memory, "memory"));
  memory->device = pool.device;
}

void cuMemAllocAsync(DevicePointer* address, size_t size, Handle stream) {
  Handle pool = nullptr;
  cuDeviceGetMemPool(&pool, OrdinalOf(RequireContext().device));
  cuMemAllocFromPoolAsync(address, size, pool, stream);
}

void cuMemFreeAsync(DevicePointer address, Handle stream) {
  RequireStream(stream);
  if (IsCaptured(stream)) Unsimulated();
  if (address != 0) Free(HandleAt(address), {Type::kDevice}, CUDA_ERROR_INVALID_VALUE);
}

// Only kernels read a texture, so its description is not looked at.
void cuTexObjectCreate(unsigned long long* texture, const void* resource, const void* sampling, const void* /*view*/) {
  RequireContext();
  Check(texture != nullptr && resource != nullptr && sampling != nullptr, CUDA_ERROR_INVALID_VALUE);
  *texture = AddressOf(AddToContext(std::make_shared<Texture>(), "texture"));
}

void cuTexObjectDestroy(unsigned long long texture) {
  RequireContext();
  if (texture != 0) Release<Texture>(HandleAt(texture), CUDA_ERROR_INVALID_VALUE);
}

}  // namespace mock::cuda
