// Programs, which are read and not compiled.
#include "program.h"

#include <algorithm>
#include <string_view>

#include "../core/simulator.h"

namespace mock::opencl {
namespace {

// A binary is this mark and the source.
constexpr std::string_view kBinaryMark = "gpu-errors mock\n";

Handle AddProgram(Handle owner, std::string text) {
  auto program = MakeIn<Program>(owner);
  program->source = ReadSource(text);
  program->text = std::move(text);
  return TheObjects().Add(program, "program");
}

void CheckDevices(uint32_t count, const Handle* devices) {
  for (uint32_t index = 0; index < count; index++) Check(IndexOf(devices[index]) >= 0, CL_INVALID_DEVICE);
}

void GiveBinaries(const Answer& answer, const std::string& binary, size_t count) {
  Check(answer.value == nullptr || answer.capacity >= count * sizeof(char*), CL_INVALID_VALUE);
  for (size_t index = 0; answer.value != nullptr && index < count; index++) {
    if (char* target = static_cast<char**>(answer.value)[index]) binary.copy(target, binary.size());
  }
  Offer(answer.size, count * sizeof(char*));
}

}  // namespace

Handle clCreateProgramWithSource(Handle owner, uint32_t count, const char** parts, const size_t* lengths) {
  RequireContext(owner);
  Check(count > 0 && parts != nullptr && std::count(parts, parts + count, nullptr) == 0, CL_INVALID_VALUE);
  std::string text;
  for (uint32_t index = 0; index < count; index++) {
    text.append(parts[index], lengths != nullptr && lengths[index] > 0 ? lengths[index] : std::strlen(parts[index]));
  }
  return AddProgram(owner, text);
}

Handle clCreateProgramWithBinary(Handle owner, uint32_t count, const Handle* devices, const size_t* lengths,
                                 const unsigned char** binaries, int32_t* statuses) {
  RequireContext(owner);
  Check(count > 0 && devices != nullptr && lengths != nullptr && binaries != nullptr, CL_INVALID_VALUE);
  CheckDevices(count, devices);
  std::string_view binary;
  for (uint32_t index = 0; index < count; index++) {
    Check(lengths[index] > 0 && binaries[index] != nullptr, CL_INVALID_VALUE);
    binary = {reinterpret_cast<const char*>(binaries[index]), lengths[index]};
    const int status = binary.substr(0, kBinaryMark.size()) == kBinaryMark ? 0 : CL_INVALID_BINARY;
    if (statuses != nullptr) statuses[index] = status;
    Must(status);
  }
  return AddProgram(owner, std::string(binary.substr(kBinaryMark.size())));
}

void clBuildProgram(Handle handle, uint32_t count, const Handle* devices, const char* options, void* notify,
                    void* data) {
  Call& call = CurrentCall();
  if (Find<Program>(handle) == nullptr) MeetFault(OpenclBackend());
  Program& program = RequireProgram(handle);
  Check((count == 0) == (devices == nullptr) && (notify != nullptr || data == nullptr), CL_INVALID_VALUE);
  CheckDevices(count, devices);
  program.options = options != nullptr ? options : "";
  program.log = call.fault ? call.fault->log : program.source.log;
  program.build_status = call.fault || !program.log.empty() ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
  if (notify != nullptr) call.afterwards = [=] { reinterpret_cast<void (*)(Handle, void*)>(notify)(handle, data); };
  MeetFault(OpenclBackend());
  Check(program.log.empty(), CL_BUILD_PROGRAM_FAILURE);
}

void clGetProgramInfo(Handle handle, uint32_t param, size_t capacity, void* value, size_t* size) {
  const Program& program = RequireProgram(handle);
  const Answer answer{capacity, value, size};
  const std::vector<Handle>& devices = RequireContext(program.context).devices;
  if (param == CL_PROGRAM_REFERENCE_COUNT) return answer.Of(program.references);
  if (param == CL_PROGRAM_CONTEXT) return answer.Of(program.context);
  if (param == CL_PROGRAM_NUM_DEVICES) return answer.Of(static_cast<uint32_t>(devices.size()));
  if (param == CL_PROGRAM_DEVICES) return answer.List(devices);
  if (param == CL_PROGRAM_SOURCE) return answer.Text(program.text);

  const bool built = program.build_status == CL_BUILD_SUCCESS;
  const std::string binary = built ? std::string(kBinaryMark) + program.text : "";
  if (param == CL_PROGRAM_BINARY_SIZES) return answer.List(std::vector<size_t>(devices.size(), binary.size()));
  if (param == CL_PROGRAM_BINARIES) return GiveBinaries(answer, binary, devices.size());

  Check(param == CL_PROGRAM_NUM_KERNELS || param == CL_PROGRAM_KERNEL_NAMES, CL_INVALID_VALUE);
  Check(built, CL_INVALID_PROGRAM_EXECUTABLE);
  if (param == CL_PROGRAM_NUM_KERNELS) return answer.Of(program.source.kernels.size());
  std::string names;
  for (const KernelSignature& kernel : program.source.kernels) names += (names.empty() ? "" : ";") + kernel.name;
  answer.Text(names);
}

void clGetProgramBuildInfo(Handle handle, Handle device, uint32_t param, size_t capacity, void* value, size_t* size) {
  const Program& program = RequireProgram(handle);
  const Answer answer{capacity, value, size};
  CheckDevices(1, &device);
  if (param == CL_PROGRAM_BUILD_STATUS) return answer.Of(program.build_status);
  if (param == CL_PROGRAM_BUILD_OPTIONS) return answer.Text(program.options);
  if (param == CL_PROGRAM_BUILD_LOG) return answer.Text(program.log);
  Fail(CL_INVALID_VALUE);
}

void clRetainProgram(Handle handle) { RetainParent(RequireProgram(handle), "program"); }

void clReleaseProgram(Handle handle) { ReleaseParent(RequireProgram(handle), handle, CL_INVALID_PROGRAM); }

}  // namespace mock::opencl
