// Ranges of addresses that the client reserves, and the memory that it maps into them.
#include <iterator>

#include "memory.h"

namespace mock::cuda {
namespace {

constexpr uint64_t kGranularity = 2 << 20;
constexpr uint64_t kMaxReservation = uint64_t{1} << 44;

// Its mappings share the memory, which ends when the handle is released and the last of them is gone.
struct Physical : Object {
  std::shared_ptr<DeviceMemory> memory;
};

struct Reservation : Memory {
  struct Mapping {
    std::shared_ptr<DeviceMemory> memory;
    uint64_t size;
    bool accessible;
  };

  explicit Reservation(uint64_t size) : Memory(Type::kReserved, size) {}

  // Visits each mapping in a range with the offset in it, the offset in the range, and a length. It fails at a gap.
  template <class Mappings, class Visit>
  static void Cover(Mappings& mappings, uint64_t offset, uint64_t size, Visit visit) {
    for (uint64_t done = 0; done < size;) {
      const auto after = mappings.upper_bound(offset + done);
      Check(after != mappings.begin(), CUDA_ERROR_INVALID_VALUE);
      auto& [start, mapping] = *std::prev(after);
      const uint64_t inside = offset + done - start;
      Check(inside < mapping.size, CUDA_ERROR_INVALID_VALUE);
      const uint64_t length = std::min(mapping.size - inside, size - done);
      visit(mapping, inside, done, length);
      done += length;
    }
  }

  [[nodiscard]] Bytes Read(uint64_t offset, uint64_t size) const override {
    Bytes data(size);
    Cover(mappings, offset, size, [&](const Mapping& mapping, uint64_t inside, uint64_t done, uint64_t length) {
      Check(mapping.accessible, CUDA_ERROR_INVALID_VALUE);
      data.Assign(done, mapping.memory->Read(inside, length));
    });
    return data;
  }

  void Write(uint64_t offset, const Bytes& data) override {
    Cover(mappings, offset, data.Size(), [&](const Mapping& mapping, uint64_t inside, uint64_t done, uint64_t length) {
      Check(mapping.accessible, CUDA_ERROR_INVALID_VALUE);
      mapping.memory->Write(inside, data.Slice(done, length));
    });
  }

  std::map<uint64_t, Mapping> mappings;
};

void CheckSize(uint64_t size) { Check(size > 0 && size % kGranularity == 0, CUDA_ERROR_INVALID_VALUE); }

std::pair<Reservation&, uint64_t> RequireRange(DevicePointer address, size_t size) {
  RequireInit();
  CheckSize(size);
  const auto [memory, offset] = MemoryAround(address);
  auto* reservation = dynamic_cast<Reservation*>(memory);
  if (reservation == nullptr) Fail(CUDA_ERROR_INVALID_VALUE);
  Check(offset % kGranularity == 0 && Fits(offset, size, reservation->bytes), CUDA_ERROR_INVALID_VALUE);
  return {*reservation, offset};
}

int DeviceNamedIn(const CUmemAllocationProp* properties) {
  RequireInit();
  Check(properties != nullptr, CUDA_ERROR_INVALID_VALUE);
  if (properties->location.type > CU_MEM_LOCATION_TYPE_DEVICE) Unsimulated();
  Check(properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE, CUDA_ERROR_INVALID_VALUE);
  return RequireDevice(properties->location.id);
}

}  // namespace

void cuMemGetAllocationGranularity(size_t* granularity, const CUmemAllocationProp* properties, int /*option*/) {
  DeviceNamedIn(properties);
  Give(granularity, kGranularity);
}

void cuMemAddressReserve(DevicePointer* address, size_t size, size_t alignment, DevicePointer /*wish*/,
                         unsigned long long flags) {
  RequireInit();
  CheckSize(size);
  Check(address != nullptr && flags == 0 && (alignment & (alignment - 1)) == 0, CUDA_ERROR_INVALID_VALUE);
  Check(size <= kMaxReservation && alignment <= kMaxReservation, CUDA_ERROR_OUT_OF_MEMORY);
  const uint64_t aligned = std::max<uint64_t>(alignment, kGranularity);
  *address = AddressOf(TheObjects().Add(std::make_shared<Reservation>(size), "address-range", aligned));
}

void cuMemAddressFree(DevicePointer address, size_t size) {
  const auto [reservation, offset] = RequireRange(address, size);
  Check(size == reservation.bytes && reservation.mappings.empty(), CUDA_ERROR_INVALID_VALUE);
  TheObjects().Release(HandleAt(address));
}

void cuMemCreate(unsigned long long* handle, size_t size, const CUmemAllocationProp* properties,
                 unsigned long long flags) {
  auto physical = std::make_shared<Physical>();
  physical->device = DeviceNamedIn(properties);
  CheckSize(size);
  Check(handle != nullptr && flags == 0, CUDA_ERROR_INVALID_VALUE);
  physical->memory = std::make_shared<DeviceMemory>(DeviceOf(*physical), size);
  physical->bytes = size;
  *handle = AddressOf(TheObjects().Add(physical, "memory"));
}

void cuMemRelease(unsigned long long handle) {
  RequireInit();
  Release<Physical>(HandleAt(handle), CUDA_ERROR_INVALID_VALUE);
}

void cuMemMap(DevicePointer address, size_t size, size_t from, unsigned long long handle, unsigned long long flags) {
  const auto [reservation, offset] = RequireRange(address, size);
  const auto& physical = Get<Physical>(HandleAt(handle), CUDA_ERROR_INVALID_VALUE);
  Check(from == 0 && flags == 0 && size <= physical.bytes, CUDA_ERROR_INVALID_VALUE);
  const auto after = reservation.mappings.lower_bound(offset + size);
  const bool free =
      after == reservation.mappings.begin() || std::prev(after)->first + std::prev(after)->second.size <= offset;
  Check(free, CUDA_ERROR_INVALID_VALUE);
  reservation.mappings[offset] = {physical.memory, size, false};
  reservation.device = physical.device;
}

void cuMemUnmap(DevicePointer address, size_t size) {
  const auto [reservation, offset] = RequireRange(address, size);
  auto& mappings = reservation.mappings;
  Reservation::Cover(mappings, offset, size, [](const auto& mapping, uint64_t, uint64_t, uint64_t length) {
    Check(length == mapping.size, CUDA_ERROR_INVALID_VALUE);
  });
  mappings.erase(mappings.lower_bound(offset), mappings.lower_bound(offset + size));
}

void cuMemSetAccess(DevicePointer address, size_t size, const CUmemAccessDesc* access, size_t count) {
  const auto [reservation, offset] = RequireRange(address, size);
  Check(access != nullptr && count > 0, CUDA_ERROR_INVALID_VALUE);
  const bool accessible = std::any_of(access, access + count, [](const auto& entry) { return entry.flags != 0; });
  Reservation::Cover(reservation.mappings, offset, size,
                     [&](auto& mapping, uint64_t, uint64_t, uint64_t) { mapping.accessible = accessible; });
}

}  // namespace mock::cuda
