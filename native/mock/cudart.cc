// The folder is compiled as one unit, which takes a third of the time.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "cudart/device.cc"
#include "cudart/fat_binary.cc"
#include "cudart/kernel.cc"
#include "cudart/memory.cc"
#include "cudart/runtime.cc"
#include "cudart/stream.cc"
#include "cudart/version.cc"
// NOLINTEND(bugprone-suspicious-include)
