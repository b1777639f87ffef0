// The machine that the mock plays.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "state.h"

namespace mock {

// Another program that holds memory on a device.
struct Process {
  int64_t pid;
  int64_t used_memory;
};

struct Health {
  bool lost = false;
  int64_t uncorrectable_ecc = 0;
  bool remap_pending = false;
  bool thermal_slowdown = false;
  int64_t recovery_action = 0;
};

struct Device {
  [[nodiscard]] uint64_t FreeMemory() const;

  std::string name = "gpu-errors mock GPU";
  int64_t memory = int64_t{8} << 30;
  int64_t max_group_size = 1024;
  std::array<int64_t, 3> max_local_sizes = {1024, 1024, 64};
  std::array<int64_t, 3> max_group_counts = {2147483647, 65535, 65535};
  // What this process has allocated. The allocations share it, and give their bytes back when they end.
  std::shared_ptr<uint64_t> used = std::make_shared<uint64_t>(0);

  // For CUDA and NVML.
  int64_t major = 8;
  int64_t minor = 6;
  int64_t multiprocessors = 16;
  int64_t clock_mhz = 1500;
  int64_t memory_clock_mhz = 7000;
  int64_t bus_bits = 256;
  int64_t l2_bytes = 4 << 20;
  int64_t watts = 150;
  int64_t pci_device_id = 0;
  // A data-centre card has ECC memory and no fan.
  bool data_centre = true;
  std::vector<Process> processes;
  Health health;

  // For OpenCL.
  bool non_uniform_groups = false;
  int64_t type = 4;  // CL_DEVICE_TYPE_GPU
  int platform = 0;
};

struct Platform {
  std::string name = "gpu-errors mock";
  std::string vendor = "gpu-errors";
};

struct Machine {
  std::string scenario = "healthy";
  int cuda_version = 13020;
  std::string driver_version = "595.45";
  // Set in a child process. The process that made the mock has a value that was meant for real devices.
  bool honours_visible_devices = false;
  std::vector<Device> cuda_devices{1};
  std::vector<Platform> platforms{1};
  std::vector<Device> opencl_devices{1};
};

inline Machine& TheMachine() { return StateOf<Machine>(); }

// What identifies the CUDA device with an index.
std::array<char, 16> UuidBytes(int index);
std::string UuidText(int index);
int PciBus(int index);
std::string PciBusId(int index, int domain_digits);
// -1 where no device has that address.
int IndexOfPciBusId(const char* id);

}  // namespace mock
