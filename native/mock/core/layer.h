#pragma once

#include <string>

namespace mock {

// Whether the OpenCL layer has injected this status more often than a check has taken it.
bool TakeInjectedStatus(const std::string& library, int status);

}  // namespace mock
