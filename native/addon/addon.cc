#include "addon.h"

namespace {

Napi::Object Init(Napi::Env env, Napi::Object exports) {
  gpu_errors::Install(env, exports);
  exports["library"] = addon::LibraryExports(env);
  exports["process"] = addon::ProcessExports(env);
  exports["cuda"] = addon::CudaExports(env);
  exports["cusparse"] = addon::CusparseExports(env);
  exports["opencl"] = addon::OpenclExports(env);
  exports["vulkan"] = addon::VulkanExports(env);
  exports["nvml"] = addon::NvmlExports(env);
  return exports;
}

}  // namespace

NODE_API_MODULE(gpu_errors, Init)
