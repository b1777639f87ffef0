#pragma once

#include <functional>
#include <string>

#include "command.h"

namespace mock {

// Runs the commands in an environment variable. `take` is false for one that it does not know, which then throws.
void RunInherited(const char* variable, const std::function<bool(Command&)>& take);

// Says something to whoever runs this process.
void Warn(const std::string& message);

}  // namespace mock
