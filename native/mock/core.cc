// The folder is compiled as one unit, which takes a third of the time.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "core/bytes.cc"
#include "core/command.cc"
#include "core/control.cc"
#include "core/fault.cc"
#include "core/files.cc"
#include "core/functions.cc"
#include "core/interceptor.cc"
#include "core/layer.cc"
#include "core/lock.cc"
#include "core/machine.cc"
#include "core/objects.cc"
#include "core/simulator.cc"
#include "core/source.cc"
// NOLINTEND(bugprone-suspicious-include)
