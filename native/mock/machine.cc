#include "machine.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "command.h"

namespace mock {
namespace {

constexpr size_t kMaxRecordedCalls = 100000;

Device ReadDevice(const Command& command) {
  Device device;
  command.Read("name", device.name);
  command.Read("memory", device.memory);
  command.Read("major", device.major);
  command.Read("minor", device.minor);
  command.Read("group", device.max_group_size);
  command.Read("local", device.max_local_sizes);
  command.Read("count", device.max_group_counts);
  command.Read("nonUniform", device.non_uniform_groups);
  command.Read("type", device.type);
  return device;
}

Fault ReadFault(const Command& command) {
  Fault fault;
  command.Read("call", fault.call);
  command.Read("log", fault.log);
  command.Read("status", fault.status);
  command.Read("after", fault.after);
  command.Read("times", fault.times);
  command.Read("aboveBytes", fault.above_bytes);
  command.Read("fatal", fault.fatal);
  command.Read("deferred", fault.deferred);
  return fault;
}

// How the process was set up by the one that started it.
std::string StartingCommands() {
  const char* commands = std::getenv("GPU_ERRORS_MOCK_CONFIG");
  return commands != nullptr ? commands : "";
}

const char* LibraryOf(std::string_view call) {
  return call.rfind("cl", 0) == 0 ? "opencl" : call.rfind("cusparse", 0) == 0 ? "cusparse" : "cuda";
}

std::string Run(Machine& machine, const Command& command) {
  const std::string& name = command.Name();
  std::string answer;
  if (name == "reset") {
    machine.objects.RemoveIf([](const Object&) { return true; });
    static_cast<State&>(machine) = State();
  } else if (name == "restore" || (name == "restore-if-active" && machine.active)) {
    machine.Control("reset " + StartingCommands());
  } else if (name == "activate") {
    machine.active = true;
  } else if (name == "take-status") {
    std::pair<std::string, int64_t> failure;
    command.Read("library", failure.first);
    command.Read("status", failure.second);
    if (const auto found = machine.unchecked.find(failure); found != machine.unchecked.end()) {
      if (--found->second == 0) machine.unchecked.erase(found);
      answer = "taken";
    }
  } else if (name == "scenario") {
    command.Read("name", machine.scenario);
  } else if (name == "no-cuda-devices") {
    machine.cuda_devices.clear();
  } else if (name == "cuda-device") {
    machine.cuda_devices.push_back(ReadDevice(command));
  } else if (name == "no-platforms") {
    machine.platforms.clear();
    machine.opencl_devices.clear();
  } else if (name == "platform") {
    Platform& platform = machine.platforms.emplace_back();
    command.Read("name", platform.name);
    command.Read("vendor", platform.vendor);
  } else if (name == "opencl-device") {
    machine.opencl_devices.emplace_back(ReadDevice(command)).platform = static_cast<int>(machine.platforms.size()) - 1;
  } else if (name == "fail") {
    machine.faults.push_back(ReadFault(command));
  } else if (name == "calls") {
    for (const Call& call : machine.calls) answer += BaseName(call.name) + " " + std::to_string(call.status) + "\n";
  } else if (name == "leaks") {
    for (const auto& [address, object] : machine.objects.All()) {
      if (*object->kind == 0) continue;
      answer += std::string(object->library) + " " + object->kind + " " + BaseName(object->call) + " " +
                std::to_string(object->bytes) + "\n";
    }
  }
  return answer;
}

}  // namespace

std::string BaseName(const char* call) {
  const std::string name = call;
  return name.substr(0, name.find("_v"));
}

std::optional<Fault> Machine::TakeFault(const char* call, uint64_t bytes) {
  if (faults.empty()) return std::nullopt;
  const std::string name = BaseName(call);
  std::optional<Fault> met;
  // Every fault counts the call, so that each `after` means the same whatever other faults there are.
  for (Fault& fault : faults) {
    if (fault.call != name || (fault.above_bytes >= 0 && bytes <= static_cast<uint64_t>(fault.above_bytes))) continue;
    if (fault.after > 0) {
      fault.after--;
    } else if (!met && fault.times > 0) {
      fault.times--;
      met = fault;
    }
  }
  return met;
}

void Machine::Record(const char* call, int status) {
  if (calls.size() == kMaxRecordedCalls) calls.pop_front();
  calls.push_back({call, status});
  if (status != 0) unchecked[{LibraryOf(call), status}]++;
}

std::string Machine::Control(const std::string& commands) {
  const std::lock_guard<std::recursive_mutex> lock(mutex);
  std::string answers;
  for (size_t start = 0; start < commands.size();) {
    const size_t end = std::min(commands.find(' ', start), commands.size());
    answers += Run(*this, Command(commands.substr(start, end - start)));
    start = end + 1;
  }
  return answers;
}

Machine& TheMachine() {
  // Never freed, because clients release handles from their own exit handlers.
  static Machine* const machine = [] {
    auto* made = new Machine;
    made->Control(StartingCommands());
    return made;
  }();
  return *machine;
}

// This symbol is also the mark by which the addon knows the mock. The answer lasts until this thread's next call.
GPU_MOCK_API const char* gpuErrorsMockControl(const char* commands) {
  thread_local std::string answer;
  answer = commands != nullptr ? TheMachine().Control(commands) : "";
  return answer.c_str();  // NOLINT(clang-analyzer-cplusplus.InnerPointer): a thread_local outlives the call.
}

}  // namespace mock
