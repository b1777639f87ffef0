// What health() asks NVML.
#include "addon.h"

namespace addon {

Napi::Object NvmlExports(Napi::Env env) { return Napi::Object::New(env); }

}  // namespace addon
