// NVML as a back end, its start, and what identifies a device.
#include <cstdio>
#include <cstring>

#include "../core/simulator.h"
#include "system.h"

namespace mock {
namespace nvml {
namespace {

constexpr uint64_t kFirstHandle = 0x300000;

// By code, as driver 535 gives them. The toolkit's stub has none for the table of statuses to take.
constexpr const char* kTexts[] = {
    "Success",
    "Uninitialized",
    "Invalid Argument",
    "Not Supported",
    "Insufficient Permissions",
    "Already Initialized",
    "Not Found",
    "Insufficient Size",
    "Insufficient External Power",
    "Driver Not Loaded",
    "Timeout",
    "Interrupt Request Issue",
    "NVML Shared Library Not Found",
    "Function Not Found",
    "Corrupted infoROM",
    "GPU is lost",
    "GPU requires reset",
    "GPU access blocked by the operating system",
    "Driver/library version mismatch",
    "In use by another client",
    "Insufficient Memory",
    "No data",
    "vGPU ECC not supported",
    "Insufficient Resources",
    "Invalid Frequency",
    "Argument version mismatch",
    "Requested functionality has been deprecated",
    "System is not in ready state",
};

struct Session {
  int references = 0;
};

size_t DeviceCount() { return TheMachine().scenario == "no-device" ? 0 : TheMachine().cuda_devices.size(); }

class Simulator : public Backend {
 public:
  Simulator() : Backend({NVML_ERROR_NOT_SUPPORTED, NVML_ERROR_MEMORY, NVML_ERROR_UNKNOWN}) {}

  // The subject is a handle or an index.
  [[nodiscard]] int DeviceOf(const Call& call) const override {
    const uint64_t index = call.subject ? call.subject->value % kFirstHandle : UINT64_MAX;
    return index < DeviceCount() ? static_cast<int>(index) : -1;
  }
};

void RequireInit() { Check(StateOf<Session>().references > 0, NVML_ERROR_UNINITIALIZED); }

void GiveText(char* target, unsigned capacity, const std::string& text) {
  Check(target != nullptr, NVML_ERROR_INVALID_ARGUMENT);
  Check(text.size() < capacity, NVML_ERROR_INSUFFICIENT_SIZE);
  std::memcpy(target, text.c_str(), text.size() + 1);
}

}  // namespace

int RequireIndex(Handle device) {
  RequireInit();
  const uint64_t index = AddressOf(device) - kFirstHandle;
  Check(index < DeviceCount(), NVML_ERROR_INVALID_ARGUMENT);
  Check(!TheMachine().cuda_devices[index].health.lost, NVML_ERROR_GPU_IS_LOST);
  return static_cast<int>(index);
}

const char* nvmlErrorString(int code) {
  return static_cast<size_t>(code) < std::size(kTexts) ? kTexts[code] : "Unknown Error";
}

void nvmlInit_v2() {
  Check(TheMachine().scenario != "stub-driver", NVML_ERROR_DRIVER_NOT_LOADED);
  Check(TheMachine().scenario != "driver-mismatch", NVML_ERROR_LIB_RM_VERSION_MISMATCH);
  StateOf<Session>().references++;
}

// Bindings differ in which of the two they call, so a fault on nvmlInit reaches both.
void nvmlInitWithFlags(unsigned /*flags*/) { Must(exported::nvmlInit_v2()); }

void nvmlShutdown() {
  int& references = StateOf<Session>().references;
  if (references > 0) references--;
}

void nvmlSystemGetDriverVersion(char* version, unsigned capacity) {
  RequireInit();
  GiveText(version, capacity, TheMachine().driver_version);
}

void nvmlSystemGetNVMLVersion(char* version, unsigned capacity) {
  GiveText(version, capacity, std::to_string(TheMachine().cuda_version / 1000) + "." + TheMachine().driver_version);
}

void nvmlSystemGetCudaDriverVersion_v2(int* version) {
  RequireInit();
  Give(version, TheMachine().cuda_version);
}

void nvmlDeviceGetCount_v2(unsigned* count) {
  RequireInit();
  Give(count, DeviceCount());
}

void nvmlDeviceGetHandleByIndex_v2(unsigned index, Handle* device) {
  RequireIndex(HandleAt(kFirstHandle + index));
  Give(device, HandleAt(kFirstHandle + index));
}

void nvmlDeviceGetHandleByUUID(const char* uuid, Handle* device) {
  RequireInit();
  Check(uuid != nullptr, NVML_ERROR_INVALID_ARGUMENT);
  for (int index = 0; static_cast<size_t>(index) < DeviceCount(); index++) {
    if (UuidText(index) == uuid) return nvmlDeviceGetHandleByIndex_v2(index, device);
  }
  Fail(NVML_ERROR_NOT_FOUND);
}

void nvmlDeviceGetHandleByPciBusId_v2(const char* id, Handle* device) {
  RequireInit();
  Check(id != nullptr, NVML_ERROR_INVALID_ARGUMENT);
  const int index = IndexOfPciBusId(id);
  Check(static_cast<size_t>(index) < DeviceCount(), NVML_ERROR_NOT_FOUND);
  nvmlDeviceGetHandleByIndex_v2(index, device);
}

void nvmlDeviceGetIndex(Handle device, unsigned* index) { Give(index, RequireIndex(device)); }

void nvmlDeviceGetMinorNumber(Handle device, unsigned* number) { Give(number, RequireIndex(device)); }

void nvmlDeviceGetName(Handle device, char* name, unsigned capacity) { GiveText(name, capacity, Require(device).name); }

void nvmlDeviceGetUUID(Handle device, char* uuid, unsigned capacity) {
  GiveText(uuid, capacity, UuidText(RequireIndex(device)));
}

void nvmlDeviceGetPciInfo_v3(Handle device, nvmlPciInfo_t* info) {
  constexpr unsigned kNvidia = 0x10DE;
  const int index = RequireIndex(device);
  Give(info, nvmlPciInfo_t{});
  GiveText(info->busIdLegacy, sizeof info->busIdLegacy, PciBusId(index, 4));
  GiveText(info->busId, sizeof info->busId, PciBusId(index, 8));
  info->bus = PciBus(index);
  info->pciDeviceId = static_cast<unsigned>(Require(device).pci_device_id) << 16 | kNvidia;
  info->pciSubSystemId = kNvidia;
}

void nvmlDeviceGetCudaComputeCapability(Handle device, int* major, int* minor) {
  Give(major, Require(device).major);
  Give(minor, Require(device).minor);
}

void nvmlDeviceGetComputeMode(Handle device, int* mode) {
  Require(device);
  Give(mode, NVML_COMPUTEMODE_DEFAULT);
}

}  // namespace nvml

const Backend& NvmlBackend() {
  static const auto* const backend = new nvml::Simulator;
  return *backend;
}

}  // namespace mock
