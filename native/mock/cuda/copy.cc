// Copies and fills.
#include "memory.h"
#include "stream.h"

namespace mock::cuda {
namespace {

// One end of a copy. Memory that CUDA does not know of can only be the host's.
struct Place {
  uint64_t address;
  bool may_be_unknown;

  // Null for the client's ordinary memory.
  [[nodiscard]] std::pair<Memory*, uint64_t> Resolve(uint64_t size) const {
    const auto [memory, offset] = MemoryAround(address);
    const bool valid =
        memory != nullptr ? Fits(offset, size, memory->bytes) : may_be_unknown && Objects::CanBeOnHost(address, size);
    Check(valid, CUDA_ERROR_INVALID_VALUE);
    Check(memory == nullptr || memory->IsOnHost() || !DeviceOf(*memory).health.lost, CUDA_ERROR_UNKNOWN);
    return {memory, offset};
  }

  [[nodiscard]] Bytes Read(uint64_t size) const {
    const auto [memory, offset] = Resolve(size);
    return memory != nullptr ? memory->Read(offset, size) : Bytes::Of(HandleAt(address), size);
  }

  void Write(const Bytes& data) const {
    const auto [memory, offset] = Resolve(data.Size());
    memory != nullptr ? memory->Write(offset, data) : data.CopyTo(HandleAt(address));
  }

  [[nodiscard]] Place After(uint64_t offset) const { return {address + offset, may_be_unknown}; }
};

Place OnDevice(DevicePointer address) { return {address, false}; }
Place Anywhere(DevicePointer address) { return {address, true}; }
Place OnHost(const void* pointer) { return Anywhere(AddressOf(pointer)); }

// The destination is checked first, so that a wrong size fails before the client's memory is read.
void CopyNow(Place to, Place from, size_t size) {
  if (size == 0) return;
  static_cast<void>(to.Resolve(size));
  to.Write(from.Read(size));
}

void Copy(Place to, Place from, size_t size, Handle stream = nullptr) {
  Enqueue(stream, [=] { CopyNow(to, from, size); });
}

Place PlaceOf(int type, const void* host, DevicePointer device) {
  if (type == CU_MEMORYTYPE_ARRAY) Unsimulated();
  if (type == CU_MEMORYTYPE_HOST) return OnHost(host);
  Check(type == CU_MEMORYTYPE_DEVICE || type == CU_MEMORYTYPE_UNIFIED, CUDA_ERROR_INVALID_VALUE);
  return {device, type == CU_MEMORYTYPE_UNIFIED};
}

template <class Value>
void Fill(DevicePointer to, Value value, size_t count, Handle stream = nullptr) {
  const uint64_t size = Product(count, sizeof value);
  Enqueue(stream, [=] {
    if (size == 0) return;
    Check(to % sizeof value == 0, CUDA_ERROR_INVALID_VALUE);
    OnDevice(to).Write(Bytes::Repeating(&value, sizeof value, size));
  });
}

}  // namespace

void cuMemcpy(DevicePointer to, DevicePointer from, size_t size) { Copy(Anywhere(to), Anywhere(from), size); }

void cuMemcpyAsync(DevicePointer to, DevicePointer from, size_t size, Handle stream) {
  Copy(Anywhere(to), Anywhere(from), size, stream);
}

void cuMemcpyHtoD_v2(DevicePointer to, const void* from, size_t size) { Copy(OnDevice(to), OnHost(from), size); }

void cuMemcpyHtoDAsync_v2(DevicePointer to, const void* from, size_t size, Handle stream) {
  Copy(OnDevice(to), OnHost(from), size, stream);
}

void cuMemcpyDtoH_v2(void* to, DevicePointer from, size_t size) { Copy(OnHost(to), OnDevice(from), size); }

void cuMemcpyDtoHAsync_v2(void* to, DevicePointer from, size_t size, Handle stream) {
  Copy(OnHost(to), OnDevice(from), size, stream);
}

void cuMemcpyDtoD_v2(DevicePointer to, DevicePointer from, size_t size) { Copy(OnDevice(to), OnDevice(from), size); }

void cuMemcpyDtoDAsync_v2(DevicePointer to, DevicePointer from, size_t size, Handle stream) {
  Copy(OnDevice(to), OnDevice(from), size, stream);
}

void cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D* given, Handle stream) {
  RequireStream(stream);
  Check(given != nullptr, CUDA_ERROR_INVALID_VALUE);
  const CUDA_MEMCPY2D copy = *given;
  if (copy.WidthInBytes == 0 || copy.Height == 0) return;
  const bool rows_fit = copy.Height == 1 || (Fits(copy.srcXInBytes, copy.WidthInBytes, copy.srcPitch) &&
                                             Fits(copy.dstXInBytes, copy.WidthInBytes, copy.dstPitch));
  Check(rows_fit, CUDA_ERROR_INVALID_VALUE);
  const Place from =
      PlaceOf(copy.srcMemoryType, copy.srcHost, copy.srcDevice).After(copy.srcY * copy.srcPitch + copy.srcXInBytes);
  const Place to =
      PlaceOf(copy.dstMemoryType, copy.dstHost, copy.dstDevice).After(copy.dstY * copy.dstPitch + copy.dstXInBytes);
  Enqueue(stream, [=] {
    const auto extent = [&](uint64_t pitch) {
      const uint64_t rows = Product(pitch, copy.Height - 1);
      return Fits(rows, copy.WidthInBytes, UINT64_MAX) ? rows + copy.WidthInBytes : UINT64_MAX;
    };
    static_cast<void>(from.Resolve(extent(copy.srcPitch)));
    static_cast<void>(to.Resolve(extent(copy.dstPitch)));
    for (size_t row = 0; row < copy.Height; row++) {
      CopyNow(to.After(row * copy.dstPitch), from.After(row * copy.srcPitch), copy.WidthInBytes);
    }
  });
}

void cuMemcpy2D_v2(const CUDA_MEMCPY2D* copy) { cuMemcpy2DAsync_v2(copy, nullptr); }

void cuMemcpy2DUnaligned_v2(const CUDA_MEMCPY2D* copy) { cuMemcpy2DAsync_v2(copy, nullptr); }

void cuMemsetD8_v2(DevicePointer to, unsigned char value, size_t count) { Fill(to, value, count); }

void cuMemsetD16_v2(DevicePointer to, unsigned short value, size_t count) { Fill(to, value, count); }

void cuMemsetD32_v2(DevicePointer to, unsigned value, size_t count) { Fill(to, value, count); }

void cuMemsetD8Async(DevicePointer to, unsigned char value, size_t count, Handle stream) {
  Fill(to, value, count, stream);
}

void cuMemsetD16Async(DevicePointer to, unsigned short value, size_t count, Handle stream) {
  Fill(to, value, count, stream);
}

void cuMemsetD32Async(DevicePointer to, unsigned value, size_t count, Handle stream) { Fill(to, value, count, stream); }

}  // namespace mock::cuda
