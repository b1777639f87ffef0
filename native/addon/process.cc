// What Node does not offer about the process and its threads.
#include <chrono>
#include <memory>
#include <thread>

#include "../abi/thread_id.h"
#include "addon.h"
#include "values.h"

#ifndef _WIN32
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

struct WatchedChild {
  // It stays 0 where the thread was terminated inside spawn().
  int pid = 0;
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
}

Napi::Value WatchChild(const Napi::CallbackInfo& info) {
  auto* child = new WatchedChild;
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

}  // namespace

Napi::Object ProcessExports(Napi::Env env) {
  Napi::Object exports = Napi::Object::New(env);
  exports["threadIds"] = Napi::Function::New<ThreadIds>(env);
  exports["dieWithParent"] = Napi::Function::New<DieWithParent>(env);
  exports["watchChild"] = Napi::Function::New<WatchChild>(env);
  return exports;
}

}  // namespace addon
