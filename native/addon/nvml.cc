// What health() asks NVML. Each function takes the library, and those about one GPU then its handle.
#include "../abi/nvml.h"

#include <array>

#include "addon.h"
#include "caller.h"
#include "values.h"

namespace addon {
namespace {

using namespace vendor::nvml;
using vendor::Handle;

constexpr const char* kId = "nvml";
constexpr unsigned kSpareProcesses = 64;

Handle DeviceOf(const Napi::CallbackInfo& info) { return info[1].As<Napi::External<void>>().Data(); }

Napi::Value ToNumber(Napi::Env env, uint64_t value) { return Napi::Number::New(env, static_cast<double>(value)); }

void Init(const Napi::CallbackInfo& info) { Caller(kId, info)(nvmlInit); }

Napi::Value DeviceCount(const Napi::CallbackInfo& info) {
  return ToNumber(info.Env(), Caller(kId, info).Get(nvmlDeviceGetCount));
}

Napi::Value Device(const Napi::CallbackInfo& info) {
  Handle device = nullptr;
  Caller(kId, info)(nvmlDeviceGetHandleByIndex, ToUnsigned(info[1]), &device);
  return Napi::External<void>::New(info.Env(), device);
}

template <const auto& kFunction, unsigned kSize>
Napi::Value Text(const Napi::CallbackInfo& info) {
  std::array<char, kSize + 1> text{};
  Caller(kId, info)(kFunction, DeviceOf(info), text.data(), kSize);
  return Napi::String::New(info.Env(), text.data());
}

Napi::Value MemoryInfo(const Napi::CallbackInfo& info) {
  Memory memory{};
  Caller(kId, info)(nvmlDeviceGetMemoryInfo, DeviceOf(info), &memory);
  Napi::Object result = Napi::Object::New(info.Env());
  result.Set("total", ToNumber(info.Env(), memory.total));
  result.Set("free", ToNumber(info.Env(), memory.free));
  return result;
}

template <const auto& kFunction>
Napi::Value Processes(const Napi::CallbackInfo& info) {
  const Napi::Env env = info.Env();
  const Caller call(kId, info);
  unsigned count = 0;
  const gpu_errors::Status counted = call.Try(kFunction, DeviceOf(info), &count, nullptr);
  if (counted.Code() != NVML_ERROR_INSUFFICIENT_SIZE) call.Check(counted);

  // More processes may start between the two calls.
  count += kSpareProcesses;
  std::vector<ProcessInfo> processes(count);
  call(kFunction, DeviceOf(info), &count, processes.data());
  processes.resize(count);

  std::vector<Napi::Object> result;
  for (const ProcessInfo& process : processes) {
    const bool known = process.usedGpuMemory != static_cast<uint64_t>(NVML_VALUE_NOT_AVAILABLE);
    Napi::Object& entry = result.emplace_back(Napi::Object::New(env));
    entry.Set("pid", process.pid);
    entry.Set("usedMemory", known ? ToNumber(env, process.usedGpuMemory) : env.Null());
  }
  return ToArray(env, result);
}

Napi::Value UncorrectedErrors(const Napi::CallbackInfo& info) {
  const Caller call(kId, info);
  uint64_t count = 0;
  call(nvmlDeviceGetTotalEccErrors, DeviceOf(info), NVML_MEMORY_ERROR_TYPE_UNCORRECTED, NVML_VOLATILE_ECC, &count);
  return ToNumber(info.Env(), count);
}

Napi::Value Remapping(const Napi::CallbackInfo& info) {
  unsigned corrected = 0;
  unsigned uncorrected = 0;
  unsigned pending = 0;
  unsigned failed = 0;
  Caller(kId, info)(nvmlDeviceGetRemappedRows, DeviceOf(info), &corrected, &uncorrected, &pending, &failed);
  Napi::Object result = Napi::Object::New(info.Env());
  result.Set("pending", pending != 0);
  result.Set("failed", failed != 0);
  return result;
}

Napi::Value ClockReasons(const Napi::CallbackInfo& info) {
  const Caller call(kId, info);
  // Older drivers have this function under its earlier name only.
  const bool renamed = LibraryOf(info[0]).Find<int()>(nvmlDeviceGetCurrentClocksEventReasons.symbol) != nullptr;
  uint64_t reasons = 0;
  call(renamed ? nvmlDeviceGetCurrentClocksEventReasons : nvmlDeviceGetCurrentClocksThrottleReasons, DeviceOf(info),
       &reasons);
  return ToNumber(info.Env(), static_cast<uint32_t>(reasons));
}

Napi::Value RecoveryAction(const Napi::CallbackInfo& info) {
  const Caller call(kId, info);
  FieldValue field{};
  field.fieldId = NVML_FI_DEV_GET_GPU_RECOVERY_ACTION;
  call(nvmlDeviceGetFieldValues, DeviceOf(info), 1, &field);
  call.Check({kId, field.nvmlReturn, nvmlDeviceGetFieldValues.name});
  return ToNumber(info.Env(), field.value.uiVal);
}

}  // namespace

Napi::Object NvmlExports(Napi::Env env) {
  Napi::Object exports = Napi::Object::New(env);
  exports["init"] = Napi::Function::New<Init>(env);
  exports["deviceCount"] = Napi::Function::New<DeviceCount>(env);
  exports["device"] = Napi::Function::New<Device>(env);
  exports["name"] = Napi::Function::New<Text<nvmlDeviceGetName, NVML_DEVICE_NAME_V2_BUFFER_SIZE>>(env);
  exports["uuid"] = Napi::Function::New<Text<nvmlDeviceGetUUID, NVML_DEVICE_UUID_V2_BUFFER_SIZE>>(env);
  exports["memory"] = Napi::Function::New<MemoryInfo>(env);
  exports["computeProcesses"] = Napi::Function::New<Processes<nvmlDeviceGetComputeRunningProcesses>>(env);
  exports["graphicsProcesses"] = Napi::Function::New<Processes<nvmlDeviceGetGraphicsRunningProcesses>>(env);
  exports["uncorrectedErrors"] = Napi::Function::New<UncorrectedErrors>(env);
  exports["remapping"] = Napi::Function::New<Remapping>(env);
  exports["clockReasons"] = Napi::Function::New<ClockReasons>(env);
  exports["recoveryAction"] = Napi::Function::New<RecoveryAction>(env);
  return exports;
}

}  // namespace addon
