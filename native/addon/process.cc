// What Node does not offer about the process and its threads.
#include "../abi/thread_id.h"
#include "addon.h"
#include "values.h"

#ifndef _WIN32
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <thread>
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

// Windows needs nothing: there Node puts its children in a job that ends with it.
void DieWithParent(const Napi::CallbackInfo&) {
#ifndef _WIN32
  std::thread([] {
    // The parent writes nothing, so the first event is its end. A read would not wait on a non-blocking descriptor.
    pollfd input{STDIN_FILENO, POLLIN, 0};
    while (poll(&input, 1, -1) < 0 && errno == EINTR) {
    }
    kill(-getpid(), SIGKILL);
    // Behind a wrapper script this process leads no group.
    raise(SIGKILL);
  }).detach();
#endif
}

// Runs as a worker thread ends. The wait is bounded, because a child that is stuck in the kernel never goes.
void Reap([[maybe_unused]] void* id) {
#ifndef _WIN32
  const auto pid = static_cast<pid_t>(reinterpret_cast<intptr_t>(id));
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  // Only a child that is still ours gives 0, so no other process can be hit.
  while (waitpid(pid, nullptr, WNOHANG) == 0 && std::chrono::steady_clock::now() < deadline) {
    kill(-pid, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
#endif
}

Napi::Value ReapWithThread(const Napi::CallbackInfo& info) {
  void* id = reinterpret_cast<void*>(static_cast<intptr_t>(ToInt(info[0])));  // NOLINT(performance-no-int-to-ptr)
  napi_add_env_cleanup_hook(info.Env(), Reap, id);
  return Napi::Function::New(
      info.Env(), [id](const Napi::CallbackInfo& call) { napi_remove_env_cleanup_hook(call.Env(), Reap, id); });
}

}  // namespace

Napi::Object ProcessExports(Napi::Env env) {
  Napi::Object exports = Napi::Object::New(env);
  exports["threadIds"] = Napi::Function::New<ThreadIds>(env);
  exports["dieWithParent"] = Napi::Function::New<DieWithParent>(env);
  exports["reapWithThread"] = Napi::Function::New<ReapWithThread>(env);
  return exports;
}

}  // namespace addon
