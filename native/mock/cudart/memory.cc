// The runtime's allocations and copies.
#include "../cuda/memory.h"
#include "runtime.h"

namespace mock::cudart {
namespace {

// Unlike the driver, the runtime answers a request for nothing with null.
template <class Driver>
void Allocate(void** pointer, uint64_t size, Driver allocate) {
  Enter();
  Give(pointer, nullptr);
  DevicePointer address = 0;
  if (size > 0) Must(allocate(&address));
  *pointer = HandleAt(address);
}

void CheckDirection(int kind) { Check(kind >= 0 && kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection); }

CUDA_MEMCPY2D Rectangle(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                        int kind) {
  CheckDirection(kind);
  Check(width <= to_pitch && width <= from_pitch, cudaErrorInvalidPitchValue);
  const auto type = [&](int to_or_from_device) {
    return kind == to_or_from_device || kind == cudaMemcpyDeviceToDevice ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_UNIFIED;
  };
  CUDA_MEMCPY2D copy{};
  copy.srcMemoryType = type(cudaMemcpyDeviceToHost);
  copy.srcDevice = AddressOf(from);
  copy.srcPitch = from_pitch;
  copy.dstMemoryType = type(cudaMemcpyHostToDevice);
  copy.dstDevice = AddressOf(to);
  copy.dstPitch = to_pitch;
  copy.WidthInBytes = width;
  copy.Height = height;
  return copy;
}

}  // namespace

void cudaMalloc(void** pointer, size_t size) {
  Allocate(pointer, size, [&](DevicePointer* address) { return exported::cuMemAlloc_v2(address, size); });
}

void cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  Offer(pitch, 0);
  Allocate(pointer, Product(width, height),
           [&](DevicePointer* address) { return exported::cuMemAllocPitch_v2(address, pitch, width, height, 4); });
}

void cudaMallocManaged(void** pointer, size_t size, unsigned flags) {
  Allocate(pointer, size, [&](DevicePointer* address) { return exported::cuMemAllocManaged(address, size, flags); });
}

void cudaMallocAsync(void** pointer, size_t size, Handle stream) {
  Allocate(pointer, size, [&](DevicePointer* address) { return exported::cuMemAllocAsync(address, size, stream); });
}

void cudaMallocFromPoolAsync(void** pointer, size_t size, Handle pool, Handle stream) {
  Allocate(pointer, size,
           [&](DevicePointer* address) { return exported::cuMemAllocFromPoolAsync(address, size, pool, stream); });
}

void cudaDeviceGetDefaultMemPool(Handle* pool, int ordinal) {
  Start();
  Must(exported::cuDeviceGetDefaultMemPool(pool, ordinal));
}

void cudaDeviceGetMemPool(Handle* pool, int ordinal) {
  Start();
  Must(exported::cuDeviceGetMemPool(pool, ordinal));
}

void cudaMemPoolGetAttribute(Handle pool, int attribute, void* value) {
  Start();
  Must(exported::cuMemPoolGetAttribute(pool, attribute, value));
}

void cudaMemPoolSetAttribute(Handle pool, int attribute, void* value) {
  Start();
  Must(exported::cuMemPoolSetAttribute(pool, attribute, value));
}

void cudaFree(void* pointer) {
  Enter();
  Must(exported::cuMemFree_v2(AddressOf(pointer)));
}

void cudaFreeAsync(void* pointer, Handle stream) {
  Enter();
  Must(exported::cuMemFreeAsync(AddressOf(pointer), stream));
}

void cudaMallocHost(void** pointer, size_t size) {
  Enter();
  Must(exported::cuMemAllocHost_v2(pointer, size));
}

void cudaHostAlloc(void** pointer, size_t size, unsigned flags) {
  Enter();
  Must(exported::cuMemHostAlloc(pointer, size, flags));
}

void cudaFreeHost(void* pointer) {
  Enter();
  Must(exported::cuMemFreeHost(pointer));
}

void cudaHostRegister(void* pointer, size_t size, unsigned flags) {
  Enter();
  Must(exported::cuMemHostRegister_v2(pointer, size, flags));
}

void cudaHostUnregister(void* pointer) {
  Enter();
  Must(exported::cuMemHostUnregister(pointer));
}

