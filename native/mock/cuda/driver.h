// What the simulated CUDA driver's files share, and what the libraries that are built on it use.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "../core/objects.h"
#include "../core/pending_faults.h"

namespace mock::cuda {

struct Context : Object {
  bool primary = false;
  // A primary context keeps its handle after a reset, and does no work until it is retained again.
  bool active = true;
  int client_references = 0;
  bool held_by_runtime = false;
  unsigned flags = 0;
  std::map<int, size_t> limits;
};

struct Driver {
  bool initialized = false;
  // The fatal status that all further work returns.
  int poison = 0;
  PendingFaults pending;
  // The indexes of the devices that this process sees, by ordinal.
  std::optional<std::vector<int>> visible;
};

inline Driver& TheDriver() { return StateOf<Driver>(); }

// What cuInit returns on this machine.
int InitStatus();
void RequireInit();

const std::vector<int>& VisibleDevices();
// The index of the device with an ordinal, or -1.
int IndexOf(int64_t ordinal);
int OrdinalOf(int index);
// The same, and it fails for a wrong ordinal or before cuInit.
int RequireDevice(int ordinal);

Handle CurrentHandle();
// The index of the current context's device, or -1.
int CurrentDevice();
Context& RequireContext();
inline Device& DeviceOf(const Object& object) { return TheMachine().cuda_devices.at(object.device); }

// The index of the device that a call is for: its subject's, or else `current`.
int DeviceOfCall(const Call& call, int current);
// Fails a call in a process that is poisoned, or on a device that is lost.
void AdmitWork(const Backend& backend, const Call& call);
void LogFailure(const Call& call, int status);

int64_t AttributeOf(int index, int attribute);

template <class Target, class Value>
void Give(Target* target, Value value) {
  Check(target != nullptr, CUDA_ERROR_INVALID_VALUE);
  *target = static_cast<Target>(value);
}

// Puts an object in the current context.
Handle AddToContext(const std::shared_ptr<Object>& object, const char* kind);

}  // namespace mock::cuda
