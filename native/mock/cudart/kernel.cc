// The kernels and variables that nvcc's code registers, and the runtime's launches.
#include <cstdlib>
#include <tuple>

#include "../cuda/kernel.h"
#include "../cuda/memory.h"
#include "fat_binary.h"
#include "runtime.h"

namespace mock::cudart {
namespace {

struct Registration {
  void** binary;
  // Zero for a kernel.
  size_t size;
  bool managed = false;
};

// By the address on the host that stands for each. It outlasts a reset, because a library registers only as it loads.
std::map<const void*, Registration>& Registrations() {
  static auto* const registrations = new std::map<const void*, Registration>;
  return *registrations;
}

// What each registration has become in each context.
struct Instances : std::map<std::pair<Handle, const void*>, Handle> {};

template <class Make>
Handle InstanceOf(const void* host, bool is_kernel, int if_unknown, Make make) {
  Enter();
  const auto found = Registrations().find(host);
  Check(found != Registrations().end() && (found->second.size == 0) == is_kernel, if_unknown);
  Handle& instance = StateOf<Instances>()[{cuda::CurrentHandle(), host}];
  if (TheObjects().Find(instance) == nullptr) instance = cuda::AddToContext(make(found->second), "");
  return instance;
}

Handle KernelOf(const void* host) {
  return InstanceOf(host, true, cudaErrorInvalidDeviceFunction, [](const Registration& registration) {
    const Device& device = cuda::DeviceOf(cuda::RequireContext());
    auto kernel = std::make_shared<cuda::Kernel>();
    const void* image = registration.binary != nullptr ? *registration.binary : nullptr;
    kernel->architecture = ArchitectureFor(image, static_cast<int>(device.major * 10 + device.minor));
    return kernel;
  });
}

// The start of a range within a variable.
void* Within(const void* host, size_t offset, size_t size) {
  Handle start = InstanceOf(host, false, cudaErrorInvalidSymbol, [](const Registration& registration) {
    if (registration.managed) Unsimulated();
    return std::make_shared<cuda::DeviceMemory>(cuda::DeviceOf(cuda::RequireContext()), registration.size);
  });
  Check(Fits(offset, size, TheObjects().Find(start)->bytes), cudaErrorInvalidValue);
  return HandleAt(AddressOf(start) + offset);
}

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  Handle stream;
};

struct Configurations : std::vector<Configuration> {};

}  // namespace

void** __cudaRegisterFatBinary(void* image) { return new void*(image); }

void __cudaRegisterFatBinaryEnd(void** /*binary*/) {}

char __cudaInitModule(void** /*binary*/) { return 1; }

void __cudaUnregisterFatBinary(void** binary) {
  auto& registrations = Registrations();
  for (auto entry = registrations.begin(); entry != registrations.end();) {
    entry = entry->second.binary == binary ? registrations.erase(entry) : std::next(entry);
  }
  delete binary;
}

void __cudaRegisterFunction(void** binary, const char* host, char*, const char*, int, void*, void*, void*, void*,
                            int*) {
  Registrations()[host] = {binary, 0};
}

void __cudaRegisterVar(void** binary, char* host, char*, const char*, int, size_t size, int, int) {
  Registrations()[host] = {binary, size};
}

// The host uses such a variable through this pointer for as long as it runs.
void __cudaRegisterManagedVar(void** binary, void** host, char*, const char*, int, size_t size, int, int) {
  if (host != nullptr) Registrations()[*host = std::calloc(size, 1)] = {binary, size, true};
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, Handle stream) {
  ThreadStateOf<Configurations>().push_back({grid, block, shared_bytes, stream});
  return 0;
}

void __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, Handle* stream) {
  auto& configurations = ThreadStateOf<Configurations>();
  Check(!configurations.empty(), cudaErrorMissingConfiguration);
  const Configuration last = configurations.back();
  configurations.pop_back();
  Give(grid, last.grid);
  Give(block, last.block);
  Give(shared_bytes, last.shared_bytes);
  Give(stream, last.stream);
}

// A launch takes either, so a kernel's handle is the address of its function on the host.
void __cudaGetKernel(Handle* kernel, const void* host) { Give(kernel, const_cast<void*>(host)); }

void cudaLaunchKernel(const void* host, dim3 grid, dim3 block, void** args, size_t shared_bytes, Handle stream) {
  Handle kernel = KernelOf(host);
  const Device& device = cuda::DeviceOf(cuda::RequireContext());
  Check(cuda::AllowsLaunch(device, {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}),
        cudaErrorInvalidConfiguration);
  Check(shared_bytes <= UINT32_MAX, cudaErrorInvalidValue);
  Must(exported::cuLaunchKernel(kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                static_cast<unsigned>(shared_bytes), stream, args, nullptr));
}

// The other launches are built on the plain one, so that one fault reaches whichever a library chooses for a card.
void cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* host, void** args) {
  Enter();
  Check(config != nullptr, cudaErrorInvalidValue);
  const auto& [grid, block] = std::tie(config->gridDim, config->blockDim);
  Must(exported::cudaLaunchKernel(host, {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, args,
                                  config->dynamicSmemBytes, config->stream));
}

void cudaLaunchCooperativeKernel(const void* host, dim3 grid, dim3 block, void** args, size_t shared, Handle stream) {
  cuda::RequireRoomForAll(KernelOf(host), {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared);
  Must(exported::cudaLaunchKernel(host, grid, block, args, shared, stream));
}

void cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* host) {
  Handle kernel = KernelOf(host);
  Give(attributes, cudaFuncAttributes{});
  const auto read = [&](int& field, int attribute) { Must(exported::cuFuncGetAttribute(&field, attribute, kernel)); };
  read(attributes->maxThreadsPerBlock, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  read(attributes->numRegs, CU_FUNC_ATTRIBUTE_NUM_REGS);
  read(attributes->ptxVersion, CU_FUNC_ATTRIBUTE_PTX_VERSION);
  read(attributes->binaryVersion, CU_FUNC_ATTRIBUTE_BINARY_VERSION);
  read(attributes->maxDynamicSharedSizeBytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
}

void cudaFuncSetAttribute(const void* host, int attribute, int value) {
  Must(exported::cuFuncSetAttribute(KernelOf(host), attribute, value));
}

void cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* host, int block_size, size_t shared) {
  Must(exported::cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, KernelOf(host), block_size, shared));
}

void cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* host, int block_size,
                                                            size_t shared, unsigned /*flags*/) {
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, host, block_size, shared);
}

void cudaGetSymbolAddress(void** pointer, const void* symbol) { Give(pointer, Within(symbol, 0, 0)); }

void cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset, int kind) {
  cudaMemcpy(Within(symbol, offset, size), from, size, kind);
}

void cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset, int kind) {
  cudaMemcpy(to, Within(symbol, offset, size), size, kind);
}

}  // namespace mock::cudart
