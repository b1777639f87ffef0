// One call of an exported function, and the ways in which the code that serves it answers.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "functions.h"
#include "vendor.h"

namespace mock {

// What an injected fault does to a call.
struct Effect {
  enum class Kind : uint8_t { kStatus, kCrash, kHang };

  Kind kind = Kind::kStatus;
  int status = 0;
  std::string log;
  bool fatal = false;
  // The call succeeds, and the failure surfaces where its work is waited for.
  bool deferred = false;
};

// The argument that says which device a call is for: an ordinal, or the handle of something on that device.
struct Subject {
  explicit Subject(const void* handle) : value(AddressOf(handle)), is_handle(true) {}
  explicit Subject(int64_t ordinal) : value(static_cast<uint64_t>(ordinal)), is_handle(false) {}

  uint64_t value;
  bool is_handle;
};

struct Call {
  Call(Id id, const char* symbol, uint64_t bytes = 0, std::optional<Subject> subject = std::nullopt)
      : id(id), function(FunctionOf(id)), symbol(symbol), bytes(bytes), subject(subject) {}

  // The call that the client made, where this is one that the runtime makes of the driver.
  Call& Outermost() { return outer != nullptr ? outer->Outermost() : *this; }

  Id id;
  const Function& function;
  const char* symbol;
  // The size of an allocation.
  uint64_t bytes;
  std::optional<Subject> subject;
  Call* outer = nullptr;
  // Text for the driver's log or the build log, should the call fail.
  std::string log;
  // A fault struck this call, and this call or one within it.
  bool struck = false;
  bool injected = false;
  bool hangs = false;
  // A fault that the simulator has yet to meet, because it puts the fault's log where the client asks for it.
  std::optional<Effect> fault;
  // A fault that is queued, should the call succeed.
  std::optional<Effect> deferred;
  // Runs a callback of the client's once the lock is released, since it may wait for another thread.
  std::function<void()> afterwards;
};

// The innermost call in progress. It exists only under the lock.
Call& CurrentCall();

// Ends the call in progress with a status.
struct Failure {
  int status;
};

[[noreturn]] void Fail(int status);
// Ends the call in progress with its library's "not supported", and reports that.
[[noreturn]] Handle Unsimulated();

inline void Check(bool condition, int status) {
  if (!condition) Fail(status);
}

// Passes on the failure of another library's function.
inline void Must(int status) { Check(status == 0, status); }

// Writes a result through a pointer that may be null.
template <class Target, class Value>
void Offer(Target* target, Value value) {
  if (target != nullptr) *target = static_cast<Target>(value);
}

// The product of sizes, or the largest size where that overflows.
inline uint64_t Product(uint64_t a, uint64_t b = 1) { return b != 0 && a > UINT64_MAX / b ? UINT64_MAX : a * b; }

// Whether `size` bytes at `offset` lie within `capacity`, with no overflow.
inline bool Fits(uint64_t offset, uint64_t size, uint64_t capacity) {
  return offset <= capacity && size <= capacity - offset;
}

}  // namespace mock
