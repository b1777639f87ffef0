#pragma once

#include <cstdint>

#include "function.h"

namespace vendor::nvml {

struct Memory {
  uint64_t total;
  uint64_t free;
  uint64_t used;
};

struct ProcessInfo {
  unsigned pid;
  uint64_t usedGpuMemory;
  unsigned gpuInstanceId;
  unsigned computeInstanceId;
};

struct FieldValue {
  unsigned fieldId;
  unsigned scopeId;
  int64_t timestamp;
  int64_t latencyUsec;
  int valueType;
  int nvmlReturn;
  union {
    unsigned uiVal;
    uint64_t ullVal;
  } value;
};

inline constexpr int NVML_ERROR_INSUFFICIENT_SIZE = 7;
inline constexpr int NVML_VALUE_NOT_AVAILABLE = -1;
inline constexpr int NVML_DEVICE_NAME_V2_BUFFER_SIZE = 96;
inline constexpr int NVML_DEVICE_UUID_V2_BUFFER_SIZE = 96;
inline constexpr int NVML_MEMORY_ERROR_TYPE_UNCORRECTED = 1;
inline constexpr int NVML_VOLATILE_ECC = 0;
inline constexpr int NVML_FI_DEV_GET_GPU_RECOVERY_ACTION = 230;

inline constexpr Function<int()> nvmlInit{"nvmlInit", "nvmlInit_v2"};
inline constexpr Function<int(unsigned*)> nvmlDeviceGetCount{"nvmlDeviceGetCount", "nvmlDeviceGetCount_v2"};
inline constexpr Function<int(unsigned, Handle*)> nvmlDeviceGetHandleByIndex{"nvmlDeviceGetHandleByIndex",
                                                                             "nvmlDeviceGetHandleByIndex_v2"};
inline constexpr Function<int(Handle, char*, unsigned)> nvmlDeviceGetName{"nvmlDeviceGetName"};
inline constexpr Function<int(Handle, char*, unsigned)> nvmlDeviceGetUUID{"nvmlDeviceGetUUID"};
inline constexpr Function<int(Handle, Memory*)> nvmlDeviceGetMemoryInfo{"nvmlDeviceGetMemoryInfo"};
inline constexpr Function<int(Handle, unsigned*, ProcessInfo*)> nvmlDeviceGetComputeRunningProcesses{
    "nvmlDeviceGetComputeRunningProcesses", "nvmlDeviceGetComputeRunningProcesses_v3"};
inline constexpr Function<int(Handle, unsigned*, ProcessInfo*)> nvmlDeviceGetGraphicsRunningProcesses{
    "nvmlDeviceGetGraphicsRunningProcesses", "nvmlDeviceGetGraphicsRunningProcesses_v3"};
inline constexpr Function<int(Handle, int, int, uint64_t*)> nvmlDeviceGetTotalEccErrors{"nvmlDeviceGetTotalEccErrors"};
inline constexpr Function<int(Handle, unsigned*, unsigned*, unsigned*, unsigned*)> nvmlDeviceGetRemappedRows{
    "nvmlDeviceGetRemappedRows"};
inline constexpr Function<int(Handle, uint64_t*)> nvmlDeviceGetCurrentClocksEventReasons{
    "nvmlDeviceGetCurrentClocksEventReasons"};
inline constexpr Function<int(Handle, uint64_t*)> nvmlDeviceGetCurrentClocksThrottleReasons{
    "nvmlDeviceGetCurrentClocksThrottleReasons"};
inline constexpr Function<int(Handle, int, FieldValue*)> nvmlDeviceGetFieldValues{"nvmlDeviceGetFieldValues"};

}  // namespace vendor::nvml
