// Kernels and their launches, which are checked and do not run.
#include "kernel.h"

#include "stream.h"

namespace mock::cuda {
namespace {

Kernel& RequireKernel(Handle handle) {
  RequireContext();
  return Get<Kernel>(handle, CUDA_ERROR_INVALID_HANDLE);
}

void Launch(Handle handle, const Dimensions& grid, const Dimensions& block, unsigned shared_bytes, Handle stream,
            void** params, void** extra) {
  const Kernel& kernel = RequireKernel(handle);
  Check(kernel.context == nullptr || kernel.context == CurrentHandle(), CUDA_ERROR_INVALID_HANDLE);
  RequireOwnStream(stream);
  Check(params != nullptr ? extra == nullptr : extra != nullptr || !kernel.takes_params, CUDA_ERROR_INVALID_VALUE);
  Check(shared_bytes <= static_cast<unsigned>(kernel.max_dynamic_shared_bytes), CUDA_ERROR_INVALID_VALUE);
  Check(AllowsLaunch(DeviceOf(RequireContext()), grid, block), CUDA_ERROR_INVALID_VALUE);
  Enqueue(stream, [] {});
}

}  // namespace

bool AllowsLaunch(const Device& device, const Dimensions& grid, const Dimensions& block) {
  uint64_t threads = 1;
  for (size_t axis = 0; axis < 3; axis++) {
    if (grid[axis] == 0 || grid[axis] > device.max_group_counts[axis]) return false;
    if (block[axis] == 0 || block[axis] > device.max_local_sizes[axis]) return false;
    threads = Product(threads, block[axis]);
  }
  return threads <= static_cast<uint64_t>(device.max_group_size);
}

void RequireRoomForAll(Handle kernel, const Dimensions& grid, const Dimensions& block, size_t shared_bytes) {
  const Device& device = DeviceOf(RequireContext());
  // The launch itself refuses such a shape.
  if (!AllowsLaunch(device, grid, block)) return;
  int blocks = 0;
  cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, static_cast<int>(block[0] * block[1] * block[2]),
                                              shared_bytes);
  Check(Product(Product(grid[0], grid[1]), grid[2]) <= Product(blocks, device.multiprocessors),
        CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
}

void cuKernelGetFunction(Handle* function, Handle kernel) {
  RequireKernel(kernel);
  Give(function, kernel);
}

// Nothing is compiled, so a kernel has the attributes of one that uses few registers and no memory of its own.
void cuFuncGetAttribute(int* value, int attribute, Handle handle) {
  const Kernel& kernel = RequireKernel(handle);
  const Device& device = DeviceOf(RequireContext());
  Check(attribute >= 0 && attribute < CU_FUNC_ATTRIBUTE_MAX, CUDA_ERROR_INVALID_VALUE);
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
      return Give(value, device.max_group_size);
    case CU_FUNC_ATTRIBUTE_NUM_REGS:
      return Give(value, 32);
    case CU_FUNC_ATTRIBUTE_PTX_VERSION:
      if (kernel.architecture != 0) return Give(value, kernel.architecture);
      [[fallthrough]];
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
      return Give(value, device.major * 10 + device.minor);
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
      return Give(value, kernel.max_dynamic_shared_bytes);
    default:
      return Give(value, 0);
  }
}

void cuFuncSetAttribute(Handle handle, int attribute, int value) {
  Kernel& kernel = RequireKernel(handle);
  Check(attribute >= CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && attribute < CU_FUNC_ATTRIBUTE_MAX,
        CUDA_ERROR_INVALID_VALUE);
  // The others are hints on how to run it.
  if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) return;
  const int64_t most = AttributeOf(CurrentDevice(), CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  Check(value >= 0 && value <= most, CUDA_ERROR_INVALID_VALUE);
  kernel.max_dynamic_shared_bytes = value;
}

// The old launch that uses the shape is not simulated. PyCUDA sets it and then launches in the new way.
void cuFuncSetBlockShape(Handle handle, int x, int y, int z) {
  RequireKernel(handle);
  const Dimensions block = {static_cast<unsigned>(x), static_cast<unsigned>(y), static_cast<unsigned>(z)};
  Check(AllowsLaunch(DeviceOf(RequireContext()), {1, 1, 1}, block), CUDA_ERROR_INVALID_VALUE);
}

void cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Handle handle, int block_size, size_t shared_bytes) {
  RequireKernel(handle);
  Check(block_size > 0, CUDA_ERROR_INVALID_VALUE);
  const auto limit = [](int attribute) { return static_cast<uint64_t>(AttributeOf(CurrentDevice(), attribute)); };
  Give(blocks, std::min({limit(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
                         limit(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR) / block_size,
                         limit(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) /
                             std::max<uint64_t>(shared_bytes, 1)}));
}

void cuLaunchKernel(Handle kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                    unsigned block_y, unsigned block_z, unsigned shared_bytes, Handle stream, void** params,
                    void** extra) {
  Launch(kernel, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream, params, extra);
}

void cuLaunchCooperativeKernel(Handle kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                               unsigned block_y, unsigned block_z, unsigned shared_bytes, Handle stream,
                               void** params) {
  RequireRoomForAll(kernel, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes);
  Launch(kernel, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream, params, nullptr);
}

void cuLaunchKernelEx(const CUlaunchConfig* config, Handle kernel, void** params, void** extra) {
  RequireContext();
  Check(config != nullptr, CUDA_ERROR_INVALID_VALUE);
  Launch(kernel, {config->gridDimX, config->gridDimY, config->gridDimZ},
         {config->blockDimX, config->blockDimY, config->blockDimZ}, config->sharedMemBytes, config->hStream, params,
         extra);
}

}  // namespace mock::cuda
