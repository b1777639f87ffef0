// Streams, events and captured graphs. All work is done by the time its call returns, so they only keep order and time.
#include "stream.h"

#include <algorithm>
#include <chrono>
#include <string_view>

namespace mock::cuda {
namespace {

using Clock = std::chrono::steady_clock;
using Work = std::vector<std::function<void()>>;

// Every stream that has joined a capture shares it.
struct Capture {
  const void* origin = nullptr;
  int mode = 0;
  int device = 0;
  uint64_t thread = 0;
  Work work;
  bool invalidated = false;
  bool ended = false;
};

struct Stream : Object {
  unsigned flags = 0;
  int priority = 0;
  std::shared_ptr<Capture> capture;
};

struct Event : Object {
  bool timed = true;
  std::optional<Clock::time_point> recorded;
  std::shared_ptr<Capture> capture;
};

struct Graph : Object {
  Work work;
};

struct ExecutableGraph : Object {
  Work work;
};

// 0, 1 and 2 name the default streams, of which only the last, each thread's own, can be captured.
constexpr uint64_t kPerThreadStream = 2;

struct PerThread {
  std::shared_ptr<Capture> capture;
};

struct Captures : std::vector<std::weak_ptr<Capture>> {};

// In a program that is built for per-thread streams, which shows in its symbols, null is the thread's own too.
bool IsPerThread(Handle handle) {
  const std::string_view symbol = CurrentCall().Outermost().symbol;
  return AddressOf(handle) == kPerThreadStream || (handle == nullptr && symbol.find("_ptsz") != std::string_view::npos);
}

std::shared_ptr<Capture>* CaptureSlot(Handle handle) {
  if (IsPerThread(handle)) return &ThreadStateOf<PerThread>().capture;
  auto* stream = Find<Stream>(handle);
  return stream != nullptr ? &stream->capture : nullptr;
}

std::shared_ptr<Capture> CaptureOf(Handle stream) {
  const auto* slot = CaptureSlot(stream);
  return slot != nullptr && *slot && !(*slot)->ended ? *slot : nullptr;
}

template <class Type>
Type& Require(Handle handle) {
  Check(handle != nullptr, CUDA_ERROR_INVALID_HANDLE);
  RequireContext();
  return Get<Type>(handle, CUDA_ERROR_INVALID_HANDLE);
}

template <class Type>
void Destroy(Handle handle) {
  Require<Type>(handle);
  TheObjects().Release(handle);
}

}  // namespace

bool IsStream(Handle stream) { return AddressOf(stream) <= kPerThreadStream || Find<Stream>(stream) != nullptr; }

void RequireStream(Handle stream) {
  RequireContext();
  Check(IsStream(stream), CUDA_ERROR_INVALID_HANDLE);
}

void RequireOwnStream(Handle handle) {
  RequireStream(handle);
  const auto* stream = Find<Stream>(handle);
  Check(stream == nullptr || stream->device == CurrentDevice(), CUDA_ERROR_INVALID_HANDLE);
}

bool IsCaptured(Handle stream) { return CaptureOf(stream) != nullptr; }

void RefuseDuringCapture(bool waits_for_device) {
  bool refused = false;
  for (const auto& known : StateOf<Captures>()) {
    const std::shared_ptr<Capture> capture = known.lock();
    if (!capture || capture->ended) continue;
    const bool forbids = capture->mode == CU_STREAM_CAPTURE_MODE_GLOBAL ||
                         (capture->mode == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL && capture->thread == ThreadNumber());
    if (waits_for_device ? capture->device == CurrentDevice() : forbids) refused = capture->invalidated = true;
  }
  Check(!refused, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
}

void Enqueue(Handle stream, std::function<void()> work) {
  RequireStream(stream);
  const std::shared_ptr<Capture> capture = CaptureOf(stream);
  if (!capture) return work();
  Check(!capture->invalidated, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  capture->work.push_back(std::move(work));
}

void cuStreamCreateWithPriority(Handle* handle, unsigned flags, int priority) {
  Check(handle != nullptr, CUDA_ERROR_INVALID_VALUE);
  RequireContext();
  Check(flags <= CU_STREAM_NON_BLOCKING, CUDA_ERROR_INVALID_VALUE);
  auto stream = std::make_shared<Stream>();
  stream->flags = flags;
  stream->priority = std::clamp(priority, kGreatestPriority, 0);
  *handle = AddToContext(stream, "stream");
}

void cuStreamCreate(Handle* handle, unsigned flags) { cuStreamCreateWithPriority(handle, flags, 0); }

void cuStreamDestroy_v2(Handle stream) { Destroy<Stream>(stream); }

void cuStreamSynchronize(Handle stream) {
  RequireStream(stream);
  if (const std::shared_ptr<Capture> capture = CaptureOf(stream)) {
    capture->invalidated = true;
    Fail(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  }
}

void cuStreamQuery(Handle stream) { cuStreamSynchronize(stream); }

void cuStreamWaitEvent(Handle stream, Handle handle, unsigned /*flags*/) {
  RequireStream(stream);
  const std::shared_ptr<Capture>& capture = Require<Event>(handle).capture;
  if (auto* slot = CaptureSlot(stream); slot != nullptr && capture && !capture->ended) *slot = capture;
}

void cuStreamGetCtx(Handle handle, Handle* context) {
  RequireStream(handle);
  const auto* stream = Find<Stream>(handle);
  Give(context, stream != nullptr ? stream->context : CurrentHandle());
}

void cuStreamGetFlags(Handle handle, unsigned* flags) {
  RequireStream(handle);
  const auto* stream = Find<Stream>(handle);
  Give(flags, stream != nullptr ? stream->flags : 0);
}

void cuStreamGetPriority(Handle handle, int* priority) {
  RequireStream(handle);
  const auto* stream = Find<Stream>(handle);
  Give(priority, stream != nullptr ? stream->priority : 0);
}

void cuEventCreate(Handle* handle, unsigned flags) {
  RequireContext();
  Check(handle != nullptr && flags <= 7, CUDA_ERROR_INVALID_VALUE);
  auto event = std::make_shared<Event>();
  event->timed = (flags & CU_EVENT_DISABLE_TIMING) == 0;
  *handle = AddToContext(event, "event");
}

void cuEventDestroy_v2(Handle event) { Destroy<Event>(event); }

void cuEventRecord(Handle handle, Handle stream) {
  RequireStream(stream);
  auto& event = Require<Event>(handle);
  const auto* own = Find<Stream>(stream);
  Check(event.device == (own != nullptr ? own->device : CurrentDevice()), CUDA_ERROR_INVALID_HANDLE);
  event.recorded = Clock::now();
  event.capture = CaptureOf(stream);
}

void cuEventSynchronize(Handle event) { Require<Event>(event); }

void cuEventQuery(Handle event) { Require<Event>(event); }

void cuEventElapsedTime_v2(float* ms, Handle start, Handle end) {
  const auto time_of = [](Handle handle) {
    const auto& event = Require<Event>(handle);
    if (!event.recorded || !event.timed) Fail(CUDA_ERROR_INVALID_HANDLE);
    return *event.recorded;
  };
  const Clock::time_point first = time_of(start);
  Give(ms, std::chrono::duration<float, std::milli>(time_of(end) - first).count());
}

void cuStreamBeginCapture_v2(Handle stream, int mode) {
  RequireStream(stream);
  Check(mode >= 0 && mode <= CU_STREAM_CAPTURE_MODE_RELAXED, CUDA_ERROR_INVALID_VALUE);
  auto* slot = CaptureSlot(stream);
  if (slot == nullptr) Fail(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  Check(!CaptureOf(stream), CUDA_ERROR_ILLEGAL_STATE);
  *slot = std::make_shared<Capture>(Capture{slot, mode, CurrentDevice(), ThreadNumber(), {}});
  auto& captures = StateOf<Captures>();
  captures.erase(std::remove_if(captures.begin(), captures.end(), [](const auto& old) { return old.expired(); }),
                 captures.end());
  captures.push_back(*slot);
}

void cuStreamEndCapture(Handle stream, Handle* handle) {
  RequireStream(stream);
  const std::shared_ptr<Capture> capture = CaptureOf(stream);
  Check(capture != nullptr, CUDA_ERROR_ILLEGAL_STATE);
  Check(capture->origin == CaptureSlot(stream), CUDA_ERROR_STREAM_CAPTURE_UNMATCHED);
  Give(handle, nullptr);
  capture->ended = true;
  Check(!capture->invalidated, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  auto graph = std::make_shared<Graph>();
  graph->work = std::move(capture->work);
  *handle = AddToContext(graph, "graph");
}

void cuStreamIsCapturing(Handle stream, int* status) {
  RequireStream(stream);
  const std::shared_ptr<Capture> capture = CaptureOf(stream);
  if (!capture) return Give(status, CU_STREAM_CAPTURE_STATUS_NONE);
  Give(status, capture->invalidated ? CU_STREAM_CAPTURE_STATUS_INVALIDATED : CU_STREAM_CAPTURE_STATUS_ACTIVE);
}

void cuGraphInstantiateWithFlags(Handle* handle, Handle graph, unsigned long long /*flags*/) {
  RequireContext();
  Check(handle != nullptr, CUDA_ERROR_INVALID_VALUE);
  auto executable = std::make_shared<ExecutableGraph>();
  executable->work = Get<Graph>(graph, CUDA_ERROR_INVALID_VALUE).work;
  *handle = AddToContext(executable, "graph");
}

void cuGraphExecUpdate_v2(Handle handle, Handle graph, CUgraphExecUpdateResultInfo* info) {
  RequireContext();
  Work& work = Get<ExecutableGraph>(handle, CUDA_ERROR_INVALID_VALUE).work;
  const Work& update = Get<Graph>(graph, CUDA_ERROR_INVALID_VALUE).work;
  const bool fits = work.size() == update.size();
  const int result = fits ? CU_GRAPH_EXEC_UPDATE_SUCCESS : CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED;
  Give(info, CUgraphExecUpdateResultInfo{result, nullptr, nullptr});
  Check(fits, CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE);
  work = update;
}

void cuGraphLaunch(Handle handle, Handle stream) {
  RequireStream(stream);
  for (const auto& work : Get<ExecutableGraph>(handle, CUDA_ERROR_INVALID_VALUE).work) Enqueue(stream, work);
}

void cuGraphDestroy(Handle graph) {
  RequireInit();
  Release<Graph>(graph, CUDA_ERROR_INVALID_VALUE);
}

void cuGraphExecDestroy(Handle graph) {
  RequireInit();
  Release<ExecutableGraph>(graph, CUDA_ERROR_INVALID_VALUE);
}

void cuLaunchHostFunc(Handle stream, void* function, void* data) {
  RequireStream(stream);
  Check(function != nullptr, CUDA_ERROR_INVALID_VALUE);
  Enqueue(stream, [=] {
    std::function<void()>& afterwards = CurrentCall().Outermost().afterwards;
    afterwards = [=, earlier = afterwards] {
      if (earlier) earlier();
      reinterpret_cast<void (*)(void*)>(function)(data);
    };
  });
}

}  // namespace mock::cuda
