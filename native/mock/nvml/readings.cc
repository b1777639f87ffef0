// A device's memory, processes, sensors and health. No kernel runs, so it is always idle.
#include <algorithm>

#include "system.h"

#ifdef _WIN32
#include <process.h>
#else
#include <unistd.h>
#endif

namespace mock::nvml {
namespace {

constexpr unsigned kIdleCelsius = 35;
constexpr unsigned kHotCelsius = 95;
constexpr unsigned kSamplingMicroseconds = 100000;

template <class Memory>
void DescribeMemory(const Device& device, Memory* memory) {
  memory->total = device.memory;
  memory->free = device.FreeMemory();
  memory->used = memory->total - memory->free;
}

// The client asks with too little room to learn the count.
template <class Info>
void ListProcesses(const std::vector<Process>& processes, unsigned* count, Info* infos) {
  Check(count != nullptr, NVML_ERROR_INVALID_ARGUMENT);
  const unsigned capacity = std::exchange(*count, static_cast<unsigned>(processes.size()));
  Check(capacity >= processes.size(), NVML_ERROR_INSUFFICIENT_SIZE);
  for (const Process& process : processes) {
    Give(infos, Info{});
    infos->pid = static_cast<unsigned>(process.pid);
    infos->usedGpuMemory = process.used_memory;
    if constexpr (std::is_same_v<Info, nvmlProcessInfo_t>) infos->gpuInstanceId = infos->computeInstanceId = UINT32_MAX;
    infos++;
  }
}

std::vector<Process> ComputeProcesses(Handle handle) {
  const Device& device = Require(handle);
  std::vector<Process> processes = device.processes;
  if (*device.used > 0) processes.push_back({getpid(), static_cast<int64_t>(*device.used)});
  return processes;
}

// A card without ECC memory answers only where a test has given it such a fault.
const Health& RequireEcc(Handle handle) {
  const Device& device = Require(handle);
  const Health& health = device.health;
  Check(device.data_centre || health.uncorrectable_ecc > 0 || health.remap_pending, NVML_ERROR_NOT_SUPPORTED);
  return health;
}

}  // namespace

void nvmlDeviceGetMemoryInfo(Handle handle, nvmlMemory_t* memory) {
  const Device& device = Require(handle);
  Give(memory, nvmlMemory_t{});
  DescribeMemory(device, memory);
}

void nvmlDeviceGetMemoryInfo_v2(Handle handle, nvmlMemory_v2_t* memory) {
  const Device& device = Require(handle);
  Check(memory != nullptr, NVML_ERROR_INVALID_ARGUMENT);
  Check(memory->version == (2U << 24 | sizeof *memory), NVML_ERROR_ARGUMENT_VERSION_MISMATCH);
  memory->reserved = 0;
  DescribeMemory(device, memory);
}

void nvmlDeviceGetComputeRunningProcesses(Handle device, unsigned* count, nvmlProcessInfo_v1_t* infos) {
  ListProcesses(ComputeProcesses(device), count, infos);
}

void nvmlDeviceGetComputeRunningProcesses_v3(Handle device, unsigned* count, nvmlProcessInfo_t* infos) {
  ListProcesses(ComputeProcesses(device), count, infos);
}

void nvmlDeviceGetGraphicsRunningProcesses(Handle device, unsigned* count, nvmlProcessInfo_v1_t* infos) {
  Require(device);
  ListProcesses({}, count, infos);
}

void nvmlDeviceGetGraphicsRunningProcesses_v3(Handle device, unsigned* count, nvmlProcessInfo_t* infos) {
  Require(device);
  ListProcesses({}, count, infos);
}

void nvmlDeviceGetTemperature(Handle handle, int sensor, unsigned* celsius) {
  const Device& device = Require(handle);
  Check(sensor == NVML_TEMPERATURE_GPU, NVML_ERROR_INVALID_ARGUMENT);
  Give(celsius, device.health.thermal_slowdown ? kHotCelsius : kIdleCelsius);
}

void nvmlDeviceGetFanSpeed(Handle handle, unsigned* percent) {
  const Device& device = Require(handle);
  Check(!device.data_centre, NVML_ERROR_NOT_SUPPORTED);
  Give(percent, device.health.thermal_slowdown ? 100 : 30);
}

void nvmlDeviceGetPowerUsage(Handle device, unsigned* milliwatts) { Give(milliwatts, Require(device).watts * 100); }

void nvmlDeviceGetPowerManagementLimit(Handle device, unsigned* milliwatts) {
  Give(milliwatts, Require(device).watts * 1000);
}

void nvmlDeviceGetEnforcedPowerLimit(Handle device, unsigned* milliwatts) {
  nvmlDeviceGetPowerManagementLimit(device, milliwatts);
}

void nvmlDeviceGetUtilizationRates(Handle device, nvmlUtilization_t* rates) {
  Require(device);
  Give(rates, nvmlUtilization_t{});
}

void nvmlDeviceGetEncoderUtilization(Handle device, unsigned* percent, unsigned* microseconds) {
  Require(device);
  Give(percent, 0);
  Give(microseconds, kSamplingMicroseconds);
}

void nvmlDeviceGetDecoderUtilization(Handle device, unsigned* percent, unsigned* microseconds) {
  nvmlDeviceGetEncoderUtilization(device, percent, microseconds);
}

void nvmlDeviceGetMaxClockInfo(Handle handle, int clock, unsigned* mhz) {
  const Device& device = Require(handle);
  Check(clock >= 0 && clock < NVML_CLOCK_COUNT, NVML_ERROR_INVALID_ARGUMENT);
  Give(mhz, clock == NVML_CLOCK_MEM ? device.memory_clock_mhz : device.clock_mhz);
}

void nvmlDeviceGetClockInfo(Handle device, int clock, unsigned* mhz) {
  nvmlDeviceGetMaxClockInfo(device, clock, mhz);
  if (Require(device).health.thermal_slowdown && clock != NVML_CLOCK_MEM) *mhz /= 2;
}

void nvmlDeviceGetCurrentClocksEventReasons(Handle device, unsigned long long* reasons) {
  constexpr int kTooHot = nvmlClocksThrottleReasonHwSlowdown | nvmlClocksThrottleReasonHwThermalSlowdown;
  Give(reasons, Require(device).health.thermal_slowdown ? kTooHot : nvmlClocksEventReasonGpuIdle);
}

void nvmlDeviceGetCurrentClocksThrottleReasons(Handle device, unsigned long long* reasons) {
  nvmlDeviceGetCurrentClocksEventReasons(device, reasons);
}

void nvmlDeviceGetEccMode(Handle device, int* current, int* pending) {
  RequireEcc(device);
  Give(current, NVML_FEATURE_ENABLED);
  Give(pending, NVML_FEATURE_ENABLED);
}

void nvmlDeviceGetTotalEccErrors(Handle device, int type, int counter, unsigned long long* count) {
  const Health& health = RequireEcc(device);
  Check(type >= 0 && type <= NVML_MEMORY_ERROR_TYPE_UNCORRECTED && counter >= 0 && counter <= NVML_AGGREGATE_ECC,
        NVML_ERROR_INVALID_ARGUMENT);
  Give(count, type == NVML_MEMORY_ERROR_TYPE_UNCORRECTED ? health.uncorrectable_ecc : 0);
}

void nvmlDeviceGetRemappedRows(Handle device, unsigned* corrected, unsigned* uncorrected, unsigned* pending,
                               unsigned* failed) {
  const Health& health = RequireEcc(device);
  // Rows are remapped from Ampere on.
  Check(Require(device).major >= 8 || health.remap_pending, NVML_ERROR_NOT_SUPPORTED);
  Give(corrected, 0);
  Give(uncorrected, health.remap_pending);
  Give(pending, health.remap_pending);
  Give(failed, 0);
}

void nvmlDeviceGetFieldValues(Handle handle, int count, nvmlFieldValue_t* values) {
  const Device& device = Require(handle);
  Check(values != nullptr && count > 0, NVML_ERROR_INVALID_ARGUMENT);
  std::for_each(values, values + count, [&](nvmlFieldValue_t& field) {
    const bool known = field.fieldId == NVML_FI_DEV_GET_GPU_RECOVERY_ACTION;
    field.nvmlReturn = known ? 0 : NVML_ERROR_NOT_SUPPORTED;
    field.valueType = NVML_VALUE_TYPE_UNSIGNED_INT;
    field.value.ullVal = known ? device.health.recovery_action : 0;  // Little-endian.
  });
}

}  // namespace mock::nvml
