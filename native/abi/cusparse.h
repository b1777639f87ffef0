#pragma once

#include <cstddef>
#include <cstdint>

#include "function.h"

namespace vendor::cusparse {

inline constexpr int MAJOR_VERSION = 0;
inline constexpr int MINOR_VERSION = 1;
inline constexpr int PATCH_LEVEL = 2;
inline constexpr int CUDA_R_32F = 0;
inline constexpr int CUSPARSE_INDEX_32I = 2;
inline constexpr int CUSPARSE_INDEX_BASE_ZERO = 0;
inline constexpr int CUSPARSE_OPERATION_NON_TRANSPOSE = 0;
inline constexpr int CUSPARSE_SPMV_ALG_DEFAULT = 0;

inline constexpr Function<const char*(int)> cusparseGetErrorName{"cusparseGetErrorName"};
inline constexpr Function<const char*(int)> cusparseGetErrorString{"cusparseGetErrorString"};
inline constexpr Function<int(int, int*)> cusparseGetProperty{"cusparseGetProperty"};
inline constexpr Function<int(Handle*)> cusparseCreate{"cusparseCreate"};
inline constexpr Function<int(Handle)> cusparseDestroy{"cusparseDestroy"};
inline constexpr Function<int(Handle*, int64_t, int64_t, int64_t, void*, void*, void*, int, int, int, int)>
    cusparseCreateCsr{"cusparseCreateCsr"};
inline constexpr Function<int(Handle)> cusparseDestroySpMat{"cusparseDestroySpMat"};
inline constexpr Function<int(Handle*, int64_t, void*, int)> cusparseCreateDnVec{"cusparseCreateDnVec"};
inline constexpr Function<int(Handle)> cusparseDestroyDnVec{"cusparseDestroyDnVec"};
inline constexpr Function<int(Handle, int, const void*, Handle, Handle, const void*, Handle, int, int, size_t*)>
    cusparseSpMV_bufferSize{"cusparseSpMV_bufferSize"};
inline constexpr Function<int(Handle, int, const void*, Handle, Handle, const void*, Handle, int, int, void*)>
    cusparseSpMV{"cusparseSpMV"};

}  // namespace vendor::cusparse
