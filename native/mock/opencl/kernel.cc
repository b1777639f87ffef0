// Kernels and their launches, which are checked and do not run.
#include <algorithm>

#include "program.h"

namespace mock::opencl {
namespace {

struct Kernel : Object, Member {
  KernelSignature signature;
  Handle program = nullptr;
  std::shared_ptr<char> keeps_program;
  std::vector<bool> given;
  // Its declaration was not found, so its arguments go unchecked.
  bool opaque = false;
};

Kernel& RequireKernel(Handle handle) { return Get<Kernel>(handle, CL_INVALID_KERNEL); }

void CheckArgument(const std::vector<std::string>& param, size_t size, const void* value) {
  const auto has = [&](const char* word) { return std::count(param.begin(), param.end(), word) > 0; };
  if (has("local") || has("__local")) {
    Check(value == nullptr, CL_INVALID_ARG_VALUE);
    return Check(size > 0, CL_INVALID_ARG_SIZE);
  }
  if (has("*")) {
    Check(size == sizeof(Handle), CL_INVALID_ARG_SIZE);
    Handle buffer = nullptr;
    if (value != nullptr) std::memcpy(static_cast<void*>(&buffer), value, size);
    return Check(buffer == nullptr || IsBuffer(buffer), CL_INVALID_MEM_OBJECT);
  }
  Check(value != nullptr, CL_INVALID_ARG_VALUE);
  constexpr std::pair<const char*, size_t> kScalars[] = {{"char", 1}, {"uchar", 1}, {"short", 2},  {"ushort", 2},
                                                         {"long", 8}, {"ulong", 8}, {"double", 8}, {"int", 4},
                                                         {"uint", 4}, {"float", 4}};
  for (const auto& [type, bytes] : kScalars) {
    if (has(type)) return Check(size == bytes, CL_INVALID_ARG_SIZE);
  }
}

void CheckGroups(const Device& device, uint32_t dimensions, const size_t* global, const size_t* local) {
  uint64_t items = 1;
  for (uint32_t axis = 0; axis < dimensions; axis++) items = Product(items, local[axis]);
  Check(items > 0 && items <= static_cast<uint64_t>(device.max_group_size), CL_INVALID_WORK_GROUP_SIZE);
  for (uint32_t axis = 0; axis < dimensions; axis++) {
    Check(local[axis] <= static_cast<size_t>(device.max_local_sizes[axis]), CL_INVALID_WORK_ITEM_SIZE);
    Check(global[axis] % local[axis] == 0 || device.non_uniform_groups, CL_INVALID_WORK_GROUP_SIZE);
  }
}

}  // namespace

Handle clCreateKernel(Handle owner, const char* name) {
  const Program& program = RequireProgram(owner);
  Check(name != nullptr, CL_INVALID_VALUE);
  Check(program.build_status == CL_BUILD_SUCCESS, CL_INVALID_PROGRAM_EXECUTABLE);
  const KernelSignature* signature = FindKernel(program.source.kernels, name);
  Check(signature != nullptr || program.source.has_macros, CL_INVALID_KERNEL_NAME);
  auto kernel = MakeIn<Kernel>(program.context);
  kernel->program = owner;
  kernel->keeps_program = program.children;
  kernel->signature = signature != nullptr ? *signature : KernelSignature{name, {}};
  kernel->opaque = signature == nullptr;
  kernel->given.resize(kernel->signature.params.size());
  return TheObjects().Add(kernel, "kernel");
}

void clSetKernelArg(Handle handle, uint32_t index, size_t size, const void* value) {
  Kernel& kernel = RequireKernel(handle);
  if (kernel.opaque) return;
  Check(index < kernel.given.size(), CL_INVALID_ARG_INDEX);
  CheckArgument(kernel.signature.params[index], size, value);
  kernel.given[index] = true;
}

void clGetKernelInfo(Handle handle, uint32_t param, size_t capacity, void* value, size_t* size) {
  const Kernel& kernel = RequireKernel(handle);
  const Answer answer{capacity, value, size};
  if (param == CL_KERNEL_FUNCTION_NAME) return answer.Text(kernel.signature.name);
  if (param == CL_KERNEL_NUM_ARGS) return answer.Of(static_cast<uint32_t>(kernel.given.size()));
  if (param == CL_KERNEL_REFERENCE_COUNT) return answer.Of(kernel.references);
  if (param == CL_KERNEL_CONTEXT) return answer.Of(kernel.context);
  if (param == CL_KERNEL_PROGRAM) return answer.Of(kernel.program);
  Fail(CL_INVALID_VALUE);
}

void clGetKernelWorkGroupInfo(Handle handle, Handle target, uint32_t param, size_t capacity, void* value,
                              size_t* size) {
  const Kernel& kernel = RequireKernel(handle);
  const Answer answer{capacity, value, size};
  const int index = target != nullptr ? IndexOf(target) : kernel.device;
  Check(index >= 0, CL_INVALID_DEVICE);
  const auto most = static_cast<size_t>(TheMachine().opencl_devices[index].max_group_size);
  if (param == CL_KERNEL_WORK_GROUP_SIZE) return answer.Of(most);
  if (param == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE) return answer.Of(size_t{32});
  if (param == CL_KERNEL_LOCAL_MEM_SIZE || param == CL_KERNEL_PRIVATE_MEM_SIZE) return answer.Of(uint64_t{0});
  Fail(CL_INVALID_VALUE);
}

void clRetainKernel(Handle handle) { RequireKernel(handle).references++; }

void clReleaseKernel(Handle handle) { Release<Kernel>(handle, CL_INVALID_KERNEL); }

void clEnqueueNDRangeKernel(Handle queue, Handle handle, uint32_t dimensions, const size_t* /*offset*/,
                            const size_t* global, const size_t* local, uint32_t wait_count, const Handle* wait_list,
                            Handle* event) {
  Enqueue({queue, CL_COMMAND_NDRANGE_KERNEL, wait_count, wait_list, event}, [&](const Queue& on) {
    const Kernel& kernel = RequireKernel(handle);
    Check(kernel.context == on.context, CL_INVALID_CONTEXT);
    Check(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION);
    Check(std::count(kernel.given.begin(), kernel.given.end(), false) == 0, CL_INVALID_KERNEL_ARGS);
    // Since OpenCL 2.1, a launch with no global range does nothing and succeeds.
    if (global != nullptr && local != nullptr) CheckGroups(DeviceOf(on), dimensions, global, local);
  });
}

}  // namespace mock::opencl
