#pragma once

#include <cstddef>
#include <cstdint>

#include "function.h"

namespace vendor::opencl {

using ContextCallback = void (*)(const char*, const void*, size_t, void*);
using BuildCallback = void (*)(Handle, void*);

inline constexpr int CL_DEVICE_NOT_FOUND = -1;

inline constexpr int CL_COMPLETE = 0;

inline constexpr uint32_t CL_CONTEXT_PLATFORM = 0x1084;
inline constexpr uint32_t CL_PROGRAM_BUILD_LOG = 0x1183;
inline constexpr uint32_t CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11D3;

inline constexpr uint64_t CL_DEVICE_TYPE_ALL = 0xFFFFFFFF;
inline constexpr uint64_t CL_MEM_READ_WRITE = 1;

inline constexpr Function<int(uint32_t, Handle*, uint32_t*)> clGetPlatformIDs{"clGetPlatformIDs"};
inline constexpr Function<int(Handle, uint32_t, size_t, void*, size_t*)> clGetPlatformInfo{"clGetPlatformInfo"};
inline constexpr Function<int(Handle, uint64_t, uint32_t, Handle*, uint32_t*)> clGetDeviceIDs{"clGetDeviceIDs"};
inline constexpr Function<int(Handle, uint32_t, size_t, void*, size_t*)> clGetDeviceInfo{"clGetDeviceInfo"};
inline constexpr Function<Handle(const intptr_t*, uint32_t, const Handle*, ContextCallback, void*, int*)>
    clCreateContext{"clCreateContext"};
inline constexpr Function<int(Handle)> clReleaseContext{"clReleaseContext"};
inline constexpr Function<Handle(Handle, Handle, uint64_t, int*)> clCreateCommandQueue{"clCreateCommandQueue"};
inline constexpr Function<int(Handle)> clReleaseCommandQueue{"clReleaseCommandQueue"};
inline constexpr Function<Handle(Handle, uint64_t, size_t, void*, int*)> clCreateBuffer{"clCreateBuffer"};
inline constexpr Function<int(Handle)> clReleaseMemObject{"clReleaseMemObject"};
inline constexpr Function<int(Handle, Handle, uint32_t, size_t, size_t, const void*, uint32_t, const Handle*, Handle*)>
    clEnqueueWriteBuffer{"clEnqueueWriteBuffer"};
inline constexpr Function<int(Handle, Handle, uint32_t, size_t, size_t, void*, uint32_t, const Handle*, Handle*)>
    clEnqueueReadBuffer{"clEnqueueReadBuffer"};
inline constexpr Function<Handle(Handle, uint32_t, const char**, const size_t*, int*)> clCreateProgramWithSource{
    "clCreateProgramWithSource"};
inline constexpr Function<int(Handle, uint32_t, const Handle*, const char*, BuildCallback, void*)> clBuildProgram{
    "clBuildProgram"};
inline constexpr Function<int(Handle, Handle, uint32_t, size_t, void*, size_t*)> clGetProgramBuildInfo{
    "clGetProgramBuildInfo"};
inline constexpr Function<int(Handle)> clReleaseProgram{"clReleaseProgram"};
inline constexpr Function<Handle(Handle, const char*, int*)> clCreateKernel{"clCreateKernel"};
inline constexpr Function<int(Handle, uint32_t, size_t, const void*)> clSetKernelArg{"clSetKernelArg"};
inline constexpr Function<int(Handle)> clReleaseKernel{"clReleaseKernel"};
inline constexpr Function<int(Handle, Handle, uint32_t, const size_t*, const size_t*, const size_t*, uint32_t,
                              const Handle*, Handle*)>
    clEnqueueNDRangeKernel{"clEnqueueNDRangeKernel"};
inline constexpr Function<int(uint32_t, const Handle*)> clWaitForEvents{"clWaitForEvents"};
inline constexpr Function<int(Handle, uint32_t, size_t, void*, size_t*)> clGetEventInfo{"clGetEventInfo"};
inline constexpr Function<int(Handle)> clReleaseEvent{"clReleaseEvent"};

}  // namespace vendor::opencl
