// The folder is compiled as one unit, which takes a third of the time.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "cuda/context.cc"
#include "cuda/copy.cc"
#include "cuda/device.cc"
#include "cuda/driver.cc"
#include "cuda/kernel.cc"
#include "cuda/log.cc"
#include "cuda/memory.cc"
#include "cuda/module.cc"
#include "cuda/stream.cc"
#include "cuda/virtual_memory.cc"
// NOLINTEND(bugprone-suspicious-include)
