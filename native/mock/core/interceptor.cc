#include "interceptor.h"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "files.h"
#include "lock.h"
#include "state.h"

namespace mock {
namespace {

constexpr size_t kMaxRecordedCalls = 100000;

Call* current = nullptr;

[[noreturn]] void Crash() {
  std::signal(SIGSEGV, SIG_DFL);
  std::raise(SIGSEGV);
  std::abort();  // The signal is blocked.
}

// A thread that hung for good would keep a test runner from exiting, so the hang ends with its mock.
void HangUntilReset(uint64_t generation) {
  while (Generation() == generation) std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

}  // namespace

Call& CurrentCall() { return *current; }

void Fail(int status) { throw Failure{status}; }

void Strike(const Backend& backend, const Effect& effect) {
  backend.Suffer(effect);
  current->log = effect.log;
  current->struck = current->Outermost().injected = true;
  Fail(effect.status);
}

void MeetFault(const Backend& backend) {
  if (const std::optional<Effect> fault = current->fault) Strike(backend, *fault);
}

void Backend::Inject(Call& call, const Effect& effect, Body body) const {
  if (call.function.Is(kKeepsLog)) {
    call.fault = effect;
    body();
  }
  Strike(*this, effect);
}

void RunUnlocked(Body body) {
  Call* const suspended = std::exchange(current, nullptr);
  {
    const Unlock unlock;
    body();
  }
  current = suspended;
}

int Interceptor::Run(Call&& call, const Backend& backend, Body body) {
  int status = 0;
  uint64_t generation = 0;
  {
    const Lock lock;
    generation = Generation();
    call.outer = std::exchange(current, &call);
    status = Attempt(call, backend, body);
    current = call.outer;
    try {
      if (status != 0 && !call.Outermost().hangs) backend.NoteFailure(call, status);
      if (call.outer == nullptr && !call.hangs && !call.function.Is(kUnrecorded)) Note(call, status);
    } catch (const std::bad_alloc&) {
      // The status matters more than its record.
      return status;
    }
  }
  if (call.hangs) HangUntilReset(generation);
  if (call.afterwards) call.afterwards();
  return status;
}

int Interceptor::Attempt(Call& call, const Backend& backend, Body body) {
  try {
    backend.Admit(call);
    if (const Effect* effect = TakeFault(call, backend)) {
      if (effect->kind == Effect::Kind::kCrash) {
        Trace(call, "crashes (injected)");
        Crash();
      }
      if (effect->kind == Effect::Kind::kHang) {
        Trace(call, "hangs (injected)");
        call.Outermost().hangs = true;
        return backend.statuses.unknown;
      }
      if (!effect->deferred) backend.Inject(call, *effect, body);
      call.deferred = *effect;
    }
    backend.Serve(call, body);
    return 0;
  } catch (const Failure& failure) {
    return failure.status;
  } catch (const std::exception&) {
    return backend.statuses.out_of_host_memory;
  }
}

const Effect* Interceptor::TakeFault(const Call& call, const Backend& backend) {
  const Effect* met = nullptr;
  // Every fault counts the call, so that each `after` means the same whatever other faults there are.
  for (Fault& fault : faults_) {
    if (fault.function != &call.function) continue;
    if (fault.above_bytes >= 0 && call.bytes <= static_cast<uint64_t>(fault.above_bytes)) continue;
    if (fault.device >= 0 && fault.device != backend.DeviceOf(call)) continue;
    if (!fault.after.Take() && met == nullptr && fault.times.Take()) met = &fault.effect;
  }
  return met;
}

void Interceptor::Trace(const Call& call, const std::string& outcome) const {
  if (!traces_) return;
  const std::string size = call.bytes != 0 ? " (" + std::to_string(call.bytes) + " bytes)" : "";
  std::fprintf(stderr, "gpu-errors %s: %s%s %s\n", label_, call.function.name, size.c_str(), outcome.c_str());
}

void Interceptor::Note(const Call& call, int status) {
  const Library library = call.function.library;
  if (calls_.size() == kMaxRecordedCalls) calls_.pop_front();
  calls_.push_back({&call.function, status});
  if (status != 0) unchecked_[{NameOf(library), status}]++;
  if (traces_) {
    Trace(call,
          "= " + std::to_string(status) + " " + StatusName(library, status, "") + (call.injected ? " (injected)" : ""));
  }
}

bool Interceptor::Configure(Command& command) {
  if (command.Name() == "fail") {
    faults_.push_back(Fault::Read(command));
  } else if (command.Name() == "trace") {
    traces_ = true;
  } else if (command.Name() == "report") {
    report_file_ = command.Text("file");
  } else {
    return false;
  }
  return true;
}

bool Interceptor::Watches(const Function& function) const {
  const auto strikes = [&](const Fault& fault) { return fault.function == &function; };
  return traces_ || std::any_of(faults_.begin(), faults_.end(), strikes);
}

void Interceptor::Report(const std::string& line) {
  if (!report_file_.empty() && reported_.insert(line).second) AppendToFile(report_file_, line + "\n");
}

bool Interceptor::TakeStatus(const std::string& library, int status) {
  const auto found = unchecked_.find({library, status});
  if (found == unchecked_.end()) return false;
  if (--found->second == 0) unchecked_.erase(found);
  return true;
}

}  // namespace mock
