#pragma once

#include "../core/source.h"
#include "context.h"

namespace mock::opencl {

struct Program : Parent, Member {
  std::string text;
  Source source;
  int build_status = CL_BUILD_NONE;
  std::string options;
  std::string log;
};

inline Program& RequireProgram(Handle handle) { return RequireParent<Program>(handle, CL_INVALID_PROGRAM); }

}  // namespace mock::opencl
