// The folder is compiled as one unit, which takes a third of the time.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "nvml/readings.cc"
#include "nvml/report.cc"
#include "nvml/system.cc"
// NOLINTEND(bugprone-suspicious-include)
