// Modules, libraries and the linker. Nothing is compiled.
#include <cstdio>
#include <cstring>

#include "../core/files.h"
#include "../core/simulator.h"
#include "../core/source.h"
#include "kernel.h"

namespace mock::cuda {
namespace {

constexpr char kElfMagic[] = "\177ELF";

struct Module : Object {
  // Absent for a binary image, which the mock does not read: any name is then found.
  std::optional<std::vector<KernelSignature>> kernels;
  std::map<std::string, Handle> functions;
};

struct Linker : Object {
  std::string image;
};

bool IsBinary(const char* image) {
  // A cubin, a fat binary, and the compiler's wrapper of one.
  const auto starts = [&](const char* magic) { return std::strncmp(image, magic, 4) == 0; };
  return starts(kElfMagic) || starts("\x50\xed\x55\xba") || starts("\xb1\x43\x62\x46");
}

std::shared_ptr<Module> Read(const void* data) {
  Check(data != nullptr, CUDA_ERROR_INVALID_VALUE);
  const auto* image = static_cast<const char*>(data);
  auto loaded = std::make_shared<Module>();
  if (IsBinary(image)) return loaded;
  Check(std::strstr(image, ".version") != nullptr, CUDA_ERROR_INVALID_IMAGE);
  Source source = ReadSource(image);
  CurrentCall().log = std::strstr(image, ".target") == nullptr ? "error: no .target directive" : source.log;
  Check(CurrentCall().log.empty(), CUDA_ERROR_INVALID_PTX);
  loaded->kernels = std::move(source.kernels);
  return loaded;
}

// Hands the call's log to the client's JIT buffer, if the options name one.
void GiveJitLog(unsigned count, const int* options, void** values) {
  if (options == nullptr || values == nullptr) return;
  const std::string& log = CurrentCall().log;
  const int* end = options + count;
  const int* buffer = std::find(options, end, CU_JIT_ERROR_LOG_BUFFER);
  const int* size = std::find(options, end, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
  if (buffer == end || size == end || values[buffer - options] == nullptr) return;
  const auto capacity = static_cast<unsigned>(AddressOf(values[size - options]));
  std::snprintf(static_cast<char*>(values[buffer - options]), capacity, "%s", log.c_str());
  values[size - options] = HandleAt(std::min<size_t>(log.size(), capacity));
}

void Unload(Handle handle) {
  for (const auto& [name, function] : Get<Module>(handle, CUDA_ERROR_INVALID_HANDLE).functions) {
    TheObjects().Release(function);
  }
  TheObjects().Release(handle);
}

void FindFunction(Handle* handle, Handle owner, const char* name) {
  Check(handle != nullptr && name != nullptr, CUDA_ERROR_INVALID_VALUE);
  auto& loaded = Get<Module>(owner, CUDA_ERROR_INVALID_HANDLE);
  auto kernel = std::make_shared<Kernel>();
  kernel->context = loaded.context;
  if (loaded.kernels) {
    const KernelSignature* signature = FindKernel(*loaded.kernels, name);
    if (signature == nullptr) Fail(CUDA_ERROR_NOT_FOUND);
    kernel->takes_params = !signature->params.empty();
  }
  Handle& known = loaded.functions[name];
  if (known == nullptr) known = TheObjects().Add(kernel, "");
  *handle = known;
}

}  // namespace

void cuModuleLoadData(Handle* handle, const void* image) {
  RequireContext();
  const std::shared_ptr<Module> loaded = Read(image);
  Check(handle != nullptr, CUDA_ERROR_INVALID_VALUE);
  *handle = AddToContext(loaded, "module");
}

void cuModuleLoadDataEx(Handle* handle, const void* image, unsigned count, int* options, void** values) {
  try {
    MeetFault(CudaBackend());
    cuModuleLoadData(handle, image);
  } catch (const Failure&) {
    GiveJitLog(count, options, values);
    throw;
  }
  GiveJitLog(count, options, values);
}

void cuModuleLoad(Handle* handle, const char* path) {
  RequireContext();
  Check(path != nullptr, CUDA_ERROR_INVALID_VALUE);
  const std::optional<std::string> image = ReadFile(path);
  if (!image) Fail(CUDA_ERROR_FILE_NOT_FOUND);
  cuModuleLoadData(handle, image->c_str());
}

void cuModuleUnload(Handle handle) {
  RequireContext();
  Unload(handle);
}

void cuModuleGetFunction(Handle* handle, Handle owner, const char* name) {
  RequireContext();
  FindFunction(handle, owner, name);
}

void cuLibraryLoadData(Handle* handle, const void* image, int*, void**, unsigned, int*, void**, unsigned) {
  RequireInit();
  Check(handle != nullptr, CUDA_ERROR_INVALID_VALUE);
  *handle = TheObjects().Add(Read(image), "module");
}

void cuLibraryUnload(Handle handle) {
  RequireInit();
  Unload(handle);
}

void cuLibraryGetKernel(Handle* handle, Handle owner, const char* name) {
  RequireInit();
  FindFunction(handle, owner, name);
}

void cuLinkCreate_v2(unsigned /*count*/, int* /*options*/, void** /*values*/, Handle* handle) {
  RequireContext();
  Check(handle != nullptr, CUDA_ERROR_INVALID_VALUE);
  *handle = AddToContext(std::make_shared<Linker>(), "linker");
}

// The result is for the mock alone: the PTX of all inputs, or with any other input the mark of a binary.
void cuLinkAddData_v2(Handle handle, int type, void* data, size_t size, const char* /*name*/, unsigned, int*, void**) {
  RequireContext();
  std::string& image = Get<Linker>(handle, CUDA_ERROR_INVALID_HANDLE).image;
  Check(data != nullptr && size > 0, CUDA_ERROR_INVALID_VALUE);
  if (type != CU_JIT_INPUT_PTX) {
    image.insert(0, kElfMagic);
    return;
  }
  const std::string text(static_cast<const char*>(data), size);
  Read(text.c_str());
  image.append(text.c_str()).append("\n");
}

void cuLinkComplete(Handle handle, void** image, size_t* size) {
  RequireContext();
  std::string& linked = Get<Linker>(handle, CUDA_ERROR_INVALID_HANDLE).image;
  Give(image, linked.data());
  Offer(size, linked.size() + 1);
}

void cuLinkDestroy(Handle handle) {
  RequireContext();
  Release<Linker>(handle, CUDA_ERROR_INVALID_HANDLE);
}

}  // namespace mock::cuda
