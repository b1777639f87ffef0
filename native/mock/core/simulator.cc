#include "simulator.h"

namespace mock {
namespace {

const Backend& BackendOf(const Call& call) {
  // In the order of Library.
  constexpr const Backend& (*kBackends[])() = {CudaBackend,   CudartBackend, CusparseBackend,
                                               CublasBackend, NvmlBackend,   OpenclBackend};
  return kBackends[static_cast<size_t>(call.function.library)]();
}

}  // namespace

Interceptor& TheInterceptor() {
  static auto* const interceptor = new Interceptor("mock");
  return *interceptor;
}

int Simulate(Call&& call, Body body) {
  const Backend& backend = BackendOf(call);
  return TheInterceptor().Run(std::move(call), backend, body);
}

Handle Unsimulated() {
  TheInterceptor().Report(std::string("unsimulated ") + CurrentCall().symbol);
  Fail(BackendOf(CurrentCall()).statuses.not_supported);
}

}  // namespace mock
