// The little that the mock reads of kernel source. It compiles nothing.
#pragma once

#include <string>
#include <vector>

namespace mock {

struct KernelSignature {
  std::string name;
  // The words and signs of each parameter.
  std::vector<std::vector<std::string>> params;
};

struct Source {
  // A compiler's log for the mistakes that can be seen without compiling. Empty where there is none.
  std::string log;
  std::vector<KernelSignature> kernels;
  // A macro may make kernels that cannot be seen here.
  bool has_macros = false;
};

// Reads PTX or OpenCL C.
Source ReadSource(const std::string& text);

const KernelSignature* FindKernel(const std::vector<KernelSignature>& kernels, const char* name);

}  // namespace mock
