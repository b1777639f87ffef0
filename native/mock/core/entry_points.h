#pragma once

#include <vector>

namespace mock {

// One version of a function of the CUDA driver, as cuGetProcAddress finds it.
struct EntryPoint {
  const char* name;
  int since;
  void* address;
};

// The versions of each function are in ascending order.
const std::vector<EntryPoint>& EntryPoints();

}  // namespace mock
