// Puts the interceptor in front of the simulated libraries.
#pragma once

#include "interceptor.h"

namespace mock {

const Backend& CudaBackend();
const Backend& CudartBackend();
const Backend& CusparseBackend();
const Backend& CublasBackend();
const Backend& NvmlBackend();
const Backend& OpenclBackend();

Interceptor& TheInterceptor();

int Simulate(Call&& call, Body body);

}  // namespace mock
