// Error strings and the driver's log.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>

#include "../../abi/thread_id.h"
#include "../core/files.h"
#include "driver.h"

namespace mock::cuda {
namespace {

constexpr size_t kMaxLogEntries = 100;
constexpr int kFirstVersionWithLog = 12090;

struct Log {
  std::deque<std::string> entries;
};

// It goes on counting after a reset, because readers keep their cursors.
unsigned written = 0;

bool HasLog() { return TheMachine().cuda_version >= kFirstVersionWithLog; }

void WriteToLogFile(const std::string& entry) {
  const char* value = std::getenv("CUDA_LOG_FILE");
  const std::string file = value != nullptr ? value : "";
  if (file == "stdout" || file == "stderr") {
    std::FILE* stream = file == "stdout" ? stdout : stderr;
    std::fputs(entry.c_str(), stream);
    std::fflush(stream);
  } else if (!file.empty()) {
    AppendToFile(file, entry);
  }
}

void Append(const std::string& message) {
  using namespace std::chrono;
  const auto ms =
      static_cast<int>(duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count() % 86400000);
  char time[32];
  std::snprintf(time, sizeof time, "[%02d:%02d:%02d.%03d]", ms / 3600000, ms / 60000 % 60, ms / 1000 % 60, ms % 1000);
  std::deque<std::string>& entries = StateOf<Log>().entries;
  if (entries.size() == kMaxLogEntries) entries.pop_front();
  entries.push_back(time + ("[" + std::to_string(vendor::LogThreadId())) + "][CUDA][E] " + message + "\n");
  written++;
  WriteToLogFile(entries.back());
}

void GiveString(const char** target, const char* text) {
  Give(target, text);
  Check(text != nullptr, CUDA_ERROR_INVALID_VALUE);
}

}  // namespace

void LogFailure(const Call& call, int status) {
  // The real driver logs nothing for a call that comes before cuInit, and a stub has no log.
  if (status == CUDA_ERROR_NOT_INITIALIZED && call.log.empty()) return;
  if (!HasLog() || TheMachine().scenario == "stub-driver") return;
  if (!call.log.empty()) Append(call.log);
  const char* name = StatusName(Library::cuda, status, StatusName(call.function.library, status, ""));
  const char* function = call.function.library == Library::cuda ? call.symbol : call.function.name;
  Append("Returning " + std::to_string(status) + " (" + name + ") from " + function);
}

void cuGetErrorName(int code, const char** name) {
  GiveString(name, StatusText(Library::cuda, code, nullptr) != nullptr ? StatusName(Library::cuda, code, "") : nullptr);
}

void cuGetErrorString(int code, const char** text) { GiveString(text, StatusText(Library::cuda, code, nullptr)); }

void cuLogsCurrent(unsigned* cursor, unsigned flags) {
  Check(HasLog(), CUDA_ERROR_NOT_SUPPORTED);
  Check(flags == 0, CUDA_ERROR_INVALID_VALUE);
  Give(cursor, written);
}

void cuLogsDumpToMemory(unsigned* cursor, char* buffer, size_t* size, unsigned flags) {
  Check(HasLog(), CUDA_ERROR_NOT_SUPPORTED);
  Check(buffer != nullptr && size != nullptr && *size > 0 && flags == 0, CUDA_ERROR_INVALID_VALUE);
  const std::deque<std::string>& entries = StateOf<Log>().entries;
  const size_t unread = std::min<size_t>(entries.size(), written - (cursor != nullptr ? *cursor : 0));
  // Where the buffer is too small, the newest entries are the ones to keep.
  std::string text;
  for (size_t taken = 0; taken < unread; taken++) {
    const std::string& entry = entries[entries.size() - 1 - taken];
    if (text.size() + entry.size() >= *size) break;
    text.insert(0, entry);
  }
  std::memcpy(buffer, text.c_str(), text.size() + 1);
  *size = text.size();
  Check(unread == 0 || !text.empty(), CUDA_ERROR_INVALID_VALUE);
  Offer(cursor, written);
}

}  // namespace mock::cuda
