// Commands and their events.
#include <algorithm>
#include <chrono>

#include "../core/simulator.h"
#include "context.h"

namespace mock::opencl {
namespace {

struct Event : Object, Member {
  Handle queue = nullptr;
  uint32_t type = 0;
  int execution = CL_COMPLETE;
  bool profiled = false;
  uint64_t start = 0;
  uint64_t end = 0;
};

uint64_t Nanoseconds() {
  using namespace std::chrono;
  return duration_cast<nanoseconds>(steady_clock::now().time_since_epoch()).count();
}

Event& RequireEvent(Handle handle) { return Get<Event>(handle, CL_INVALID_EVENT); }

void CheckEvents(uint32_t count, const Handle* events, int if_invalid) {
  bool failed = false;
  for (uint32_t index = 0; index < count; index++) failed |= Get<Event>(events[index], if_invalid).execution < 0;
  Check(!failed, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

}  // namespace

void Enqueue(const Enqueued& command, const std::function<void(const Queue&)>& work) {
  const Queue& queue = RequireQueue(command.queue);
  Check((command.wait_count == 0) == (command.wait_list == nullptr), CL_INVALID_EVENT_WAIT_LIST);
  CheckEvents(command.wait_count, command.wait_list, CL_INVALID_EVENT_WAIT_LIST);
  std::optional<Effect>& deferred = CurrentCall().deferred;
  if (command.blocking && deferred) Strike(OpenclBackend(), *deferred);
  if (command.blocking) SurfacePendingFault();
  const uint64_t start = Nanoseconds();
  work(queue);
  if (command.event == nullptr) return;

  auto event = MakeIn<Event>(queue.context);
  event->device = queue.device;
  event->queue = command.queue;
  event->type = command.type;
  event->profiled = (queue.properties & CL_QUEUE_PROFILING_ENABLE) != 0;
  event->start = start;
  // Clients divide by the duration.
  event->end = std::max(Nanoseconds(), start + 1000);
  if (deferred) event->execution = deferred->status;
  deferred.reset();
  *command.event = TheObjects().Add(event, "event");
}

void clEnqueueMarkerWithWaitList(Handle queue, uint32_t wait_count, const Handle* wait_list, Handle* event) {
  Enqueue({queue, CL_COMMAND_MARKER, wait_count, wait_list, event}, [](const Queue&) {});
}

void clEnqueueBarrierWithWaitList(Handle queue, uint32_t wait_count, const Handle* wait_list, Handle* event) {
  Enqueue({queue, CL_COMMAND_BARRIER, wait_count, wait_list, event}, [](const Queue&) {});
}

void clWaitForEvents(uint32_t count, const Handle* events) {
  Check(count > 0 && events != nullptr, CL_INVALID_VALUE);
  CheckEvents(count, events, CL_INVALID_EVENT);
  CurrentCall().subject = Subject(events[0]);
  SurfacePendingFault();
}

void clGetEventInfo(Handle handle, uint32_t param, size_t capacity, void* value, size_t* size) {
  const Event& event = RequireEvent(handle);
  const Answer answer{capacity, value, size};
  if (param == CL_EVENT_COMMAND_EXECUTION_STATUS) return answer.Of(event.execution);
  if (param == CL_EVENT_COMMAND_QUEUE) return answer.Of(event.queue);
  if (param == CL_EVENT_COMMAND_TYPE) return answer.Of(event.type);
  if (param == CL_EVENT_CONTEXT) return answer.Of(event.context);
  if (param == CL_EVENT_REFERENCE_COUNT) return answer.Of(event.references);
  Fail(CL_INVALID_VALUE);
}

void clGetEventProfilingInfo(Handle handle, uint32_t param, size_t capacity, void* value, size_t* size) {
  const Event& event = RequireEvent(handle);
  Check(event.profiled && event.execution == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE);
  Check(param >= CL_PROFILING_COMMAND_QUEUED && param <= CL_PROFILING_COMMAND_COMPLETE, CL_INVALID_VALUE);
  Answer{capacity, value, size}.Of(param < CL_PROFILING_COMMAND_END ? event.start : event.end);
}

void clSetEventCallback(Handle handle, int32_t stage, void* notify, void* data) {
  const Event& event = RequireEvent(handle);
  Check(notify != nullptr && stage >= CL_COMPLETE && stage <= CL_SUBMITTED, CL_INVALID_VALUE);
  const int32_t status = event.execution < 0 ? event.execution : stage;
  CurrentCall().afterwards = [=] { reinterpret_cast<void (*)(Handle, int32_t, void*)>(notify)(handle, status, data); };
}

void clRetainEvent(Handle handle) { RequireEvent(handle).references++; }

void clReleaseEvent(Handle handle) { Release<Event>(handle, CL_INVALID_EVENT); }

}  // namespace mock::opencl
