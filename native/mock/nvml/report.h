#pragma once

#include <string>

namespace mock::nvml {

// What NVML says of the machine, for nvidia-smi: a row of `key status value` for each reading. A row `device` starts
// each device's. It calls the exported functions, so faults reach it.
std::string Report();

}  // namespace mock::nvml
