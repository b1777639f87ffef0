// The runtime as a back end, its start, its errors, and each thread's device.
#include "runtime.h"
#include "../core/simulator.h"

namespace mock {
namespace cudart {
namespace {

constexpr const char* kUnknownCode = "unrecognized error code";

struct Runtime {
  // A failed start is never tried again.
  std::optional<int> start_status;
};

struct Thread {
  int last_error = 0;
  int ordinal = 0;
};

int CurrentOrdinal() {
  const int index = cuda::CurrentDevice();
  return index >= 0 ? cuda::OrdinalOf(index) : ThreadStateOf<Thread>().ordinal;
}

class Simulator : public Backend {
 public:
  Simulator() : Backend({cudaErrorNotSupported, cudaErrorMemoryAllocation, cudaErrorUnknown}) {}

  void Admit(const Call& call) const override { cuda::AdmitWork(*this, call); }

  [[nodiscard]] int DeviceOf(const Call& call) const override {
    return cuda::DeviceOfCall(call, cuda::IndexOf(CurrentOrdinal()));
  }

  void Suffer(const Effect& effect) const override { CudaBackend().Suffer(effect); }

  void Serve(Call& call, Body body) const override { cuda::TheDriver().pending.Around(*this, call, body); }

  void NoteFailure(Call& call, int status) const override {
    // A failure on a GPU comes from the driver, which logs it.
    if (call.struck) cuda::LogFailure(call, status);
    const bool reads_last_error = call.id == Id::cudaGetLastError || call.id == Id::cudaPeekAtLastError;
    if (!reads_last_error && status != cudaErrorNotReady) ThreadStateOf<Thread>().last_error = status;
  }
};

void UsePrimaryContext(int ordinal) {
  Handle context = nullptr;
  Must(exported::cuDevicePrimaryCtxRetain(&context, ordinal));
  Must(exported::cuCtxSetCurrent(context));
}

}  // namespace

void Start() {
  std::optional<int>& status = StateOf<Runtime>().start_status;
  // A runtime works on any driver of its own major version, and on no older one.
  if (!status && RuntimeVersion() / 1000 > TheMachine().cuda_version / 1000) status = cudaErrorInsufficientDriver;
  if (!status) status = exported::cuInit(0);
  Must(*status);
}

void Enter() {
  Start();
  const auto* context = Find<cuda::Context>(cuda::CurrentHandle());
  if (cuda::CurrentHandle() == nullptr || (context != nullptr && !context->active)) UsePrimaryContext(CurrentOrdinal());
}

// A fatal error never gets this far, and so is never cleared.
void cudaGetLastError() {
  Start();
  Must(std::exchange(ThreadStateOf<Thread>().last_error, 0));
}

void cudaPeekAtLastError() {
  Start();
  Must(ThreadStateOf<Thread>().last_error);
}

const char* cudaGetErrorName(int code) {
  return StatusText(Library::cudart, code, nullptr) != nullptr ? StatusName(Library::cudart, code, "") : kUnknownCode;
}

const char* cudaGetErrorString(int code) { return StatusText(Library::cudart, code, kUnknownCode); }

void cudaRuntimeGetVersion(int* version) { Give(version, RuntimeVersion()); }

void cudaDriverGetVersion(int* version) {
  Give(version, 0);
  if (TheMachine().scenario != "stub-driver") Must(exported::cuDriverGetVersion(version));
}

void cudaGetDevice(int* ordinal) {
  Start();
  Give(ordinal, CurrentOrdinal());
}

void cudaSetDevice(int ordinal) {
  Start();
  UsePrimaryContext(ordinal);
  ThreadStateOf<Thread>().ordinal = ordinal;
}

void cudaSetDeviceFlags(unsigned flags) {
  Start();
  Must(exported::cuDevicePrimaryCtxSetFlags_v2(CurrentOrdinal(), flags));
}

void cudaGetDeviceFlags(unsigned* flags) {
  Start();
  int active = 0;
  Must(exported::cuDevicePrimaryCtxGetState(CurrentOrdinal(), flags, &active));
}

void cudaDeviceReset() {
  Start();
  Must(exported::cuDevicePrimaryCtxReset_v2(CurrentOrdinal()));
}

}  // namespace cudart

const Backend& CudartBackend() {
  static const auto* const backend = new cudart::Simulator;
  return *backend;
}

}  // namespace mock
