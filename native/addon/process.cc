// What Node does not offer about the process and its threads.
#include <chrono>
#include <cstdio>
#include <memory>
#include <mutex>
#include <thread>

#include "../abi/thread_id.h"
#include "addon.h"
#include "values.h"

#ifndef _WIN32
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#endif
#ifdef __linux__
#include <sys/syscall.h>
#endif

namespace addon {
namespace {

Napi::Value ThreadIds(const Napi::CallbackInfo& info) {
  std::vector<std::string> ids = {std::to_string(vendor::LogThreadId())};
#ifdef __linux__
  ids.push_back(std::to_string(syscall(SYS_gettid)));  // The form in NVIDIA's documentation of the log.
#endif
  return ToArray(info.Env(), ids);
}

std::string OptionalText(const Napi::Value& value) { return value.IsString() ? ToText(value) : ""; }

void RemoveFile(const std::string& path) {
  if (!path.empty()) static_cast<void>(std::remove(path.c_str()));
}

// Windows needs nothing: there Node puts its children in a job that ends with it.
void DieWithParent([[maybe_unused]] const Napi::CallbackInfo& info) {
#ifndef _WIN32
  std::thread([temporary_file = OptionalText(info[0])] {
    // The parent writes nothing, so the first event is its end. A read would not wait on a non-blocking descriptor.
    pollfd input{STDIN_FILENO, POLLIN, 0};
    while (poll(&input, 1, -1) < 0 && errno == EINTR) {
    }
    RemoveFile(temporary_file);
    kill(-getpid(), SIGKILL);
    // Behind a wrapper script this process leads no group.
    raise(SIGKILL);
  }).detach();
#endif
}

struct WatchedChild {
  // It stays 0 where the thread was terminated inside spawn().
  int pid = 0;
  std::string temporary_file;
};

// Collects the child if it has gone, and otherwise hastens that.
bool Collect([[maybe_unused]] int pid) {
#ifdef __linux__
  // Such a child ends by itself once it finds its input closed. Nobody else can collect this thread's children now.
  if (pid == 0) return waitpid(-1, nullptr, WNOHANG | __WNOTHREAD) < 0;
#endif
#ifndef _WIN32
  // Only a child that is still ours gives 0, so no other process can be hit.
  if (pid != 0 && waitpid(pid, nullptr, WNOHANG) == 0) {
    kill(-pid, SIGKILL);
    return false;
  }
#endif
  return true;
}

// Runs as a worker thread ends. The wait is bounded, because a child that is stuck in the kernel never goes.
void Reap(void* watched) {
  const std::unique_ptr<WatchedChild> child(static_cast<WatchedChild*>(watched));
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  while (!Collect(child->pid) && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  RemoveFile(child->temporary_file);
}

Napi::Value WatchChild(const Napi::CallbackInfo& info) {
  auto* child = new WatchedChild{0, OptionalText(info[0])};
  napi_add_env_cleanup_hook(info.Env(), Reap, child);
  Napi::Object watch = Napi::Object::New(info.Env());
  watch["started"] =
      Napi::Function::New(info.Env(), [child](const Napi::CallbackInfo& call) { child->pid = ToInt(call[0]); });
  watch["ended"] = Napi::Function::New(info.Env(), [child](const Napi::CallbackInfo& call) {
    napi_remove_env_cleanup_hook(call.Env(), Reap, child);
    delete child;
  });
  return watch;
}

// Node gives a child sockets, on which opening /dev/stdout fails. Returns both ends, or nothing.
Napi::Value Pipe(const Napi::CallbackInfo& info) {
#ifndef _WIN32
  std::vector<int> ends(2);
  if (pipe(ends.data()) == 0) {
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    return ToArray(info.Env(), ends);
  }
#endif
  return info.Env().Undefined();
}

// A lost context is lost for every thread. The first two threads' errors are enough for each to find another's.
struct FatalErrors {
  std::mutex mutex;
  std::vector<std::pair<int, std::string>> by_thread;
};

FatalErrors& TheFatalErrors() {
  static auto* errors = new FatalErrors;
  return *errors;
}

void ShareFatalError(const Napi::CallbackInfo& info) {
  auto& [mutex, errors] = TheFatalErrors();
  const std::lock_guard<std::mutex> lock(mutex);
  const int thread = ToInt(info[0]);
  if (errors.empty() || (errors.size() == 1 && errors[0].first != thread)) errors.emplace_back(thread, ToText(info[1]));
}

Napi::Value FatalErrorOfOthers(const Napi::CallbackInfo& info) {
  auto& [mutex, errors] = TheFatalErrors();
  const std::lock_guard<std::mutex> lock(mutex);
  for (const auto& [thread, json] : errors) {
    if (thread != ToInt(info[0])) return Napi::String::New(info.Env(), json);
  }
  return info.Env().Undefined();
}

}  // namespace

Napi::Object ProcessExports(Napi::Env env) {
  Napi::Object exports = Napi::Object::New(env);
  exports["threadIds"] = Napi::Function::New<ThreadIds>(env);
  exports["dieWithParent"] = Napi::Function::New<DieWithParent>(env);
  exports["watchChild"] = Napi::Function::New<WatchChild>(env);
  exports["pipe"] = Napi::Function::New<Pipe>(env);
  exports["shareFatalError"] = Napi::Function::New<ShareFatalError>(env);
  exports["fatalErrorOfOthers"] = Napi::Function::New<FatalErrorOfOthers>(env);
  return exports;
}

}  // namespace addon
