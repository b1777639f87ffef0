#include "report.h"

#include <algorithm>
#include <vector>

#include "system.h"

namespace mock::nvml {
namespace {

class Rows {
 public:
  // A value is taken by reference, because the call that gives the status also writes it.
  template <class Number>
  void Add(const char* key, int status, const Number& value) {
    AddText(key, status, std::to_string(value).c_str());
  }

  void AddText(const char* key, int status, const char* value) {
    std::string line = status == 0 ? value : nvmlErrorString(status);
    std::replace(line.begin(), line.end(), '\n', ' ');
    text.append(key).append(" ").append(std::to_string(status)).append(" ").append(line).append("\n");
  }

  std::string text;
};

void AddIdentity(Rows& rows, Handle device) {
  char text[1024] = "";
  rows.AddText("name", exported::nvmlDeviceGetName(device, text, sizeof text), text);
  rows.AddText("uuid", exported::nvmlDeviceGetUUID(device, text, sizeof text), text);
  nvmlPciInfo_t pci{};
  const int located = exported::nvmlDeviceGetPciInfo_v3(device, &pci);
  rows.Add("deviceId", located, pci.pciDeviceId);
  rows.Add("subsystemId", located, pci.pciSubSystemId);
  int major = 0;
  int minor = 0;
  const int known = exported::nvmlDeviceGetCudaComputeCapability(device, &major, &minor);
  rows.AddText("capability", known, (std::to_string(major) + "." + std::to_string(minor)).c_str());
}

void AddMemory(Rows& rows, Handle device) {
  nvmlMemory_t memory{};
  const int measured = exported::nvmlDeviceGetMemoryInfo(device, &memory);
  rows.Add("total", measured, memory.total);
  rows.Add("used", measured, memory.used);
  rows.Add("free", measured, memory.free);
  std::vector<nvmlProcessInfo_t> processes(Require(device).processes.size() + 1);
  auto count = static_cast<unsigned>(processes.size());
  if (exported::nvmlDeviceGetComputeRunningProcesses_v3(device, &count, processes.data()) != 0) return;
  for (unsigned at = 0; at < count; at++) {
    const std::string process = std::to_string(processes[at].pid) + " " + std::to_string(processes[at].usedGpuMemory);
    rows.AddText("process", 0, process.c_str());
  }
}

void AddSensors(Rows& rows, Handle device) {
  unsigned value = 0;
  rows.Add("temperature", exported::nvmlDeviceGetTemperature(device, NVML_TEMPERATURE_GPU, &value), value);
  rows.Add("fan", exported::nvmlDeviceGetFanSpeed(device, &value), value);
  rows.Add("power", exported::nvmlDeviceGetPowerUsage(device, &value), value);
  rows.Add("powerLimit", exported::nvmlDeviceGetEnforcedPowerLimit(device, &value), value);
  rows.Add("clock", exported::nvmlDeviceGetClockInfo(device, NVML_CLOCK_GRAPHICS, &value), value);
  rows.Add("memoryClock", exported::nvmlDeviceGetClockInfo(device, NVML_CLOCK_MEM, &value), value);
  rows.Add("maxClock", exported::nvmlDeviceGetMaxClockInfo(device, NVML_CLOCK_GRAPHICS, &value), value);
  rows.Add("maxMemoryClock", exported::nvmlDeviceGetMaxClockInfo(device, NVML_CLOCK_MEM, &value), value);
  nvmlUtilization_t rates{};
  const int sampled = exported::nvmlDeviceGetUtilizationRates(device, &rates);
  rows.Add("utilization", sampled, rates.gpu);
  rows.Add("memoryUtilization", sampled, rates.memory);
}

void AddHealth(Rows& rows, Handle device) {
  unsigned long long value = 0;
  rows.Add("clockReasons", exported::nvmlDeviceGetCurrentClocksEventReasons(device, &value), value);
  constexpr int kUncorrected = NVML_MEMORY_ERROR_TYPE_UNCORRECTED;
  rows.Add("ecc", exported::nvmlDeviceGetTotalEccErrors(device, kUncorrected, NVML_VOLATILE_ECC, &value), value);
  unsigned count = 0;
  unsigned pending = 0;
  unsigned failed = 0;
  const int remaps = exported::nvmlDeviceGetRemappedRows(device, &count, &count, &pending, &failed);
  rows.Add("remapPending", remaps, pending);
  rows.Add("remapFailed", remaps, failed);
  nvmlFieldValue_t action{};
  action.fieldId = NVML_FI_DEV_GET_GPU_RECOVERY_ACTION;
  rows.Add("recoveryAction", exported::nvmlDeviceGetFieldValues(device, 1, &action), action.value.uiVal);
}

}  // namespace

std::string Report() {
  Rows rows;
  rows.AddText("driver", 0, TheMachine().driver_version.c_str());
  rows.Add("cuda", 0, TheMachine().cuda_version);
  unsigned count = 0;
  const int started = exported::nvmlInit_v2();
  rows.Add("count", started != 0 ? started : exported::nvmlDeviceGetCount_v2(&count), count);
  for (unsigned index = 0; index < count; index++) {
    Handle device = nullptr;
    rows.Add("device", exported::nvmlDeviceGetHandleByIndex_v2(index, &device), index);
    rows.AddText("busId", 0, PciBusId(static_cast<int>(index), 8).c_str());
    if (device == nullptr) continue;
    for (const auto add : {AddIdentity, AddMemory, AddSensors, AddHealth}) add(rows, device);
  }
  exported::nvmlShutdown();
  return rows.text;
}

}  // namespace mock::nvml
