// The commands by which lib/mock sets up the machine and asks about it.
#include "control.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "../nvml/report.h"
#include "files.h"
#include "layer.h"
#include "lock.h"
#include "objects.h"
#include "simulator.h"

namespace mock {
namespace {

// The thread whose mockGpu() has not been restored, by Node's number for it. Node's main thread is 0.
struct Owner {
  int64_t thread = -1;
};

Device ReadDevice(Command& command) {
  Device device;
  const auto read = [&](const std::string& key, auto& value) {
    value = static_cast<std::remove_reference_t<decltype(value)>>(command.Number(key, value));
  };
  device.name = command.Text("name", device.name);
  read("memory", device.memory);
  read("group", device.max_group_size);
  for (size_t axis = 0; axis < 3; axis++) {
    read("local" + std::to_string(axis), device.max_local_sizes[axis]);
    read("count" + std::to_string(axis), device.max_group_counts[axis]);
  }
  read("major", device.major);
  read("minor", device.minor);
  read("multiprocessors", device.multiprocessors);
  read("clockMhz", device.clock_mhz);
  read("memoryClockMhz", device.memory_clock_mhz);
  read("busBits", device.bus_bits);
  read("l2Bytes", device.l2_bytes);
  read("watts", device.watts);
  read("pciDeviceId", device.pci_device_id);
  read("dataCentre", device.data_centre);
  read("nonUniform", device.non_uniform_groups);
  read("type", device.type);
  return device;
}

void ReadHealth(Command& command, Health& health) {
  health.lost = command.Number("lost", static_cast<int64_t>(health.lost)) != 0;
  health.uncorrectable_ecc = command.Number("uncorrectableEcc", health.uncorrectable_ecc);
  health.remap_pending = command.Number("remapPending", static_cast<int64_t>(health.remap_pending)) != 0;
  health.thermal_slowdown = command.Number("thermalSlowdown", static_cast<int64_t>(health.thermal_slowdown)) != 0;
  health.recovery_action = command.Number("recoveryAction", health.recovery_action);
}

// False for a command that is not about the machine.
bool Describe(Machine& machine, Command& command) {
  const std::string& name = command.Name();
  if (name == "scenario") {
    machine.scenario = command.Text("name");
  } else if (name == "driver") {
    machine.cuda_version = static_cast<int>(command.Number("cuda"));
    machine.driver_version = command.Text("version");
  } else if (name == "honour-visible-devices") {
    machine.honours_visible_devices = true;
  } else if (name == "no-cuda-devices") {
    machine.cuda_devices.clear();
  } else if (name == "cuda-device") {
    machine.cuda_devices.push_back(ReadDevice(command));
  } else if (name == "process") {
    Device& device = machine.cuda_devices.at(command.Number("device"));
    device.processes.push_back({command.Number("pid"), command.Number("usedMemory")});
  } else if (name == "health") {
    ReadHealth(command, machine.cuda_devices.at(command.Number("device")).health);
  } else if (name == "no-platforms") {
    machine.platforms.clear();
    machine.opencl_devices.clear();
  } else if (name == "platform") {
    Platform& platform = machine.platforms.emplace_back();
    platform.name = command.Text("name", platform.name);
    platform.vendor = command.Text("vendor", platform.vendor);
  } else if (name == "opencl-device") {
    machine.opencl_devices.emplace_back(ReadDevice(command)).platform = static_cast<int>(machine.platforms.size()) - 1;
  } else {
    return false;
  }
  return true;
}

std::string ListCalls() {
  std::string rows;
  for (const auto& [function, status] : TheInterceptor().Calls()) {
    rows.append(function->name).append(" ").append(std::to_string(status)).append("\n");
  }
  return rows;
}

std::string ListLeaks() {
  std::map<uint64_t, std::string> by_age;
  for (const auto& [address, object] : TheObjects().All()) {
    if (*object->kind == 0) continue;
    by_age[object->serial] = std::string(NameOf(object->origin->library)) + " " + object->kind + " " +
                             object->origin->name + " " + std::to_string(object->bytes) + "\n";
  }
  std::string rows;
  for (const auto& [serial, row] : by_age) rows += row;
  return rows;
}

void Reset() {
  TheObjects().AbandonAll();
  TheInterceptor() = Interceptor("mock");
  Generation()++;
}

void StartAsInherited();

std::string Run(Command& command) {
  const std::string& name = command.Name();
  if (name == "calls") return ListCalls();
  if (name == "leaks") return ListLeaks();
  if (name == "nvml-report") return nvml::Report();
  if (name == "owner") return std::to_string(StateOf<Owner>().thread);
  if (name == "take-status") {
    const std::string library = command.Text("library");
    const auto status = static_cast<int>(command.Number("status"));
    return TheInterceptor().TakeStatus(library, status) || TakeInjectedStatus(library, status) ? "taken" : "";
  }
  if (name == "reset") {
    Reset();
    StateOf<Owner>().thread = command.Number("owner", -1);
  } else if (name == "restore") {
    StartAsInherited();
  } else if (name == "restore-if-active") {
    if (StateOf<Owner>().thread == 0) StartAsInherited();
  } else if (!TheInterceptor().Configure(command) && !Describe(TheMachine(), command)) {
    throw std::invalid_argument("there is no command " + name);
  }
  return "";
}

// Sets the mock up as the process that started this one asked.
void StartAsInherited() {
  Reset();
  try {
    RunInherited("GPU_ERRORS_MOCK_CONFIG", [](Command& command) {
      return TheInterceptor().Configure(command) || Describe(TheMachine(), command);
    });
  } catch (const std::exception& error) {
    // A healthy machine in place of the one that was asked for would let a test pass that tested nothing.
    Warn(std::string("the mock has no devices, because GPU_ERRORS_MOCK_CONFIG is refused: ") + error.what());
    TheMachine().scenario = "no-device";
  }
  TheInterceptor().Report("loaded");
}

[[maybe_unused]] const bool kStarted = [] {
  const Lock lock;
  StartAsInherited();
  return true;
}();

}  // namespace

void RunInherited(const char* variable, const std::function<bool(Command&)>& take) {
  const auto run = [&](Command& command) {
    if (!take(command)) throw std::invalid_argument("there is no command " + command.Name());
  };
  const char* value = std::getenv(variable);
  Command::RunAll(value != nullptr ? value : "", [&](Command& command) {
    if (command.Name() != "include") return run(command);
    // A configuration that is too large for the environment is in a file.
    const std::string file = command.Text("file");
    const std::optional<std::string> commands = ReadFile(file);
    if (!commands) throw std::runtime_error(file + " cannot be read");
    Command::RunAll(*commands, run);
  });
}

void Warn(const std::string& message) { std::fprintf(stderr, "gpu-errors: %s\n", message.c_str()); }

// This symbol is also the mark by which the addon knows the mock. The answer lasts until this thread's next call, and
// starts with `!` where a command is refused.
GPU_MOCK_API const char* gpuErrorsMockControl(const char* commands) {
  thread_local std::string answer;
  const Lock lock;
  answer.clear();
  try {
    Command::RunAll(commands != nullptr ? commands : "", [](Command& command) { answer += Run(command); });
  } catch (const std::exception& error) {
    answer = std::string("!") + error.what();
  }
  return answer.c_str();  // NOLINT(clang-analyzer-cplusplus.InnerPointer): a thread_local outlives the call.
}

}  // namespace mock
