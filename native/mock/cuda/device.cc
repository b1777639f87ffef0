// Devices and their attributes.
#include <cstdio>
#include <cstring>

#include "driver.h"

namespace mock::cuda {
namespace {

// The limits of a multiprocessor, from one compute capability up to the next that is listed.
struct Architecture {
  int64_t capability;
  int64_t threads;
  int64_t blocks;
  int64_t shared_kib;
  int64_t shared_kib_per_block;
};

constexpr Architecture kArchitectures[] = {
    {0, 2048, 32, 64, 48},    {52, 2048, 32, 96, 48},  {60, 2048, 32, 64, 48},   {61, 2048, 32, 96, 48},
    {70, 2048, 32, 96, 96},   {75, 1024, 16, 64, 64},  {80, 2048, 32, 164, 163}, {86, 1536, 16, 100, 99},
    {87, 1536, 16, 164, 163}, {89, 1536, 24, 100, 99}, {90, 2048, 32, 228, 227}, {120, 1536, 24, 100, 99},
};

Architecture ArchitectureOf(const Device& device) {
  Architecture found = kArchitectures[0];
  for (const Architecture& row : kArchitectures) {
    if (row.capability <= device.major * 10 + device.minor) found = row;
  }
  return found;
}

// What every card has. A feature that the mock does not simulate is absent, so that a client does not ask for it.
constexpr std::pair<int, int64_t> kCommonAttributes[] = {
    {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 49152},
    {CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, 65536},
    {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
    {CU_DEVICE_ATTRIBUTE_MAX_PITCH, 2147483647},
    {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, 65536},
    {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, 65536},
    {CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, 512},
    {CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT, 32},
    {CU_DEVICE_ATTRIBUTE_SURFACE_ALIGNMENT, 512},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH, 131072},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH, 268435456},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH, 131072},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT, 65536},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH, 131072},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT, 65000},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH, 2097120},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH, 16384},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT, 16384},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH, 16384},
    {CU_DEVICE_ATTRIBUTE_GPU_OVERLAP, 1},
    {CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, 2},
    {CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, 1},
    {CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS, 1},
    {CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, 1},
    {CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED, 1},
    {CU_DEVICE_ATTRIBUTE_GLOBAL_L1_CACHE_SUPPORTED, 1},
    {CU_DEVICE_ATTRIBUTE_LOCAL_L1_CACHE_SUPPORTED, 1},
    {CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 1},
    {CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 1},
    {CU_DEVICE_ATTRIBUTE_COMPUTE_PREEMPTION_SUPPORTED, 1},
    {CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, 1},
    {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 1},
    {CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED, 1},
    {CU_DEVICE_ATTRIBUTE_READ_ONLY_HOST_REGISTER_SUPPORTED, 1},
    {CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 1},
    {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 1},
    {CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID, -1},
};

const Device& DeviceAt(int ordinal) { return TheMachine().cuda_devices[RequireDevice(ordinal)]; }

void GiveText(char* target, int capacity, const std::string& text) {
  Check(target != nullptr && capacity > 0, CUDA_ERROR_INVALID_VALUE);
  std::snprintf(target, capacity, "%s", text.c_str());
}

}  // namespace

int64_t AttributeOf(int index, int attribute) {
  constexpr int64_t kKibi = 1024;
  constexpr int64_t kKilo = 1000;
  const Device& device = TheMachine().cuda_devices.at(index);
  const Architecture architecture = ArchitectureOf(device);
  const bool doubles_at_half_rate = device.minor == 0 && device.major >= 6 && device.major <= 10;
  const std::pair<int, int64_t> own[] = {
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, device.max_group_size},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, device.max_local_sizes[0]},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, device.max_local_sizes[1]},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, device.max_local_sizes[2]},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, device.max_group_counts[0]},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, device.max_group_counts[1]},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, device.max_group_counts[2]},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device.major},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device.minor},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device.multiprocessors},
      {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, device.clock_mhz * kKilo},
      {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, device.memory_clock_mhz * kKilo},
      {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, device.bus_bits},
      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, device.l2_bytes},
      {CU_DEVICE_ATTRIBUTE_ECC_ENABLED, device.data_centre},
      {CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, PciBus(index)},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, architecture.threads},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, architecture.blocks},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, architecture.shared_kib * kKibi},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, architecture.shared_kib_per_block * kKibi},
      {CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK, device.major >= 8 ? kKibi : 0},
      {CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, doubles_at_half_rate ? 2
                                                                  : device.major < 8   ? 32
                                                                                       : 64},
  };
  for (const auto& [key, value] : own) {
    if (key == attribute) return value;
  }
  for (const auto& [key, value] : kCommonAttributes) {
    if (key == attribute) return value;
  }
  return 0;
}

void cuDeviceGetCount(int* count) {
  RequireInit();
  Give(count, VisibleDevices().size());
}

void cuDeviceGet(int* device, int ordinal) {
  RequireDevice(ordinal);
  Give(device, ordinal);
}

void cuDeviceGetName(char* name, int capacity, int ordinal) { GiveText(name, capacity, DeviceAt(ordinal).name); }

void cuDeviceGetAttribute(int* value, int attribute, int ordinal) {
  Check(value != nullptr, CUDA_ERROR_INVALID_VALUE);
  const int index = RequireDevice(ordinal);
  Check(attribute >= 1 && attribute < CU_DEVICE_ATTRIBUTE_MAX, CUDA_ERROR_INVALID_VALUE);
  Give(value, AttributeOf(index, attribute));
}

void cuDeviceTotalMem_v2(size_t* bytes, int ordinal) { Give(bytes, DeviceAt(ordinal).memory); }

void cuDeviceComputeCapability(int* major, int* minor, int ordinal) {
  Give(major, DeviceAt(ordinal).major);
  Give(minor, DeviceAt(ordinal).minor);
}

void cuDeviceGetUuid_v2(CUuuid* uuid, int ordinal) {
  const std::array<char, 16> bytes = UuidBytes(RequireDevice(ordinal));
  Check(uuid != nullptr, CUDA_ERROR_INVALID_VALUE);
  std::memcpy(uuid->bytes, bytes.data(), bytes.size());
}

void cuDeviceGetPCIBusId(char* id, int capacity, int ordinal) {
  GiveText(id, capacity, PciBusId(RequireDevice(ordinal), 4));
}

void cuDeviceGetByPCIBusId(int* device, const char* id) {
  RequireInit();
  Check(id != nullptr, CUDA_ERROR_INVALID_VALUE);
  cuDeviceGet(device, OrdinalOf(IndexOfPciBusId(id)));
}

void cuDeviceCanAccessPeer(int* can, int ordinal, int peer) {
  RequireDevice(ordinal);
  RequireDevice(peer);
  Give(can, 0);
}

}  // namespace mock::cuda