void cudaMemGetInfo(size_t* available, size_t* total) {
  Enter();
  Must(exported::cuMemGetInfo_v2(available, total));
}

void cudaMemset(void* to, int value, size_t size) {
  Enter();
  Must(exported::cuMemsetD8_v2(AddressOf(to), static_cast<unsigned char>(value), size));
}

void cudaMemsetAsync(void* to, int value, size_t size, Handle stream) {
  Enter();
  Must(exported::cuMemsetD8Async(AddressOf(to), static_cast<unsigned char>(value), size, stream));
}

void cudaHostGetDevicePointer(void** pointer, void* host, unsigned flags) {
  Enter();
  DevicePointer address = 0;
  Must(exported::cuMemHostGetDevicePointer_v2(&address, host, flags));
  Give(pointer, HandleAt(address));
}

void cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  using Type = cuda::Memory::Type;
  constexpr int kNoDevice = -2;
  Enter();
  Check(attributes != nullptr, cudaErrorInvalidValue);
  const cuda::Memory* memory = cuda::MemoryAround(AddressOf(pointer)).first;
  const bool on_device = memory != nullptr && (memory->type == Type::kDevice || memory->type == Type::kReserved);
  // Field by field, because the struct of CUDA 12 is shorter.
  attributes->type = memory == nullptr                ? cudaMemoryTypeUnregistered
                     : on_device                      ? cudaMemoryTypeDevice
                     : memory->type == Type::kManaged ? cudaMemoryTypeManaged
                                                      : cudaMemoryTypeHost;
  attributes->device = memory != nullptr ? cuda::OrdinalOf(memory->device) : kNoDevice;
  attributes->devicePointer = memory != nullptr ? const_cast<void*>(pointer) : nullptr;
  attributes->hostPointer = on_device ? nullptr : const_cast<void*>(pointer);
}

void cudaMemcpy(void* to, const void* from, size_t size, int kind) {
  Enter();
  CheckDirection(kind);
  if (kind == cudaMemcpyHostToDevice) return Must(exported::cuMemcpyHtoD_v2(AddressOf(to), from, size));
  if (kind == cudaMemcpyDeviceToHost) return Must(exported::cuMemcpyDtoH_v2(to, AddressOf(from), size));
  const auto copy = kind == cudaMemcpyDeviceToDevice ? exported::cuMemcpyDtoD_v2 : exported::cuMemcpy;
  Must(copy(AddressOf(to), AddressOf(from), size));
}

void cudaMemcpyAsync(void* to, const void* from, size_t size, int kind, Handle stream) {
  Enter();
  CheckDirection(kind);
  if (kind == cudaMemcpyHostToDevice) return Must(exported::cuMemcpyHtoDAsync_v2(AddressOf(to), from, size, stream));
  if (kind == cudaMemcpyDeviceToHost) return Must(exported::cuMemcpyDtoHAsync_v2(to, AddressOf(from), size, stream));
  const auto copy = kind == cudaMemcpyDeviceToDevice ? exported::cuMemcpyDtoDAsync_v2 : exported::cuMemcpyAsync;
  Must(copy(AddressOf(to), AddressOf(from), size, stream));
}

void cudaMemcpyPeerAsync(void* to, int to_ordinal, const void* from, int from_ordinal, size_t size, Handle stream) {
  Enter();
  cuda::RequireDevice(to_ordinal);
  cuda::RequireDevice(from_ordinal);
  cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice, stream);
}

void cudaMemcpyPeer(void* to, int to_ordinal, const void* from, int from_ordinal, size_t size) {
  cudaMemcpyPeerAsync(to, to_ordinal, from, from_ordinal, size, nullptr);
}

void cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                  int kind) {
  Enter();
  const CUDA_MEMCPY2D copy = Rectangle(to, to_pitch, from, from_pitch, width, height, kind);
  Must(exported::cuMemcpy2D_v2(&copy));
}

void cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                       int kind, Handle stream) {
  Enter();
  const CUDA_MEMCPY2D copy = Rectangle(to, to_pitch, from, from_pitch, width, height, kind);
  Must(exported::cuMemcpy2DAsync_v2(&copy, stream));
}

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, int kind) { return {x, y, z, w, kind}; }

}  // namespace mock::cudart
