// The folder is compiled as one unit, which takes a third of the time.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "opencl/buffer.cc"
#include "opencl/context.cc"
#include "opencl/device.cc"
#include "opencl/event.cc"
#include "opencl/kernel.cc"
#include "opencl/program.cc"
// NOLINTEND(bugprone-suspicious-include)
