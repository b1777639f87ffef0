// Each part of the addon makes one object of its exports. lib/native/bindings.ts has their types.
#pragma once

#include <gpu_errors.h>

namespace addon {

Napi::Object LibraryExports(Napi::Env env);
Napi::Object ProcessExports(Napi::Env env);
Napi::Object CudaExports(Napi::Env env);
Napi::Object CusparseExports(Napi::Env env);
Napi::Object OpenclExports(Napi::Env env);
Napi::Object VulkanExports(Napi::Env env);
Napi::Object NvmlExports(Napi::Env env);

}  // namespace addon
