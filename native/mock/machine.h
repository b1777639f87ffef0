// The machine that the mock plays, and what all three of its APIs share: one lock, the faults and the call record.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include "objects.h"

#ifdef _WIN32
#define GPU_MOCK_API extern "C" __declspec(dllexport)
#else
#define GPU_MOCK_API extern "C" __attribute__((visibility("default")))
#endif

namespace mock {

struct Device {
  std::string name = "gpu-errors mock GPU";
  int64_t memory = int64_t{8} << 30;
  int64_t major = 8;
  int64_t minor = 6;
  int64_t max_group_size = 1024;
  std::array<int64_t, 3> max_local_sizes = {1024, 1024, 64};
  std::array<int64_t, 3> max_group_counts = {2147483647, 65535, 65535};
  int64_t non_uniform_groups = 0;
  int64_t type = 4;  // CL_DEVICE_TYPE_GPU
  int platform = 0;
  // Shared with the allocations, which give their bytes back when they end.
  std::shared_ptr<uint64_t> used = std::make_shared<uint64_t>(0);
};

struct Platform {
  std::string name = "gpu-errors mock";
  std::string vendor = "gpu-errors";
};

struct Fault {
  std::string call;
  std::string log;
  int64_t status = 0;
  int64_t after = 0;
  int64_t times = INT64_MAX;
  int64_t above_bytes = -1;
  int64_t fatal = 0;
  // The call succeeds, and the failure surfaces where its work is waited for.
  int64_t deferred = 0;
};

struct Call {
  const char* name;
  int status;
};

// What mockGpu() starts afresh.
struct State {
  std::string scenario = "healthy";
  std::vector<Device> cuda_devices{1};
  std::vector<Platform> platforms{1};
  std::vector<Device> opencl_devices{1};
  std::vector<Fault> faults;
  std::deque<Call> calls;
  // How often each library has returned each status with no check yet, by which a check knows a status as the mock's.
  std::map<std::pair<std::string, int64_t>, uint64_t> unchecked;
  // A mockGpu() of the main thread set this up, and has not been restored.
  bool active = false;

  bool cuda_initialized = false;
  // The fatal status that all further CUDA work returns.
  int poison = 0;
  std::optional<Fault> pending_fault;
  std::map<int, Handle> primary_contexts;
  std::map<uint64_t, std::vector<Handle>> context_stacks;
};

struct Machine : State {
  std::recursive_mutex mutex;
  Objects objects;

  // The fault that this call meets, if any.
  std::optional<Fault> TakeFault(const char* call, uint64_t bytes);
  void Record(const char* call, int status);
  // Runs commands, separated by spaces, and returns their answers.
  std::string Control(const std::string& commands);
};

Machine& TheMachine();

// A function's name without its _v2.
std::string BaseName(const char* call);

// Device memory of either API.
struct Allocation : Object {
  Allocation(const Device& owner, uint64_t size) : used(owner.used) { *used += bytes = size; }
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation() override { *used -= bytes; }

  std::shared_ptr<uint64_t> used;
};

inline uint64_t FreeMemory(const Device& device) { return device.memory - *device.used; }

// Registers a new object, and says what it is for leaks().
template <class Type>
Handle Add(std::shared_ptr<Type> object, const char* library, const char* kind, const char* call, Handle context) {
  object->library = library;
  object->kind = kind;
  object->call = call;
  object->context = context;
  return TheMachine().objects.Add(std::move(object));
}

template <class Type>
Type* Find(const void* handle) {
  return TheMachine().objects.Find<Type>(handle);
}

// Runs the body of an exported function under the lock, and records its status. No exception may cross the C ABI.
template <class Body>
int Recorded(const char* call, int out_of_host_memory, Body body) {
  Machine& machine = TheMachine();
  const std::lock_guard<std::recursive_mutex> lock(machine.mutex);
  try {
    const int status = body(machine);
    machine.Record(call, status);
    return status;
  } catch (const std::exception&) {
    return out_of_host_memory;
  }
}

// Writes a result through a pointer that may be null, and then returns `if_null`.
template <class Target, class Value>
int Store(Target* target, Value value, int if_null) {
  if (target == nullptr) return if_null;
  *target = static_cast<Target>(value);
  return 0;
}

}  // namespace mock
