// Contexts, and each thread's stack of them.
#include "driver.h"
#include "stream.h"

namespace mock::cuda {
namespace {

struct ContextStack : std::vector<Handle> {};

struct Primary {
  std::shared_ptr<Context> context = std::make_shared<Context>();
  Handle handle = nullptr;
};

Primary& PrimaryOf(int ordinal) {
  const int index = RequireDevice(ordinal);
  Primary& primary = StateOf<std::map<int, Primary>>()[index];
  if (primary.handle == nullptr) {
    primary.context->primary = true;
    primary.context->active = false;
    primary.context->device = index;
    primary.handle = TheObjects().Add(primary.context, "");
  }
  return primary;
}

// What was made in a context ends with it.
void Empty(Handle context) {
  TheObjects().RemoveIf([&](const Object& object) { return object.context == context; });
}

void Deactivate(Primary& primary) {
  Empty(primary.handle);
  primary.context->active = primary.context->held_by_runtime = false;
  primary.context->limits.clear();
}

// For the functions that take null as the current context.
Context& ContextOrCurrent(Handle handle) {
  if (handle == nullptr) return RequireContext();
  RequireInit();
  auto& context = Get<Context>(handle, CUDA_ERROR_INVALID_CONTEXT);
  Check(context.active, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return context;
}

void CheckLimit(int limit) { Check(limit >= 0 && limit < CU_LIMIT_MAX, CUDA_ERROR_UNSUPPORTED_LIMIT); }

}  // namespace

Handle CurrentHandle() {
  const auto& stack = ThreadStateOf<ContextStack>();
  return stack.empty() ? nullptr : stack.back();
}

int CurrentDevice() {
  const auto* context = Find<Context>(CurrentHandle());
  return context != nullptr ? context->device : -1;
}

Context& RequireContext() {
  RequireInit();
  Handle handle = CurrentHandle();
  Check(handle != nullptr, CUDA_ERROR_INVALID_CONTEXT);
  auto& context = Get<Context>(handle, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  Check(context.active, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return context;
}

Handle AddToContext(const std::shared_ptr<Object>& object, const char* kind) {
  object->device = RequireContext().device;
  object->context = CurrentHandle();
  return TheObjects().Add(object, kind);
}

void cuDevicePrimaryCtxRetain(Handle* handle, int ordinal) {
  Primary& primary = PrimaryOf(ordinal);
  Give(handle, primary.handle);
  primary.context->active = true;
  // The runtime keeps its reference for good, which is no leak of the client's.
  if (CurrentCall().outer != nullptr) {
    primary.context->held_by_runtime = true;
  } else if (primary.context->client_references++ == 0) {
    TheObjects().AddAt(primary.handle, primary.context, "context");
  }
}

void cuDevicePrimaryCtxRelease_v2(int ordinal) {
  Primary& primary = PrimaryOf(ordinal);
  Check(primary.context->client_references > 0, CUDA_ERROR_INVALID_CONTEXT);
  if (--primary.context->client_references > 0) return;
  primary.context->kind = "";
  if (!primary.context->held_by_runtime) Deactivate(primary);
}

void cuDevicePrimaryCtxReset_v2(int ordinal) {
  Deactivate(PrimaryOf(ordinal));
  TheDriver().pending.Forget(IndexOf(ordinal));
}

void cuDevicePrimaryCtxGetState(int ordinal, unsigned* flags, int* active) {
  const Context& context = *PrimaryOf(ordinal).context;
  Give(flags, context.flags);
  Give(active, context.active);
}

void cuDevicePrimaryCtxSetFlags_v2(int ordinal, unsigned flags) {
  Context& context = *PrimaryOf(ordinal).context;
  Check(flags <= CU_CTX_FLAGS_MASK, CUDA_ERROR_INVALID_VALUE);
  context.flags = flags;
}

void cuCtxCreate_v2(Handle* handle, unsigned flags, int ordinal) {
  auto context = std::make_shared<Context>();
  context->device = RequireDevice(ordinal);
  context->flags = flags;
  Check(handle != nullptr, CUDA_ERROR_INVALID_VALUE);
  ThreadStateOf<ContextStack>().push_back(*handle = TheObjects().Add(context, "context"));
}

void cuCtxCreate_v4(Handle* handle, void* /*params*/, unsigned flags, int ordinal) {
  cuCtxCreate_v2(handle, flags, ordinal);
}

void cuCtxDestroy_v2(Handle handle) {
  Check(handle != nullptr, CUDA_ERROR_INVALID_VALUE);
  RequireInit();
  Check(!Get<Context>(handle, CUDA_ERROR_INVALID_CONTEXT).primary, CUDA_ERROR_INVALID_CONTEXT);
  if (CurrentHandle() == handle) ThreadStateOf<ContextStack>().pop_back();
  Empty(handle);
  TheObjects().Release(handle);
}

void cuCtxDetach(Handle handle) { cuCtxDestroy_v2(handle); }

void cuCtxSetCurrent(Handle handle) {
  RequireInit();
  if (handle != nullptr) Get<Context>(handle, CUDA_ERROR_INVALID_CONTEXT);
  auto& stack = ThreadStateOf<ContextStack>();
  if (!stack.empty()) stack.pop_back();
  if (handle != nullptr) stack.push_back(handle);
}

void cuCtxGetCurrent(Handle* handle) {
  RequireInit();
  Give(handle, CurrentHandle());
}

void cuCtxPushCurrent_v2(Handle handle) {
  RequireInit();
  Check(handle != nullptr, CUDA_ERROR_INVALID_VALUE);
  Get<Context>(handle, CUDA_ERROR_INVALID_CONTEXT);
  ThreadStateOf<ContextStack>().push_back(handle);
}

void cuCtxPopCurrent_v2(Handle* handle) {
  RequireInit();
  Check(CurrentHandle() != nullptr, CUDA_ERROR_INVALID_CONTEXT);
  Offer(handle, CurrentHandle());
  ThreadStateOf<ContextStack>().pop_back();
}

void cuCtxGetDevice(int* ordinal) { Give(ordinal, OrdinalOf(RequireContext().device)); }

void cuCtxGetDevice_v2(int* ordinal, Handle handle) { Give(ordinal, OrdinalOf(ContextOrCurrent(handle).device)); }

void cuCtxGetApiVersion(Handle handle, unsigned* version) {
  ContextOrCurrent(handle);
  Give(version, 3020);
}

void cuCtxGetFlags(unsigned* flags) { Give(flags, RequireContext().flags); }

void cuCtxGetLimit(size_t* value, int limit) {
  constexpr size_t kDefaults[] = {1024, 1 << 20, 8 << 20, 2, 2048, 64};
  const Context& context = RequireContext();
  CheckLimit(limit);
  const size_t fallback = static_cast<size_t>(limit) < std::size(kDefaults) ? kDefaults[limit] : 0;
  Give(value, context.limits.count(limit) > 0 ? context.limits.at(limit) : fallback);
}

void cuCtxSetLimit(int limit, size_t value) {
  Context& context = RequireContext();
  CheckLimit(limit);
  context.limits[limit] = value;
}

void cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  RequireContext();
  Offer(least, 0);
  Offer(greatest, kGreatestPriority);
}

void cuCtxSynchronize() { cuCtxSynchronize_v2(nullptr); }

void cuCtxSynchronize_v2(Handle handle) {
  ContextOrCurrent(handle);
  RefuseDuringCapture(true);
}

}  // namespace mock::cuda
