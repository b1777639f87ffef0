#include "fault.h"

#include <stdexcept>

#include "control.h"
#include "files.h"

namespace mock {

bool Countdown::Take() {
  if (count_ == kEndless) return true;
  if (taken_ >= count_) return false;
  // The system makes each append atomic, so the length after it is a number that no other process gets.
  const int64_t length = file_.empty() ? -1 : AppendToFile(file_, ".");
  if (length < 0 && !file_.empty()) {
    Warn("a shared fault now counts in each process apart, because its mock has ended and " + file_ + " is gone");
    file_.clear();
  }
  taken_ = length > 0 ? length : taken_ + 1;
  return taken_ <= count_;
}

Fault Fault::Read(Command& command) {
  const std::string call = command.Text("call");
  const Function* function = FunctionNamed(call);
  if (function == nullptr) throw std::invalid_argument("there is no function " + call);

  Effect effect;
  if (command.Number("crash") != 0) effect.kind = Effect::Kind::kCrash;
  if (command.Number("hang") != 0) effect.kind = Effect::Kind::kHang;
  effect.status = static_cast<int>(command.Number("status"));
  effect.log = command.Text("log");
  effect.fatal = command.Number("fatal") != 0;
  effect.deferred = command.Number("deferred") != 0;

  const std::string shared = command.Text("shared");
  const auto countdown = [&](const char* key, int64_t fallback) {
    return Countdown(command.Number(key, fallback), shared.empty() ? "" : shared + "." + key);
  };
  return {function,
          effect,
          countdown("after", 0),
          countdown("times", Countdown::kEndless),
          command.Number("aboveBytes", -1),
          command.Number("device", -1)};
}

}  // namespace mock
