// The driver as a back end, its start, and the lookup of its functions.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "../core/control.h"
#include "../core/entry_points.h"
#include "../core/simulator.h"
#include "driver.h"

namespace mock {
namespace cuda {
namespace {

class Simulator : public Backend {
 public:
  Simulator() : Backend({CUDA_ERROR_NOT_SUPPORTED, CUDA_ERROR_OUT_OF_MEMORY, CUDA_ERROR_UNKNOWN}) {}

  void Admit(const Call& call) const override {
    Check(TheMachine().scenario != "stub-driver", CUDA_ERROR_STUB_LIBRARY);
    AdmitWork(*this, call);
  }

  [[nodiscard]] int DeviceOf(const Call& call) const override { return DeviceOfCall(call, CurrentDevice()); }

  void Suffer(const Effect& effect) const override {
    if (effect.fatal) TheDriver().poison = effect.status;
  }

  void Serve(Call& call, Body body) const override { TheDriver().pending.Around(*this, call, body); }

  void NoteFailure(Call& call, int status) const override {
    if (!call.function.Is(kUnrecorded)) LogFailure(call, status);
  }
};

// An entry of CUDA_VISIBLE_DEVICES is an index or the start of a UUID.
int IndexNamed(const std::string& entry) {
  const auto count = static_cast<int>(TheMachine().cuda_devices.size());
  char* end = nullptr;
  const long number = std::strtol(entry.c_str(), &end, 10);
  if (end != entry.c_str()) return number >= 0 && number < count ? static_cast<int>(number) : -1;
  for (int index = 0; index < count; index++) {
    if (entry.size() > std::strlen("GPU-") && UuidText(index).rfind(entry, 0) == 0) return index;
  }
  return -1;
}

std::vector<int> ReadVisibleDevices() {
  const Machine& machine = TheMachine();
  const char* value = machine.honours_visible_devices ? std::getenv("CUDA_VISIBLE_DEVICES") : nullptr;
  std::vector<int> indexes;
  if (value == nullptr) {
    while (indexes.size() < machine.cuda_devices.size()) indexes.push_back(static_cast<int>(indexes.size()));
    return indexes;
  }
  std::istringstream entries(value);
  for (std::string entry; std::getline(entries, entry, ',');) {
    // The list ends at its first wrong entry.
    const int index = IndexNamed(entry);
    if (index < 0 || std::count(indexes.begin(), indexes.end(), index) > 0) break;
    indexes.push_back(index);
  }
  return indexes;
}

// Gives the function, or else says why there is none.
void* LookUp(const char* name, int version, uint64_t flags, int& outcome) {
  Check(name != nullptr && flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, CUDA_ERROR_INVALID_VALUE);
  void* address = nullptr;
  outcome = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  for (const EntryPoint& entry : EntryPoints()) {
    if (entry.since > TheMachine().cuda_version || std::strcmp(entry.name, name) != 0) continue;
    if (entry.since <= version) address = entry.address;
    outcome = address != nullptr ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
  }
  return address;
}

}  // namespace

int DeviceOfCall(const Call& call, int current) {
  if (call.subject && !call.subject->is_handle) return IndexOf(static_cast<int64_t>(call.subject->value));
  // A default stream is no object.
  const Object* object = call.subject ? TheObjects().Find(HandleAt(call.subject->value)) : nullptr;
  if (object != nullptr) return object->device;
  return call.function.Is(kContextFree) ? -1 : current;
}

void AdmitWork(const Backend& backend, const Call& call) {
  if (!call.function.Is(kContextFree)) Must(TheDriver().poison);
  // A context of a lost device can still be chosen and destroyed.
  if (call.function.Is(kContextFree) && call.subject && call.subject->is_handle) return;
  const std::vector<Device>& devices = TheMachine().cuda_devices;
  if (std::none_of(devices.begin(), devices.end(), [](const Device& device) { return device.health.lost; })) return;
  const int index = backend.DeviceOf(call);
  Check(index < 0 || !devices[index].health.lost, CUDA_ERROR_UNKNOWN);
}

const std::vector<int>& VisibleDevices() {
  std::optional<std::vector<int>>& visible = TheDriver().visible;
  // A program may still set the variable until it has started the driver.
  if (!visible || !TheDriver().initialized) visible = ReadVisibleDevices();
  return *visible;
}

int IndexOf(int64_t ordinal) {
  const std::vector<int>& visible = VisibleDevices();
  return static_cast<uint64_t>(ordinal) < visible.size() ? visible[ordinal] : -1;
}

int OrdinalOf(int index) {
  const std::vector<int>& visible = VisibleDevices();
  const auto found = std::find(visible.begin(), visible.end(), index);
  return found == visible.end() ? -1 : static_cast<int>(found - visible.begin());
}

int InitStatus() {
  const std::string& scenario = TheMachine().scenario;
  if (scenario == "stub-driver") return CUDA_ERROR_STUB_LIBRARY;
  if (scenario == "driver-mismatch") return CUDA_ERROR_SYSTEM_DRIVER_MISMATCH;
  return scenario == "no-device" || VisibleDevices().empty() ? CUDA_ERROR_NO_DEVICE : 0;
}

void RequireInit() { Check(TheDriver().initialized, CUDA_ERROR_NOT_INITIALIZED); }

int RequireDevice(int ordinal) {
  RequireInit();
  const int index = IndexOf(ordinal);
  Check(index >= 0, CUDA_ERROR_INVALID_DEVICE);
  return index;
}

void cuInit(unsigned flags) {
  Check(flags == 0, CUDA_ERROR_INVALID_VALUE);
  Must(InitStatus());
  TheDriver().initialized = true;
}

void cuDriverGetVersion(int* version) { Give(version, TheMachine().cuda_version); }

void cuGetProcAddress(const char* name, void** address, int version, uint64_t flags) {
  int outcome = 0;
  Give(address, LookUp(name, version, flags, outcome));
  Check(outcome == CU_GET_PROC_ADDRESS_SUCCESS, CUDA_ERROR_NOT_FOUND);
}

void cuGetProcAddress_v2(const char* name, void** address, int version, uint64_t flags, int* result) {
  int outcome = 0;
  Give(address, LookUp(name, version, flags, outcome));
  Offer(result, outcome);
}

// The tables are private, so all are refused. The one that NVIDIA's runtime asks for first shows that it is here.
void cuGetExportTable(const void** table, const CUuuid* id) {
  constexpr char kRuntimeTable[] = "\x6b\xd5\xfb\x6c\x5b\xf4\xe7\x4a\x89\x87\xd9\x39\x12\xfd\x9d\xf9";
  static bool warned = false;
  Check(id != nullptr, CUDA_ERROR_INVALID_VALUE);
  Give(table, nullptr);
  if (std::memcmp(id->bytes, kRuntimeTable, sizeof id->bytes) == 0 && !std::exchange(warned, true)) {
    Warn(
        "this program has NVIDIA's own CUDA runtime, most likely linked statically, and that cannot run on the mock. "
        "No driver is at fault. Rebuild it with `nvcc -cudart shared`, or with NVCC_APPEND_FLAGS='-cudart shared'.");
  }
  Fail(CUDA_ERROR_NOT_SUPPORTED);
}

}  // namespace cuda

const Backend& CudaBackend() {
  static const auto* const backend = new cuda::Simulator;
  return *backend;
}

}  // namespace mock
