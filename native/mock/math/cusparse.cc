// The handle, descriptors and SpMV. The product is checked, and not computed.
#include "../core/simulator.h"
#include "../cuda/memory.h"
#include "../cuda/stream.h"
#include "library.h"

namespace mock {
namespace cusparse {
namespace {

constexpr int kVersion = 120709;
constexpr size_t kWorkspaceBytes = 64;
constexpr int kInvalid = CUSPARSE_STATUS_INVALID_VALUE;
constexpr const char* kUnknownCode = "unrecognized error code";

struct Session : Object {};
struct LegacyMatrix : Object {};

struct Matrix : Object {
  int64_t rows = 0;
  int64_t columns = 0;
  std::vector<void*> arrays;
};

struct Vector : Object {
  int64_t size = 0;
  void* values = nullptr;
};

void Create(Handle* handle, std::shared_ptr<Object> object, const char* kind) {
  Check(handle != nullptr, kInvalid);
  *handle = TheObjects().Add(std::move(object), kind);
}

template <class Type>
void Destroy(const void* handle) {
  if (handle != nullptr) Release<Type>(handle, kInvalid);
}

void CheckValues(const void* values, int type) {
  constexpr std::pair<int, uint64_t> kSizes[] = {
      {CUDA_R_8I, 1},  {CUDA_R_16F, 2}, {CUDA_R_16BF, 2}, {CUDA_C_16F, 4}, {CUDA_C_16BF, 4},
      {CUDA_R_32I, 4}, {CUDA_R_32F, 4}, {CUDA_C_32F, 8},  {CUDA_R_64F, 8}, {CUDA_C_64F, 16},
  };
  const auto fits = [&](const auto& row) { return row.first == type && AddressOf(values) % row.second == 0; };
  Check(std::any_of(std::begin(kSizes), std::end(kSizes), fits), kInvalid);
}

// Whether indexes of a type are aligned, and can count that far.
void CheckIndexes(const void* indexes, int type, int64_t largest) {
  Check(type >= CUSPARSE_INDEX_16U && type <= CUSPARSE_INDEX_64I, kInvalid);
  Check(AddressOf(indexes) % (uint64_t{1} << type) == 0, kInvalid);
  Check(type == CUSPARSE_INDEX_64I || largest <= (type == CUSPARSE_INDEX_32I ? INT32_MAX : UINT16_MAX), kInvalid);
}

void CheckProduct(Handle session, int operation, const void* alpha, const void* a, const void* x, const void* beta,
                  const void* y) {
  Get<Session>(session, kInvalid);
  Check(alpha != nullptr && beta != nullptr, kInvalid);
  const auto& matrix = Get<Matrix>(a, kInvalid);
  const bool transposed = operation != CUSPARSE_OPERATION_NON_TRANSPOSE;
  Check(Get<Vector>(transposed ? y : x, kInvalid).size == matrix.columns, kInvalid);
  Check(Get<Vector>(transposed ? x : y, kInvalid).size == matrix.rows, kInvalid);
}

}  // namespace

const char* cusparseGetErrorName(int code) { return StatusName(Library::cusparse, code, kUnknownCode); }

const char* cusparseGetErrorString(int code) { return StatusText(Library::cusparse, code, kUnknownCode); }

void cusparseGetProperty(int part, int* value) { cuda::GiveVersionPart(kVersion, part, value, kInvalid); }

// Like the real one, it starts CUDA itself, and fails where that cannot be done.
void cusparseCreate(Handle* handle) {
  Check(handle != nullptr, kInvalid);
  Check(cuda::InitStatus() == 0 && cuda::CanRun(CusparseBackend()), CUSPARSE_STATUS_NOT_INITIALIZED);
  cuda::TheDriver().initialized = true;
  Create(handle, std::make_shared<Session>(), "handle");
}

void cusparseDestroy(Handle handle) { Destroy<Session>(handle); }

void cusparseSetStream(Handle handle, Handle stream) {
  Get<Session>(handle, kInvalid);
  Check(cuda::IsStream(stream), kInvalid);
}

void cusparseCreateMatDescr(Handle* handle) { Create(handle, std::make_shared<LegacyMatrix>(), "descriptor"); }

void cusparseDestroyMatDescr(Handle handle) { Destroy<LegacyMatrix>(handle); }

void cusparseCreateCsr(Handle* handle, int64_t rows, int64_t columns, int64_t non_zeros, void* offsets, void* indexes,
                       void* values, int offset_type, int index_type, int base, int value_type) {
  Check(rows >= 0 && columns >= 0 && non_zeros >= 0, kInvalid);
  Check(static_cast<uint64_t>(non_zeros) <= Product(rows, columns), kInvalid);
  Check(base == CUSPARSE_INDEX_BASE_ZERO || base == CUSPARSE_INDEX_BASE_ONE, kInvalid);
  CheckIndexes(offsets, offset_type, non_zeros);
  CheckIndexes(indexes, index_type, std::max(rows, columns));
  CheckValues(values, value_type);
  Check(offset_type == index_type, CUSPARSE_STATUS_NOT_SUPPORTED);
  auto matrix = std::make_shared<Matrix>();
  matrix->rows = rows;
  matrix->columns = columns;
  if (non_zeros > 0) matrix->arrays = {offsets, indexes, values};
  Create(handle, matrix, "matrix");
}

void cusparseDestroySpMat(const void* handle) { Destroy<Matrix>(handle); }

void cusparseCreateDnVec(Handle* handle, int64_t size, void* values, int value_type) {
  Check(size >= 0, kInvalid);
  CheckValues(values, value_type);
  auto vector = std::make_shared<Vector>();
  vector->size = size;
  vector->values = values;
  Create(handle, vector, "vector");
}

void cusparseDestroyDnVec(const void* handle) { Destroy<Vector>(handle); }

void cusparseSpMV_bufferSize(Handle session, int operation, const void* alpha, const void* a, const void* x,
                             const void* beta, Handle y, int /*type*/, int /*algorithm*/, size_t* bytes) {
  CheckProduct(session, operation, alpha, a, x, beta, y);
  Check(bytes != nullptr, kInvalid);
  *bytes = kWorkspaceBytes;
}

void cusparseSpMV(Handle session, int operation, const void* alpha, const void* a, const void* x, const void* beta,
                  Handle y, int /*type*/, int /*algorithm*/, void* workspace) {
  CheckProduct(session, operation, alpha, a, x, beta, y);
  std::vector<void*> arrays = Get<Matrix>(a, kInvalid).arrays;
  if (!arrays.empty()) {
    arrays.insert(arrays.end(), {Get<Vector>(x, kInvalid).values, Get<Vector>(y, kInvalid).values, workspace});
  }
  Check(cuda::CanRun(CusparseBackend()) && std::all_of(arrays.begin(), arrays.end(), cuda::IsOnDevice),
        CUSPARSE_STATUS_EXECUTION_FAILED);
}

}  // namespace cusparse

const Backend& CusparseBackend() {
  static const auto* const backend = new cuda::LibraryBackend(
      {CUSPARSE_STATUS_NOT_SUPPORTED, CUSPARSE_STATUS_ALLOC_FAILED, CUSPARSE_STATUS_INTERNAL_ERROR});
  return *backend;
}

}  // namespace mock
