// OpenCL as a back end, and its contexts and queues.
#include <algorithm>

#include "../core/pending_faults.h"
#include "../core/simulator.h"
#include "context.h"

namespace mock {
namespace opencl {
namespace {

struct Driver {
  PendingFaults pending;
};

class Simulator : public Backend {
 public:
  Simulator() : Backend({CL_INVALID_OPERATION, CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES}) {}

  [[nodiscard]] int DeviceOf(const Call& call) const override {
    if (!call.subject) return -1;
    const Object* object = TheObjects().Find(HandleAt(call.subject->value));
    return object != nullptr ? object->device : IndexOf(HandleAt(call.subject->value));
  }

  void Serve(Call& call, Body body) const override { StateOf<Driver>().pending.Around(*this, call, body); }
};

// Gives the platform that they name, if any.
Handle ReadProperties(const intptr_t* properties, Context& context) {
  Handle platform = nullptr;
  if (properties != nullptr) {
    const intptr_t* end = properties;
    for (; end[0] != 0; end += 2) {
      Check(end[0] == CL_CONTEXT_PLATFORM, CL_INVALID_PROPERTY);
      platform = HandleAt(end[1]);
    }
    context.properties.assign(properties, end + 1);
  }
  Check(IsPlatform(platform), CL_INVALID_PLATFORM);
  return platform;
}

Handle AddContext(const std::shared_ptr<Context>& context) {
  for (Handle device : context->devices) Check(IndexOf(device) >= 0, CL_INVALID_DEVICE);
  context->device = IndexOf(context->devices.front());
  return TheObjects().Add(context, "context");
}

}  // namespace

void SurfacePendingFault() { StateOf<Driver>().pending.Surface(OpenclBackend()); }

void RetainParent(Parent& parent, const char* kind) {
  parent.references++;
  parent.kind = kind;
}

void ReleaseParent(Parent& parent, Handle handle, int if_invalid) {
  Check(parent.references > 0, if_invalid);
  if (parent.children.use_count() == 1) return TheObjects().Release(handle);
  if (--parent.references == 0) parent.kind = "";
}

Handle clCreateContext(const intptr_t* properties, uint32_t count, const Handle* devices, void* notify, void* data) {
  Check(devices != nullptr && count > 0 && (notify != nullptr || data == nullptr), CL_INVALID_VALUE);
  auto context = std::make_shared<Context>();
  ReadProperties(properties, *context);
  context->devices.assign(devices, devices + count);
  return AddContext(context);
}

Handle clCreateContextFromType(const intptr_t* properties, uint64_t type, void* /*notify*/, void* /*data*/) {
  auto context = std::make_shared<Context>();
  context->devices = ListDevices(ReadProperties(properties, *context), type);
  Check(!context->devices.empty(), CL_DEVICE_NOT_FOUND);
  return AddContext(context);
}

void clGetContextInfo(Handle handle, uint32_t param, size_t capacity, void* value, size_t* size) {
  const Context& context = RequireContext(handle);
  const Answer answer{capacity, value, size};
  if (param == CL_CONTEXT_REFERENCE_COUNT) return answer.Of(context.references);
  if (param == CL_CONTEXT_NUM_DEVICES) return answer.Of(static_cast<uint32_t>(context.devices.size()));
  if (param == CL_CONTEXT_DEVICES) return answer.List(context.devices);
  if (param == CL_CONTEXT_PROPERTIES) return answer.List(context.properties);
  Fail(CL_INVALID_VALUE);
}

void clRetainContext(Handle handle) { RetainParent(RequireContext(handle), "context"); }

void clReleaseContext(Handle handle) { ReleaseParent(RequireContext(handle), handle, CL_INVALID_CONTEXT); }

Handle clCreateCommandQueue(Handle owner, Handle device, uint64_t properties) {
  const std::vector<Handle>& devices = RequireContext(owner).devices;
  Check(std::count(devices.begin(), devices.end(), device) > 0, CL_INVALID_DEVICE);
  auto queue = MakeIn<Queue>(owner);
  queue->device = IndexOf(device);
  queue->properties = properties;
  return TheObjects().Add(queue, "queue");
}

Handle clCreateCommandQueueWithProperties(Handle owner, Handle device, const uint64_t* list) {
  uint64_t properties = 0;
  for (; list != nullptr && list[0] != 0; list += 2) {
    if (list[0] == CL_QUEUE_PROPERTIES) properties = list[1];
  }
  return clCreateCommandQueue(owner, device, properties);
}

void clGetCommandQueueInfo(Handle handle, uint32_t param, size_t capacity, void* value, size_t* size) {
  const Queue& queue = RequireQueue(handle);
  const Answer answer{capacity, value, size};
  if (param == CL_QUEUE_CONTEXT) return answer.Of(queue.context);
  if (param == CL_QUEUE_DEVICE) return answer.Of(DeviceHandle(queue.device));
  if (param == CL_QUEUE_REFERENCE_COUNT) return answer.Of(queue.references);
  if (param == CL_QUEUE_PROPERTIES) return answer.Of(queue.properties);
  Fail(CL_INVALID_VALUE);
}

void clRetainCommandQueue(Handle handle) { RequireQueue(handle).references++; }

void clReleaseCommandQueue(Handle handle) { Release<Queue>(handle, CL_INVALID_COMMAND_QUEUE); }

void clFlush(Handle queue) { RequireQueue(queue); }

// As on PoCL, it succeeds after a command has failed in its event.
void clFinish(Handle queue) { RequireQueue(queue); }

}  // namespace opencl

const Backend& OpenclBackend() {
  static const auto* const backend = new opencl::Simulator;
  return *backend;
}

}  // namespace mock
