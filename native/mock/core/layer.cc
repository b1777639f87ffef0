// `gpu-errors inject`: the interceptor as an OpenCL layer, whose back end is the machine's real driver.
#include "layer.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "control.h"
#include "interceptor.h"
#include "lock.h"

namespace mock {
namespace {

// What a call's subject is.
enum Kind : uint8_t { kNothing, kDevice, kContext, kQueue, kMem, kProgram, kKernel, kEvent };

// Room for the loader's dispatch table of any version.
using Dispatch = std::array<void*, 512>;
Dispatch real;

enum Slot : uint16_t {
#define LAYERED(slot, name, ...) name##_slot = (slot),
#define LAYERED_WITH_ERRCODE LAYERED
#include "../generated/layer.inc"
#undef LAYERED
#undef LAYERED_WITH_ERRCODE
};

template <class Signature>
Signature* Real(Slot slot) {
  return reinterpret_cast<Signature*>(real[slot]);
}

// A handle that a clGet…Info function gives, or the first of a list.
Handle Ask(Slot slot, Handle object, uint32_t param) {
  std::array<Handle, 256> answer{};
  Real<int(Handle, uint32_t, size_t, void*, size_t*)>(slot)(object, param, sizeof answer, answer.data(), nullptr);
  return answer[0];
}

Handle DeviceBehind(Kind kind, Handle object) {
  if (kind == kDevice || object == nullptr) return object;
  if (kind == kQueue) return Ask(clGetCommandQueueInfo_slot, object, CL_QUEUE_DEVICE);
  if (kind == kMem) object = Ask(clGetMemObjectInfo_slot, object, CL_MEM_CONTEXT);
  if (kind == kProgram) object = Ask(clGetProgramInfo_slot, object, CL_PROGRAM_CONTEXT);
  if (kind == kKernel) object = Ask(clGetKernelInfo_slot, object, CL_KERNEL_CONTEXT);
  if (kind == kEvent) object = Ask(clGetEventInfo_slot, object, CL_EVENT_CONTEXT);
  return object != nullptr ? Ask(clGetContextInfo_slot, object, CL_CONTEXT_DEVICES) : nullptr;
}

// Counts over all platforms, in the order in which the loader lists them.
int IndexOf(Handle device) {
  constexpr uint32_t kMost = 64;
  std::array<Handle, kMost> platforms{};
  uint32_t platform_count = 0;
  Real<int(uint32_t, Handle*, uint32_t*)>(clGetPlatformIDs_slot)(kMost, platforms.data(), &platform_count);
  int index = 0;
  for (uint32_t at = 0; at < std::min(platform_count, kMost); at++) {
    std::array<Handle, kMost> devices{};
    uint32_t count = 0;
    Real<int(Handle, uint64_t, uint32_t, Handle*, uint32_t*)>(clGetDeviceIDs_slot)(platforms[at], CL_DEVICE_TYPE_ALL,
                                                                                   kMost, devices.data(), &count);
    for (uint32_t nth = 0; nth < std::min(count, kMost); nth++, index++) {
      if (devices[nth] == device) return index;
    }
  }
  return -1;
}

// An injected status is no hardware's, so a check labels it as the mock's. The driver's own are not counted.
std::vector<int>& InjectedStatuses() {
  static auto* const statuses = new std::vector<int>;
  return *statuses;
}

class RealDriver : public Backend {
 public:
  explicit RealDriver(Kind subject)
      : Backend({CL_INVALID_OPERATION, CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES}), subject_(subject) {}

  [[nodiscard]] int DeviceOf(const Call& call) const override {
    int index = -1;
    if (call.subject) RunUnlocked([&] { index = IndexOf(DeviceBehind(subject_, HandleAt(call.subject->value))); });
    return index;
  }

  void Inject(Call&, const Effect& effect, Body) const override { Strike(*this, effect); }

  void NoteFailure(Call& call, int status) const override {
    constexpr size_t kMaxUnchecked = 1000;
    if (call.injected && InjectedStatuses().size() < kMaxUnchecked) InjectedStatuses().push_back(status);
  }

 private:
  Kind subject_;
};

Interceptor& LayerInterceptor() {
  static auto* const interceptor = new Interceptor("inject");
  return *interceptor;
}

template <class Lambda>
int Forward(Call&& call, Kind subject, Lambda real_call) {
  return LayerInterceptor().Run(std::move(call), RealDriver(subject), [&] {
    int status = 0;
    RunUnlocked([&] { status = real_call(); });
    Must(status);
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses): the lists come with their brackets.
#define LAYERED(slot, name, parameters, arguments, call, subject)                               \
  int Layered_##name parameters {                                                               \
    return Forward(call, subject, [&] { return Real<int parameters>(name##_slot) arguments; }); \
  }
#define LAYERED_WITH_ERRCODE(slot, name, parameters, arguments, call, subject, errcode) \
  void* Layered_##name parameters {                                                     \
    void* result = nullptr;                                                             \
    int status = 0;                                                                     \
    int* const callers_errcode = std::exchange(errcode, &status);                       \
    Offer(callers_errcode, Forward(call, subject, [&] {                                 \
            result = Real<void * parameters>(name##_slot) arguments;                    \
            return status;                                                              \
          }));                                                                          \
    return result;                                                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)
#include "../generated/layer.inc"
#undef LAYERED
#undef LAYERED_WITH_ERRCODE

// A function with no fault and no trace keeps the driver's own entry, and so costs nothing.
void Intercept(Dispatch& dispatch, Slot slot, Id id, void* layered) {
  if (dispatch[slot] != nullptr && LayerInterceptor().Watches(FunctionOf(id))) dispatch[slot] = layered;
}

}  // namespace

bool TakeInjectedStatus(const std::string& library, int status) {
  std::vector<int>& statuses = InjectedStatuses();
  const auto found = std::find(statuses.begin(), statuses.end(), status);
  if (library != NameOf(Library::opencl) || found == statuses.end()) return false;
  statuses.erase(found);
  return true;
}

GPU_MOCK_API int clGetLayerInfo(uint32_t param, size_t capacity, void* value, size_t* size) {
  const uint32_t version = CL_LAYER_API_VERSION_100;
  if (param != CL_LAYER_API_VERSION || (value != nullptr && capacity < sizeof version)) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, &version, sizeof version);
  Offer(size, sizeof version);
  return 0;
}

GPU_MOCK_API int clInitLayer(uint32_t count, void* const* target, uint32_t* layered_count, void*** layered) {
  static Dispatch dispatch;
  const Lock lock;
  // A second loader in the process would need a table of its own, so it goes without the layer.
  if (target == nullptr || layered_count == nullptr || layered == nullptr || real[0] != nullptr)
    return CL_INVALID_VALUE;
  try {
    RunInherited("GPU_ERRORS_INJECT_CONFIG", [](Command& command) { return LayerInterceptor().Configure(command); });
    LayerInterceptor().Report("loaded");
  } catch (const std::exception& error) {
    Warn(std::string("nothing is injected, because GPU_ERRORS_INJECT_CONFIG is refused: ") + error.what());
    return CL_INVALID_VALUE;
  }
  *layered_count = std::min<uint32_t>(count, dispatch.size());
  std::copy_n(target, *layered_count, real.begin());
  dispatch = real;
#define LAYERED(slot, name, ...) Intercept(dispatch, name##_slot, Id::name, reinterpret_cast<void*>(&Layered_##name));
#define LAYERED_WITH_ERRCODE LAYERED
#include "../generated/layer.inc"
  *layered = dispatch.data();
  return 0;
}

}  // namespace mock
