#pragma once

#include <cstddef>
#include <cstdint>

#include "function.h"

namespace vendor::cuda {

using DevicePointer = unsigned long long;

inline constexpr int CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1;
inline constexpr int CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X = 2;
inline constexpr int CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X = 5;
inline constexpr int CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75;
inline constexpr int CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76;

inline constexpr int CU_JIT_ERROR_LOG_BUFFER = 5;
inline constexpr int CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6;

inline constexpr Function<int(int, const char**)> cuGetErrorName{"cuGetErrorName"};
inline constexpr Function<int(int, const char**)> cuGetErrorString{"cuGetErrorString"};
inline constexpr Function<int(unsigned*, char*, size_t*, unsigned)> cuLogsDumpToMemory{"cuLogsDumpToMemory"};
inline constexpr Function<int(unsigned)> cuInit{"cuInit"};
inline constexpr Function<int(int*)> cuDriverGetVersion{"cuDriverGetVersion"};
inline constexpr Function<int(int*)> cuDeviceGetCount{"cuDeviceGetCount"};
inline constexpr Function<int(int*, int)> cuDeviceGet{"cuDeviceGet"};
inline constexpr Function<int(char*, int, int)> cuDeviceGetName{"cuDeviceGetName"};
inline constexpr Function<int(int*, int, int)> cuDeviceGetAttribute{"cuDeviceGetAttribute"};
inline constexpr Function<int(size_t*, int)> cuDeviceTotalMem{"cuDeviceTotalMem", "cuDeviceTotalMem_v2"};
inline constexpr Function<int(Handle*, int)> cuDevicePrimaryCtxRetain{"cuDevicePrimaryCtxRetain"};
inline constexpr Function<int(int)> cuDevicePrimaryCtxRelease{"cuDevicePrimaryCtxRelease",
                                                              "cuDevicePrimaryCtxRelease_v2"};
inline constexpr Function<int(Handle)> cuCtxSetCurrent{"cuCtxSetCurrent"};
inline constexpr Function<int()> cuCtxSynchronize{"cuCtxSynchronize"};
inline constexpr Function<int(DevicePointer*, size_t)> cuMemAlloc{"cuMemAlloc", "cuMemAlloc_v2"};
inline constexpr Function<int(DevicePointer)> cuMemFree{"cuMemFree", "cuMemFree_v2"};
inline constexpr Function<int(DevicePointer, const void*, size_t)> cuMemcpyHtoD{"cuMemcpyHtoD", "cuMemcpyHtoD_v2"};
inline constexpr Function<int(void*, DevicePointer, size_t)> cuMemcpyDtoH{"cuMemcpyDtoH", "cuMemcpyDtoH_v2"};
inline constexpr Function<int(Handle*, const void*, unsigned, int*, void**)> cuModuleLoadDataEx{"cuModuleLoadDataEx"};
inline constexpr Function<int(Handle)> cuModuleUnload{"cuModuleUnload"};
inline constexpr Function<int(Handle*, Handle, const char*)> cuModuleGetFunction{"cuModuleGetFunction"};
inline constexpr Function<int(Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle,
                              void**, void**)>
    cuLaunchKernel{"cuLaunchKernel"};

}  // namespace vendor::cuda
