#include "machine.h"

#include <algorithm>
#include <cstdio>

namespace mock {

uint64_t Device::FreeMemory() const {
  uint64_t taken = *used;
  for (const Process& process : processes) taken += process.used_memory;
  return memory - std::min<uint64_t>(taken, memory);
}

std::array<char, 16> UuidBytes(int index) {
  // The index comes first, since a device may be named by the start of its UUID.
  return {static_cast<char>(index), 'g', 'p', 'u', '-', 'e', 'r', 'r', 'o', 'r', 's', '-', 'm', 'o', 'c', 'k'};
}

std::string UuidText(int index) {
  std::string text = "GPU";
  const std::array<char, 16> bytes = UuidBytes(index);
  for (size_t at = 0; at < bytes.size(); at++) {
    char digits[3];
    std::snprintf(digits, sizeof digits, "%02x", static_cast<unsigned char>(bytes[at]));
    if (at % 2 == 0 && at <= 10 && at != 2) text += '-';
    text += digits;
  }
  return text;
}

// The last 64 buses, on which a real device is least likely to be.
int PciBus(int index) { return 0xC0 + index; }

std::string PciBusId(int index, int domain_digits) {
  char bus[32];
  std::snprintf(bus, sizeof bus, ":%02X:00.0", PciBus(index));
  return std::string(domain_digits, '0') + bus;
}

int IndexOfPciBusId(const char* id) {
  unsigned domain = 0;
  unsigned bus = 0;
  unsigned slot = 0;
  if (std::sscanf(id, "%x:%x:%x", &domain, &bus, &slot) != 3 || domain != 0 || slot != 0) return -1;
  const unsigned index = bus - PciBus(0);
  return index < TheMachine().cuda_devices.size() ? static_cast<int>(index) : -1;
}

}  // namespace mock
