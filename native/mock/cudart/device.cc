// The runtime's devices.
#include <cstring>

#include "runtime.h"

namespace mock::cudart {
namespace {

template <class Field>
void Read(int ordinal, int attribute, Field& field) {
  field = static_cast<Field>(cuda::AttributeOf(cuda::RequireDevice(ordinal), attribute));
}

// An array holds attributes that follow each other.
template <size_t Count>
void Read(int ordinal, int first, int (&fields)[Count]) {
  for (int& field : fields) Read(ordinal, first++, field);
}

// The fields that CUDA 12 and 13 share.
template <class Properties>
void Describe(Properties* properties, int ordinal) {
  Start();
  Give(properties, Properties{});
  CUuuid uuid;
  Must(exported::cuDeviceGetName(properties->name, sizeof properties->name, ordinal));
  Must(exported::cuDeviceTotalMem_v2(&properties->totalGlobalMem, ordinal));
  Must(exported::cuDeviceGetUuid_v2(&uuid, ordinal));
  std::memcpy(properties->uuid.bytes, uuid.bytes, sizeof uuid.bytes);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, properties->maxThreadsDim);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, properties->maxGridSize);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH, properties->maxTexture2D);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH, properties->maxTexture2DLinear);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH, properties->maxTexture3D);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, properties->sharedMemPerBlock);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, properties->regsPerBlock);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_WARP_SIZE, properties->warpSize);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MAX_PITCH, properties->memPitch);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, properties->maxThreadsPerBlock);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, properties->totalConstMem);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, properties->major);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, properties->minor);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, properties->textureAlignment);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT, properties->texturePitchAlignment);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_SURFACE_ALIGNMENT, properties->surfaceAlignment);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH, properties->maxTexture1D);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, properties->multiProcessorCount);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, properties->canMapHostMemory);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS, properties->concurrentKernels);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_ECC_ENABLED, properties->ECCEnabled);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, properties->pciBusID);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, properties->asyncEngineCount);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, properties->unifiedAddressing);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, properties->memoryBusWidth);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, properties->l2CacheSize);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, properties->maxThreadsPerMultiProcessor);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED, properties->streamPrioritiesSupported);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_GLOBAL_L1_CACHE_SUPPORTED, properties->globalL1CacheSupported);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_LOCAL_L1_CACHE_SUPPORTED, properties->localL1CacheSupported);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, properties->sharedMemPerMultiprocessor);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, properties->regsPerMultiprocessor);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, properties->managedMemory);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, properties->concurrentManagedAccess);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_COMPUTE_PREEMPTION_SUPPORTED, properties->computePreemptionSupported);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM,
       properties->canUseHostPointerForRegisteredMem);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, properties->cooperativeLaunch);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, properties->sharedMemPerBlockOptin);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, properties->maxBlocksPerMultiProcessor);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK, properties->reservedSharedMemPerBlock);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED, properties->hostRegisterSupported);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_READ_ONLY_HOST_REGISTER_SUPPORTED, properties->hostRegisterReadOnlySupported);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, properties->memoryPoolsSupported);
}

}  // namespace

void cudaGetDeviceProperties(cudaDeviceProp* properties, int ordinal) {
  // In CUDA 12 this symbol fills the smaller struct of CUDA 11.
  if (RuntimeVersion() < 13000) Unsimulated();
  Describe(properties, ordinal);
}

void cudaGetDeviceProperties_v2(cudaDeviceProp12* properties, int ordinal) {
  Describe(properties, ordinal);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_CLOCK_RATE, properties->clockRate);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, properties->memoryClockRate);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_GPU_OVERLAP, properties->deviceOverlap);
  Read(ordinal, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO,
       properties->singleToDoublePrecisionPerfRatio);
}

void cudaGetDeviceCount(int* count) {
  Start();
  Must(exported::cuDeviceGetCount(count));
}

void cudaDeviceGetAttribute(int* value, int attribute, int ordinal) {
  Start();
  Must(exported::cuDeviceGetAttribute(value, attribute, ordinal));
}

void cudaDeviceGetPCIBusId(char* id, int capacity, int ordinal) {
  Start();
  Must(exported::cuDeviceGetPCIBusId(id, capacity, ordinal));
}

void cudaDeviceGetByPCIBusId(int* ordinal, const char* id) {
  Start();
  Must(exported::cuDeviceGetByPCIBusId(ordinal, id));
}

void cudaDeviceCanAccessPeer(int* can, int ordinal, int peer) {
  Start();
  Must(exported::cuDeviceCanAccessPeer(can, ordinal, peer));
}

void cudaDeviceSynchronize() {
  Enter();
  Must(exported::cuCtxSynchronize());
}

void cudaDeviceGetLimit(size_t* value, int limit) {
  Enter();
  Must(exported::cuCtxGetLimit(value, limit));
}

void cudaDeviceSetLimit(int limit, size_t value) {
  Enter();
  Must(exported::cuCtxSetLimit(limit, value));
}

void cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  Enter();
  Must(exported::cuCtxGetStreamPriorityRange(least, greatest));
}

}  // namespace mock::cudart
