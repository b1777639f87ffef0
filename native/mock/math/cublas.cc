// The handles of cuBLAS and cuBLASLt, and the products that ggml uses. They are checked, and not computed.
#include <initializer_list>

#include "../core/simulator.h"
#include "../cuda/memory.h"
#include "../cuda/stream.h"
#include "../cudart/runtime.h"
#include "library.h"

namespace mock {
namespace cublas {
namespace {

constexpr int kInvalid = CUBLAS_STATUS_INVALID_VALUE;
constexpr const char* kUnknownCode = "unrecognized status";

struct Session : Object {
  Handle stream = nullptr;
  int math_mode = 0;
};

struct LtSession : Object {};

// That of the toolkit whose runtime the program uses.
int Version() { return cudart::RuntimeVersion() < 13000 ? 120901 : 130300; }

Session& Require(Handle handle) { return Get<Session>(handle, CUBLAS_STATUS_NOT_INITIALIZED); }

template <class Target>
void Give(Target* target, Target value) {
  Check(target != nullptr, kInvalid);
  *target = value;
}

void Create(Handle* handle, std::shared_ptr<Object> session) {
  Check(handle != nullptr, kInvalid);
  try {
    cudart::Enter();
  } catch (const Failure&) {
    Fail(CUBLAS_STATUS_NOT_INITIALIZED);
  }
  Check(cuda::CanRun(CublasBackend()), CUBLAS_STATUS_NOT_INITIALIZED);
  *handle = TheObjects().Add(std::move(session), "handle");
}

bool IsOperation(int operation) { return operation >= CUBLAS_OP_N && operation <= CUBLAS_OP_C; }

// A matrix, or an array of them, and the number of rows that its leading dimension has to hold.
struct Operand {
  const void* data;
  int leading;
  int rows;
};

void Run(const Session& session, std::initializer_list<int> sizes, std::initializer_list<Operand> operands) {
  Check(std::min(sizes) >= 0, kInvalid);
  for (const Operand& operand : operands) Check(operand.leading >= std::max(operand.rows, 1), kInvalid);
  if (std::min(sizes) == 0) return;
  Check(cuda::CanRun(CublasBackend()) && cuda::IsStream(session.stream), CUBLAS_STATUS_EXECUTION_FAILED);
  for (const Operand& operand : operands) Check(cuda::IsOnDevice(operand.data), CUBLAS_STATUS_EXECUTION_FAILED);
}

// The types exist, and the factors share one. The compute type may be a data type, as it was before CUDA 11.
void CheckTypes(Handle handle, int a, int b, int c, int compute) {
  Require(handle);
  const auto is_type = [](int type) { return type >= 0 && type <= CUDA_R_4F_E2M1; };
  const bool is_compute = compute >= CUBLAS_COMPUTE_16F && compute <= CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT;
  Check(is_type(a) && a == b && is_type(c) && (is_compute || is_type(compute)), CUBLAS_STATUS_NOT_SUPPORTED);
}

void Multiply(Handle handle, int op_a, int op_b, int m, int n, int k, const void* alpha, const void* a, int lda,
              const void* b, int ldb, const void* beta, const void* c, int ldc, int count) {
  const Session& session = Require(handle);
  Check(IsOperation(op_a) && IsOperation(op_b) && alpha != nullptr && beta != nullptr, kInvalid);
  Run(session, {m, n, k, count},
      {{a, lda, op_a == CUBLAS_OP_N ? m : k}, {b, ldb, op_b == CUBLAS_OP_N ? k : n}, {c, ldc, m}});
}

}  // namespace

const char* cublasGetStatusName(int code) { return StatusName(Library::cublas, code, kUnknownCode); }
const char* cublasGetStatusString(int code) { return StatusText(Library::cublas, code, kUnknownCode); }
void cublasGetProperty(int part, int* value) { cuda::GiveVersionPart(Version(), part, value, kInvalid); }
void cublasGetVersion_v2(Handle /*handle*/, int* version) { Give(version, Version()); }
size_t cublasGetCudartVersion() { return cudart::RuntimeVersion(); }

const char* cublasLtGetStatusName(int code) { return cublasGetStatusName(code); }
const char* cublasLtGetStatusString(int code) { return cublasGetStatusString(code); }
void cublasLtGetProperty(int part, int* value) { cublasGetProperty(part, value); }
size_t cublasLtGetVersion() { return Version(); }
size_t cublasLtGetCudartVersion() { return cublasGetCudartVersion(); }

void cublasCreate_v2(Handle* handle) { Create(handle, std::make_shared<Session>()); }
void cublasDestroy_v2(Handle handle) { Release<Session>(handle, CUBLAS_STATUS_NOT_INITIALIZED); }
void cublasLtCreate(Handle* handle) { Create(handle, std::make_shared<LtSession>()); }
void cublasLtDestroy(Handle handle) { Release<LtSession>(handle, CUBLAS_STATUS_NOT_INITIALIZED); }

void cublasSetStream_v2(Handle handle, Handle stream) {
  Session& session = Require(handle);
  Check(cuda::IsStream(stream), kInvalid);
  session.stream = stream;
}

void cublasGetStream_v2(Handle handle, Handle* stream) { Give(stream, Require(handle).stream); }

void cublasSetMathMode(Handle handle, int mode) {
  Session& session = Require(handle);
  Check(mode >= 0 && mode < 2 * CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION, kInvalid);
  session.math_mode = mode;
}

void cublasGetMathMode(Handle handle, int* mode) { Give(mode, Require(handle).math_mode); }

void cublasSetWorkspace_v2(Handle handle, void* workspace, size_t /*size*/) {
  Require(handle);
  Check(AddressOf(workspace) % 256 == 0, kInvalid);
}

void cublasSgemm_v2(Handle handle, int op_a, int op_b, int m, int n, int k, const float* alpha, const float* a, int lda,
                    const float* b, int ldb, const float* beta, float* c, int ldc) {
  Multiply(handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, 1);
}

void cublasSgemmBatched(Handle handle, int op_a, int op_b, int m, int n, int k, const float* alpha,
                        const float* const* a, int lda, const float* const* b, int ldb, const float* beta,
                        float* const* c, int ldc, int count) {
  Multiply(handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, count);
}

void cublasSgemmStridedBatched(Handle handle, int op_a, int op_b, int m, int n, int k, const float* alpha,
                               const float* a, int lda, long long, const float* b, int ldb, long long,
                               const float* beta, float* c, int ldc, long long, int count) {
  Multiply(handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, count);
}

void cublasGemmEx(Handle handle, int op_a, int op_b, int m, int n, int k, const void* alpha, const void* a, int type_a,
                  int lda, const void* b, int type_b, int ldb, const void* beta, void* c, int type_c, int ldc,
                  int compute, int) {
  CheckTypes(handle, type_a, type_b, type_c, compute);
  Multiply(handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, 1);
}

void cublasGemmBatchedEx(Handle handle, int op_a, int op_b, int m, int n, int k, const void* alpha,
                         const void* const* a, int type_a, int lda, const void* const* b, int type_b, int ldb,
                         const void* beta, void* const* c, int type_c, int ldc, int count, int compute, int) {
  CheckTypes(handle, type_a, type_b, type_c, compute);
  Multiply(handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, count);
}

void cublasGemmStridedBatchedEx(Handle handle, int op_a, int op_b, int m, int n, int k, const void* alpha,
                                const void* a, int type_a, int lda, long long, const void* b, int type_b, int ldb,
                                long long, const void* beta, void* c, int type_c, int ldc, long long, int count,
                                int compute, int) {
  CheckTypes(handle, type_a, type_b, type_c, compute);
  Multiply(handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, count);
}

void cublasStrsmBatched(Handle handle, int side, int triangle, int operation, int diagonal, int m, int n,
                        const float* alpha, const float* const* a, int lda, float* const* b, int ldb, int count) {
  const Session& session = Require(handle);
  for (const int choice : {side, triangle, diagonal}) Check(choice == 0 || choice == 1, kInvalid);
  Check(IsOperation(operation) && alpha != nullptr, kInvalid);
  Run(session, {m, n, count}, {{a, lda, side == CUBLAS_SIDE_LEFT ? m : n}, {b, ldb, m}});
}

}  // namespace cublas

const Backend& CublasBackend() {
  static const auto* const backend =
      new cuda::LibraryBackend({CUBLAS_STATUS_NOT_SUPPORTED, CUBLAS_STATUS_ALLOC_FAILED, CUBLAS_STATUS_INTERNAL_ERROR});
  return *backend;
}

}  // namespace mock
