// The one path that every call takes: a fault, the back end, the record.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "call.h"
#include "command.h"
#include "fault.h"

namespace mock {

// The work of one call. It refers to a lambda, which must outlive it.
class Body {
 public:
  template <class Lambda>
  Body(const Lambda& lambda)  // NOLINT(google-explicit-constructor)
      : lambda_(&lambda), run_([](const void* erased) { (*static_cast<const Lambda*>(erased))(); }) {}

  void operator()() const { run_(lambda_); }

 private:
  const void* lambda_;
  void (*run_)(const void*);
};

// What serves the calls of one library: its simulator, or a real driver.
class Backend {
 public:
  struct Statuses {
    int not_supported;
    int out_of_host_memory;
    // What a hung call returns when its mock is restored.
    int unknown;
  };

  explicit Backend(Statuses statuses) : statuses(statuses) {}
  virtual ~Backend() = default;

  // Fails a call that can meet no fault, because the whole library is out of order.
  virtual void Admit(const Call&) const {}
  // The index of the device that a call is for, or -1.
  [[nodiscard]] virtual int DeviceOf(const Call& call) const = 0;
  // Fails a call with a fault.
  virtual void Inject(Call& call, const Effect& effect, Body body) const;
  // Gives a fault its lasting consequences.
  virtual void Suffer(const Effect&) const {}
  virtual void Serve(Call&, Body body) const { body(); }
  // Sees each failure, injected or not.
  virtual void NoteFailure(Call&, int /*status*/) const {}

  const Statuses statuses;
};

class Interceptor {
 public:
  struct Record {
    const Function* function;
    int status;
  };

  explicit Interceptor(const char* label) : label_(label) {}

  // Gives the call's status. No exception leaves it, since none may cross the C interface.
  int Run(Call&& call, const Backend& backend, Body body);

  // Takes the commands `fail`, `trace` and `report`. False for any other.
  bool Configure(Command& command);
  // Whether anything but the record would come of intercepting a function.
  [[nodiscard]] bool Watches(const Function& function) const;
  // Tells the command that started this process of something, once.
  void Report(const std::string& line);
  // Whether a library has returned this status more often than a check has taken it.
  bool TakeStatus(const std::string& library, int status);
  [[nodiscard]] const std::deque<Record>& Calls() const { return calls_; }

 private:
  int Attempt(Call& call, const Backend& backend, Body body);
  const Effect* TakeFault(const Call& call, const Backend& backend);
  void Trace(const Call& call, const std::string& outcome) const;
  void Note(const Call& call, int status);

  const char* label_;
  std::vector<Fault> faults_;
  bool traces_ = false;
  std::string report_file_;
  std::set<std::string> reported_;
  std::deque<Record> calls_;
  std::map<std::pair<std::string, int>, uint64_t> unchecked_;
};

// Ends the call in progress with a fault's status.
[[noreturn]] void Strike(const Backend& backend, const Effect& effect);

// Strikes with the fault that waits in the call in progress, if there is one.
void MeetFault(const Backend& backend);

// Runs a real driver's function, which may block or call back, outside the lock.
void RunUnlocked(Body body);

}  // namespace mock
