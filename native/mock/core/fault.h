#pragma once

#include <cstdint>
#include <string>

#include "call.h"
#include "command.h"

namespace mock {

// Counts calls down to zero, in this process or, through a file, over all the processes that name it.
class Countdown {
 public:
  static constexpr int64_t kEndless = INT64_MAX;

  Countdown(int64_t count, std::string file) : count_(count), file_(std::move(file)) {}

  // Takes one. False where none is left.
  bool Take();

 private:
  int64_t count_;
  int64_t taken_ = 0;
  std::string file_;
};

// An effect, and the calls that it strikes.
struct Fault {
  static Fault Read(Command& command);

  const Function* function;
  Effect effect;
  Countdown after;
  Countdown times;
  // Negative for any.
  int64_t above_bytes;
  int64_t device;
};

}  // namespace mock
