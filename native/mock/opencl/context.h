// What the simulated OpenCL's files share: their objects, and the ways in which they answer.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "../core/objects.h"

namespace mock::opencl {

// An object that others are made in. After its last release it stays usable for as long as one of those lives.
struct Parent : Object {
  [[nodiscard]] bool IsAlive() const { return references > 0 || children.use_count() > 1; }

  std::shared_ptr<char> children = std::make_shared<char>();
};

struct Context : Parent {
  std::vector<Handle> devices;
  std::vector<intptr_t> properties;
};

// What every object in a context has.
struct Member {
  std::shared_ptr<char> keeps_context;
};

struct Queue : Object, Member {
  uint64_t properties = 0;
};

// -1 where the handle is no device.
int IndexOf(Handle device);
Handle DeviceHandle(int index);
inline Device& DeviceOf(const Object& object) { return TheMachine().opencl_devices.at(object.device); }
Handle PlatformHandle(size_t index);
bool IsPlatform(Handle handle);
std::vector<Handle> ListDevices(Handle platform, uint64_t type);

template <class Type>
Type& RequireParent(Handle handle, int if_invalid) {
  auto& parent = Get<Type>(handle, if_invalid);
  Check(parent.IsAlive(), if_invalid);
  return parent;
}

inline Context& RequireContext(Handle handle) { return RequireParent<Context>(handle, CL_INVALID_CONTEXT); }
inline Queue& RequireQueue(Handle handle) { return Get<Queue>(handle, CL_INVALID_COMMAND_QUEUE); }
bool IsBuffer(Handle handle);

void RetainParent(Parent& parent, const char* kind);
void ReleaseParent(Parent& parent, Handle handle, int if_invalid);

// A new object in a context, on its first device.
template <class Type, class... Arguments>
std::shared_ptr<Type> MakeIn(Handle owner, Arguments&&... arguments) {
  const Context& context = RequireContext(owner);
  auto object = std::make_shared<Type>(std::forward<Arguments>(arguments)...);
  object->context = owner;
  object->device = context.device;
  object->keeps_context = context.children;
  return object;
}

// The last three parameters of a clGet…Info function.
struct Answer {
  size_t capacity;
  void* value;
  size_t* size;

  void Bytes(const void* bytes, size_t length) const {
    Check(value == nullptr || capacity >= length, CL_INVALID_VALUE);
    if (value != nullptr && length > 0) std::memcpy(value, bytes, length);
    Offer(size, length);
  }

  template <class Value>
  void Of(const Value& answer) const {
    Bytes(static_cast<const void*>(&answer), sizeof(Value));  // NOLINT(bugprone-sizeof-expression)
  }

  template <class Value>
  void List(const std::vector<Value>& values) const {
    Bytes(static_cast<const void*>(values.data()),
          values.size() * sizeof(Value));  // NOLINT(bugprone-sizeof-expression)
  }

  void Text(const std::string& text) const { Bytes(text.c_str(), text.size() + 1); }
};

// The parameters that all clEnqueue… functions have.
struct Enqueued {
  Handle queue;
  uint32_t type;
  uint32_t wait_count;
  const Handle* wait_list;
  Handle* event;
  bool blocking = false;
};

// Does a command at once, and gives it an event that is already complete, or has failed by a deferred fault.
void Enqueue(const Enqueued& command, const std::function<void(const Queue&)>& work);

// Fails the call in progress with the fault of an earlier command that had no event to report it in.
void SurfacePendingFault();

}  // namespace mock::opencl
