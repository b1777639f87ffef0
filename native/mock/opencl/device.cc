// Platforms and devices.
#include <algorithm>

#include "context.h"

namespace mock::opencl {
namespace {

constexpr uintptr_t kFirstPlatform = 0x100000;
constexpr uintptr_t kFirstDevice = 0x200000;
constexpr const char* kVersion = "OpenCL 3.0 gpu-errors mock";
constexpr uint32_t kNumericVersion = 3U << 22;

struct Extension {
  uint32_t version;
  char name[64];
};

// Those that OpenCL C has had since 1.1, and that clients still look for by name.
constexpr Extension kExtensions[] = {
    {1U << 22, "cl_khr_byte_addressable_store"},        {1U << 22, "cl_khr_global_int32_base_atomics"},
    {1U << 22, "cl_khr_global_int32_extended_atomics"}, {1U << 22, "cl_khr_local_int32_base_atomics"},
    {1U << 22, "cl_khr_local_int32_extended_atomics"},
};

std::string ExtensionNames() {
  std::string names;
  for (const Extension& extension : kExtensions) names.append(names.empty() ? "" : " ").append(extension.name);
  return names;
}

// The rest of what OpenCL 3.0 lets a client ask, as runs of parameters that share an answer of `size` bytes.
// The device has no images, pipes, sub-devices or shared virtual memory.
struct Constants {
  uint32_t first;
  uint32_t last;
  size_t size;
  uint64_t value;
};

constexpr size_t kSize = sizeof(size_t);
constexpr Constants kDeviceConstants[] = {
    {0x1001, 0x1001, 4, 0},            // vendor id
    {0x1002, 0x1002, 4, 16},           // compute units
    {0x1003, 0x1003, 4, 3},            // work-item dimensions
    {0x1006, 0x100A, 4, 1},            // preferred vector widths
    {0x100B, 0x100B, 4, 0},            // ... of double
    {0x100C, 0x100C, 4, 1000},         // clock
    {0x100D, 0x100D, 4, 64},           // address bits
    {0x100E, 0x100F, 4, 0},            // image arguments
    {0x1011, 0x1015, kSize, 0},        // image sizes
    {0x1016, 0x1016, 4, 0},            // image support
    {0x1017, 0x1017, kSize, 4096},     // parameter size
    {0x1018, 0x1018, 4, 0},            // samplers
    {0x1019, 0x1019, 4, 1024},         // base address alignment
    {0x101A, 0x101A, 4, 128},          // type alignment
    {0x101B, 0x101B, 8, 6},            // single precision
    {0x101C, 0x101D, 4, 0},            // cache
    {0x101E, 0x101E, 8, 0},            // cache size
    {0x1020, 0x1020, 8, 65536},        // constant buffer
    {0x1021, 0x1021, 4, 8},            // constant arguments
    {0x1022, 0x1022, 4, 1},            // local memory type
    {0x1023, 0x1023, 8, 49152},        // local memory
    {0x1024, 0x1024, 4, 0},            // error correction
    {0x1025, 0x1025, kSize, 1},        // timer resolution
    {0x1026, 0x1028, 4, 1},            // little-endian, available, compiler
    {0x1029, 0x1029, 8, 1},            // execution capabilities
    {0x102A, 0x102A, 8, 2},            // queue properties
    {0x1032, 0x1033, 8, 0},            // double and half precision
    {0x1034, 0x1035, 4, 0},            // half width, unified memory
    {0x1036, 0x103A, 4, 1},            // native vector widths
    {0x103B, 0x103C, 4, 0},            // ... of double and half
    {0x103E, 0x103E, 4, 1},            // linker
    {0x103F, 0x103F, 1, 0},            // built-in kernels
    {0x1040, 0x1042, kSize, 0},        // image buffers, parent device
    {0x1043, 0x1043, 4, 0},            // sub-devices
    {0x1044, 0x1046, 8, 0},            // partitions
    {0x1047, 0x1048, 4, 1},            // references, user synchronisation
    {0x1049, 0x1049, kSize, 1048576},  // printf buffer
    {0x104A, 0x104C, 4, 0},            // image alignment
    {0x104D, 0x104E, 8, 0},            // global variables, device queues
    {0x104F, 0x1052, 4, 0},            // device queue sizes
    {0x1053, 0x1054, 8, 0},            // shared virtual memory
    {0x1055, 0x105A, 4, 0},            // pipes, atomic alignment
    {0x105B, 0x105B, 1, 0},            // intermediate languages
    {0x105C, 0x105D, 4, 0},            // sub-groups
    {0x105E, 0x105E, 4, kNumericVersion},
    {0x1061, 0x1062, 0, 0},       // versioned lists
    {0x1063, 0x1063, 8, 17},      // atomic memory capabilities
    {0x1064, 0x1064, 8, 19},      // atomic fence capabilities
    {0x1066, 0x1066, 0, 0},       // OpenCL C versions
    {0x1067, 0x1067, kSize, 32},  // preferred group size multiple
    {0x1068, 0x1069, 4, 0},       // collective functions, generic address space
    {0x106F, 0x106F, 0, 0},       // OpenCL C features
    {0x1070, 0x1070, 8, 0},       // device enqueue
    {0x1071, 0x1071, 4, 0},       // pipe support
    {0x1072, 0x1072, 1, 0},       // conformance
};

constexpr Constants kPlatformConstants[] = {
    {0x0904, 0x0904, 1, 0},  // extensions
    {0x0905, 0x0905, 8, 0},  // timer resolution
    {0x0906, 0x0906, 4, kNumericVersion},
    {0x0907, 0x0907, 0, 0},  // versioned extensions
};

template <size_t Count>
void AnswerConstant(const Constants (&table)[Count], uint32_t param, const Answer& answer) {
  for (const Constants& row : table) {
    if (param >= row.first && param <= row.last) return answer.Bytes(&row.value, row.size);  // Little-endian.
  }
  Fail(CL_INVALID_VALUE);
}

size_t PlatformCount() { return TheMachine().scenario == "no-platform" ? 0 : TheMachine().platforms.size(); }

// As with the usual loaders, null means the first platform.
size_t PlatformIndex(Handle handle) { return handle == nullptr ? 0 : AddressOf(handle) - kFirstPlatform; }

void GiveList(const std::vector<Handle>& list, uint32_t capacity, Handle* handles, uint32_t* count, int if_empty) {
  Check(handles != nullptr ? capacity > 0 : count != nullptr, CL_INVALID_VALUE);
  if (handles != nullptr) std::copy_n(list.begin(), std::min<size_t>(capacity, list.size()), handles);
  Offer(count, list.size());
  Check(!list.empty(), if_empty);
}

const Device& RequireDevice(Handle handle) {
  Check(IndexOf(handle) >= 0, CL_INVALID_DEVICE);
  return TheMachine().opencl_devices[IndexOf(handle)];
}

void AnswerDevice(const Device& device, uint32_t param, const Answer& answer) {
  const auto& [x, y, z] = device.max_local_sizes;
  switch (param) {
    case CL_DEVICE_TYPE:
      return answer.Of(device.type);
    case CL_DEVICE_NAME:
      return answer.Text(device.name);
    case CL_DEVICE_VENDOR:
      return answer.Text(TheMachine().platforms.at(device.platform).vendor);
    case CL_DEVICE_VERSION:
      return answer.Text(kVersion);
    case CL_DRIVER_VERSION:
      return answer.Text("mock");
    case CL_DEVICE_PROFILE:
      return answer.Text("FULL_PROFILE");
    case CL_DEVICE_OPENCL_C_VERSION:
      return answer.Text("OpenCL C 1.2 ");
    case CL_DEVICE_EXTENSIONS:
      return answer.Text(ExtensionNames());
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
      return answer.Of(kExtensions);
    case CL_DEVICE_PLATFORM:
      return answer.Of(PlatformHandle(device.platform));
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
      return answer.Of(device.memory);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return answer.Of(static_cast<size_t>(device.max_group_size));
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return answer.Of(std::array{static_cast<size_t>(x), static_cast<size_t>(y), static_cast<size_t>(z)});
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
      return answer.Of(static_cast<uint32_t>(device.non_uniform_groups));
    default:
      return AnswerConstant(kDeviceConstants, param, answer);
  }
}

}  // namespace

Handle PlatformHandle(size_t index) { return HandleAt(kFirstPlatform + index); }

bool IsPlatform(Handle handle) { return PlatformIndex(handle) < PlatformCount(); }

Handle DeviceHandle(int index) { return HandleAt(kFirstDevice + index); }

int IndexOf(Handle device) {
  const uint64_t index = AddressOf(device) - kFirstDevice;
  return index < TheMachine().opencl_devices.size() ? static_cast<int>(index) : -1;
}

std::vector<Handle> ListDevices(Handle platform, uint64_t type) {
  constexpr uint64_t kAllTypes = 0x1F;
  Check(IsPlatform(platform), CL_INVALID_PLATFORM);
  Check(type == CL_DEVICE_TYPE_ALL || (type != 0 && type <= kAllTypes), CL_INVALID_DEVICE_TYPE);
  const Machine& machine = TheMachine();
  std::vector<Handle> devices;
  for (size_t index = 0; machine.scenario != "no-device" && index < machine.opencl_devices.size(); index++) {
    const Device& device = machine.opencl_devices[index];
    const bool wanted = (type & device.type) != 0 || ((type & CL_DEVICE_TYPE_DEFAULT) != 0 && devices.empty());
    if (wanted && static_cast<size_t>(device.platform) == PlatformIndex(platform)) {
      devices.push_back(DeviceHandle(static_cast<int>(index)));
    }
  }
  return devices;
}

void clGetPlatformIDs(uint32_t capacity, Handle* platforms, uint32_t* count) {
  std::vector<Handle> list(PlatformCount());
  for (size_t index = 0; index < list.size(); index++) list[index] = PlatformHandle(index);
  GiveList(list, capacity, platforms, count, CL_PLATFORM_NOT_FOUND_KHR);
}

void clGetPlatformInfo(Handle handle, uint32_t param, size_t capacity, void* value, size_t* size) {
  Check(IsPlatform(handle), CL_INVALID_PLATFORM);
  const Platform& platform = TheMachine().platforms[PlatformIndex(handle)];
  const Answer answer{capacity, value, size};
  if (param == CL_PLATFORM_NAME) return answer.Text(platform.name);
  if (param == CL_PLATFORM_VENDOR) return answer.Text(platform.vendor);
  if (param == CL_PLATFORM_VERSION) return answer.Text(kVersion);
  if (param == CL_PLATFORM_PROFILE) return answer.Text("FULL_PROFILE");
  AnswerConstant(kPlatformConstants, param, answer);
}

void clGetDeviceIDs(Handle platform, uint64_t type, uint32_t capacity, Handle* devices, uint32_t* count) {
  GiveList(ListDevices(platform, type), capacity, devices, count, CL_DEVICE_NOT_FOUND);
}

void clGetDeviceInfo(Handle handle, uint32_t param, size_t capacity, void* value, size_t* size) {
  AnswerDevice(RequireDevice(handle), param, {capacity, value, size});
}

void clRetainDevice(Handle device) { RequireDevice(device); }

void clReleaseDevice(Handle device) { RequireDevice(device); }

// None of the mock's extensions has functions.
void* clGetExtensionFunctionAddress(const char* /*name*/) { return nullptr; }

void* clGetExtensionFunctionAddressForPlatform(Handle /*platform*/, const char* /*name*/) { return nullptr; }

}  // namespace mock::opencl
