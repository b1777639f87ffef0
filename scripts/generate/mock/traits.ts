// What the vendors' files cannot say about the mock's functions. Everything else in its table is read from them.
import { join } from 'node:path';
import vendor from '../../vendor';

/** One release of a library: the file whose exports are copied, and the headers that declare them. */
export interface Release {
  file: string;
  headers: string[];
  includeDirs?: string[];
  /** Ends the names of the structs of this release that differ from the first release's. */
  suffix?: string;
}

/** The lists hold names without a version, but for `simulated`, which holds symbols. */
export interface LibraryTraits {
  /** Newest first. */
  releases: Release[];
  /** The files that the mock stands in for. */
  files: string[];
  /** Which exports are public. With `declaredOnly`, only those that the headers declare. */
  exports: RegExp;
  declaredOnly?: true;
  /** Prototypes that only the compiler's own headers have. */
  declarations?: string;
  /** The result type of a function that can fail. */
  status: string;
  /** Matches the parameter that says which device a call is for. Without one it is the current context's. */
  device?: RegExp;
  /** Another symbol of the same function and signature is simulated too. */
  simulated: string;
  /** Symbols that are another function under a name of their own. */
  aliases?: Record<string, string>;
  /** The parameters whose product is the size of an allocation. */
  allocates?: Record<string, string>;
  /** These queue work, whose failure can surface later. */
  asynchronous?: string;
  /** These wait for the queued work of their device, whatever their arguments. */
  waits?: string;
  /** These use no context, so they work after a fatal error. `*` is every function. */
  contextFree?: string;
  /** Building an error makes these calls, so `calls()` leaves them out. */
  unrecorded?: string;
  /** These hand the client a log of their own, which a fault's text goes into. */
  keepsLog?: string;
}

const toolkit = (name: string) => join(vendor.prefix, 'targets/x86_64-linux/lib', name);
const previous = join(vendor.root, 'previous/targets/x86_64-linux');

const cuda: LibraryTraits = {
  releases: [
    { file: vendor.driver, headers: ['cuda.h'] },
    { file: vendor.previousDriver, headers: [] },
  ],
  files: ['libcuda.so.1', 'libcuda.so'],
  exports: /^cu[A-Z]/,
  status: 'CUresult',
  device: /^(CUdevice|CUcontext|CUstream|CUevent) \w+$|^int ordinal$/,
  simulated: `cuInit cuDriverGetVersion cuGetProcAddress cuGetProcAddress_v2 cuGetExportTable cuGetErrorName
    cuGetErrorString cuLogsCurrent cuLogsDumpToMemory
    cuDeviceGetCount cuDeviceGet cuDeviceGetName cuDeviceGetAttribute cuDeviceTotalMem_v2 cuDeviceComputeCapability
    cuDeviceGetUuid_v2 cuDeviceGetPCIBusId cuDeviceGetByPCIBusId cuDeviceCanAccessPeer
    cuDevicePrimaryCtxRetain cuDevicePrimaryCtxRelease_v2 cuDevicePrimaryCtxReset_v2 cuDevicePrimaryCtxGetState
    cuDevicePrimaryCtxSetFlags_v2 cuCtxCreate_v2 cuCtxCreate_v4 cuCtxDestroy_v2 cuCtxDetach cuCtxSetCurrent
    cuCtxGetCurrent cuCtxPushCurrent_v2 cuCtxPopCurrent_v2 cuCtxGetDevice cuCtxGetDevice_v2 cuCtxGetApiVersion
    cuCtxGetFlags cuCtxGetLimit cuCtxSetLimit cuCtxGetStreamPriorityRange cuCtxSynchronize cuCtxSynchronize_v2
    cuMemAlloc_v2 cuMemAllocPitch_v2 cuMemAllocManaged cuMemFree_v2 cuMemGetInfo_v2 cuMemGetAddressRange_v2
    cuMemAllocHost_v2 cuMemHostAlloc cuMemFreeHost cuMemHostRegister_v2 cuMemHostUnregister
    cuMemHostGetDevicePointer_v2 cuPointerGetAttribute
    cuDeviceGetDefaultMemPool cuDeviceGetMemPool cuMemPoolGetAttribute cuMemPoolSetAttribute cuMemAllocAsync
    cuMemAllocFromPoolAsync cuMemFreeAsync
    cuMemGetAllocationGranularity cuMemAddressReserve cuMemAddressFree cuMemCreate cuMemRelease cuMemMap cuMemUnmap
    cuMemSetAccess
    cuMemcpy cuMemcpyAsync cuMemcpyHtoD_v2 cuMemcpyHtoDAsync_v2 cuMemcpyDtoH_v2 cuMemcpyDtoHAsync_v2 cuMemcpyDtoD_v2
    cuMemcpyDtoDAsync_v2 cuMemcpy2D_v2 cuMemcpy2DUnaligned_v2 cuMemcpy2DAsync_v2 cuMemsetD8_v2 cuMemsetD16_v2
    cuMemsetD32_v2 cuMemsetD8Async cuMemsetD16Async cuMemsetD32Async cuTexObjectCreate cuTexObjectDestroy
    cuModuleLoad cuModuleLoadData cuModuleLoadDataEx cuModuleUnload cuModuleGetFunction cuLibraryLoadData
    cuLibraryUnload cuLibraryGetKernel cuKernelGetFunction cuLinkCreate_v2 cuLinkAddData_v2 cuLinkComplete
    cuLinkDestroy cuFuncGetAttribute cuFuncSetAttribute cuFuncSetBlockShape
    cuOccupancyMaxActiveBlocksPerMultiprocessor cuLaunchKernel
    cuLaunchKernelEx cuLaunchCooperativeKernel cuLaunchHostFunc
    cuStreamCreate cuStreamCreateWithPriority cuStreamDestroy_v2 cuStreamQuery cuStreamSynchronize cuStreamWaitEvent
    cuStreamGetCtx cuStreamGetFlags cuStreamGetPriority cuEventCreate cuEventDestroy_v2 cuEventRecord cuEventQuery
    cuEventSynchronize cuEventElapsedTime_v2
    cuStreamBeginCapture_v2 cuStreamEndCapture cuStreamIsCapturing cuGraphDestroy cuGraphInstantiateWithFlags
    cuGraphExecUpdate_v2 cuGraphLaunch cuGraphExecDestroy`,
  allocates: {
    cuMemAlloc: 'bytesize',
    cuMemAllocPitch: 'WidthInBytes Height',
    cuMemAllocManaged: 'bytesize',
    cuMemAllocHost: 'bytesize',
    cuMemHostAlloc: 'bytesize',
    cuMemAllocAsync: 'bytesize',
    cuMemAllocFromPoolAsync: 'bytesize',
    cuMemCreate: 'size',
  },
  asynchronous: `cuLaunchKernel cuLaunchKernelEx cuLaunchCooperativeKernel cuGraphLaunch cuMemcpyAsync cuMemcpyHtoDAsync
    cuMemcpyDtoHAsync cuMemcpyDtoDAsync cuMemcpy2DAsync cuMemsetD8Async cuMemsetD16Async cuMemsetD32Async`,
  waits: `cuCtxSynchronize cuStreamQuery cuStreamSynchronize cuEventQuery cuEventSynchronize cuMemFree cuMemFreeHost
    cuMemcpy cuMemcpyHtoD cuMemcpyDtoH cuMemcpy2D cuMemcpy2DUnaligned`,
  contextFree: `cuInit cuDriverGetVersion cuGetProcAddress cuGetExportTable cuGetErrorName cuGetErrorString cuLogsCurrent
    cuLogsDumpToMemory cuDeviceGetCount cuDeviceGet cuDeviceGetName cuDeviceGetAttribute cuDeviceTotalMem
    cuDeviceComputeCapability cuDeviceGetUuid cuDeviceGetPCIBusId cuDeviceGetByPCIBusId cuDeviceCanAccessPeer
    cuDevicePrimaryCtxRelease cuDevicePrimaryCtxReset cuDevicePrimaryCtxGetState cuDevicePrimaryCtxSetFlags
    cuCtxDestroy cuCtxDetach cuCtxSetCurrent cuCtxGetCurrent cuCtxPushCurrent cuCtxPopCurrent`,
  unrecorded: 'cuGetErrorName cuGetErrorString cuLogsCurrent cuLogsDumpToMemory',
  keepsLog: 'cuModuleLoadDataEx',
};

const cudart: LibraryTraits = {
  releases: [
    { file: toolkit('libcudart.so.13'), headers: ['cuda_runtime_api.h'] },
    {
      file: join(previous, 'lib/libcudart.so.12'),
      headers: ['cuda_runtime_api.h'],
      includeDirs: [join(previous, 'include')],
      suffix: '12',
    },
  ],
  files: ['libcudart.so.13', 'libcudart.so.12', 'libcudart.so'],
  exports: /^(__)?cuda[A-Z]/,
  declarations: `
    void** __cudaRegisterFatBinary(void* binary);
    void __cudaRegisterFatBinaryEnd(void** binary);
    void __cudaUnregisterFatBinary(void** binary);
    char __cudaInitModule(void** binary);
    void __cudaRegisterFunction(void** binary, const char* host, char* code, const char* name, int limit, void* a,
      void* b, void* c, void* d, int* e);
    void __cudaRegisterVar(void** binary, char* host, char* data, const char* name, int a, size_t size, int b, int c);
    void __cudaRegisterManagedVar(void** binary, void** host, char* data, const char* name, int a, size_t size, int b,
      int c);
    unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream);
    cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared, cudaStream_t* stream);
    cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* host);
    cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** args, size_t shared,
      cudaStream_t stream);`,
  status: 'cudaError_t',
  device: /^int device$|^(cudaStream_t|cudaEvent_t) \w+$/,
  simulated: `cudaGetLastError cudaPeekAtLastError cudaGetErrorName cudaGetErrorString cudaDriverGetVersion
    cudaRuntimeGetVersion cudaGetDeviceCount cudaGetDevice cudaSetDevice cudaSetDeviceFlags cudaGetDeviceFlags
    cudaGetDeviceProperties cudaGetDeviceProperties_v2 cudaDeviceGetAttribute cudaDeviceGetPCIBusId
    cudaDeviceCanAccessPeer cudaDeviceSynchronize cudaDeviceReset cudaDeviceGetLimit cudaDeviceSetLimit
    cudaDeviceGetStreamPriorityRange cudaDeviceGetByPCIBusId cudaStreamGetFlags cudaStreamGetPriority
    cudaDeviceGetDefaultMemPool cudaDeviceGetMemPool cudaMemPoolGetAttribute cudaMemPoolSetAttribute
    cudaMallocFromPoolAsync
    cudaMalloc cudaMallocPitch cudaMallocManaged cudaMallocAsync cudaFree cudaFreeAsync cudaMallocHost cudaHostAlloc
    cudaFreeHost cudaHostRegister cudaHostUnregister cudaHostGetDevicePointer cudaMemGetInfo cudaPointerGetAttributes
    cudaMemcpy cudaMemcpyAsync cudaMemcpy2D cudaMemcpy2DAsync cudaMemcpyPeer cudaMemcpyPeerAsync cudaMemset
    cudaMemsetAsync cudaGetSymbolAddress cudaMemcpyToSymbol cudaMemcpyFromSymbol cudaCreateChannelDesc
    cudaStreamCreate cudaStreamCreateWithFlags cudaStreamCreateWithPriority cudaStreamDestroy cudaStreamQuery
    cudaStreamSynchronize cudaStreamWaitEvent cudaEventCreate cudaEventCreateWithFlags cudaEventDestroy
    cudaEventRecord cudaEventQuery cudaEventSynchronize cudaEventElapsedTime cudaStreamBeginCapture
    cudaStreamEndCapture cudaStreamIsCapturing cudaGraphDestroy cudaGraphInstantiate cudaGraphExecUpdate
    cudaGraphLaunch cudaGraphExecDestroy
    cudaLaunchKernel cudaLaunchKernelExC cudaLaunchCooperativeKernel cudaLaunchHostFunc cudaFuncGetAttributes
    cudaFuncSetAttribute cudaOccupancyMaxActiveBlocksPerMultiprocessor
    cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags
    __cudaRegisterFatBinary __cudaRegisterFatBinaryEnd __cudaUnregisterFatBinary __cudaInitModule
    __cudaRegisterFunction __cudaRegisterVar __cudaRegisterManagedVar __cudaPushCallConfiguration
    __cudaPopCallConfiguration __cudaGetKernel`,
  // A launch with <<< >>> compiles to this.
  aliases: { __cudaLaunchKernel: 'cudaLaunchKernel' },
  allocates: {
    cudaMalloc: 'size',
    cudaMallocPitch: 'width height',
    cudaMallocManaged: 'size',
    cudaMallocAsync: 'size',
    cudaMallocFromPoolAsync: 'size',
    cudaMallocHost: 'size',
    cudaHostAlloc: 'size',
  },
  asynchronous: `cudaLaunchKernel cudaLaunchKernelExC cudaLaunchCooperativeKernel cudaGraphLaunch cudaMemcpyAsync
    cudaMemcpy2DAsync cudaMemcpyPeerAsync cudaMemsetAsync`,
  contextFree: `cudaDriverGetVersion cudaRuntimeGetVersion cudaGetDeviceCount cudaGetDevice cudaGetDeviceProperties
    cudaDeviceGetAttribute cudaDeviceGetPCIBusId cudaDeviceGetByPCIBusId cudaDeviceCanAccessPeer cudaDeviceReset
    __cudaPopCallConfiguration
    __cudaGetKernel`,
  unrecorded: '__cudaPopCallConfiguration __cudaGetKernel',
};

const cusparse: LibraryTraits = {
  releases: [{ file: toolkit('libcusparse.so.12'), headers: ['cusparse.h'] }],
  files: ['libcusparse.so.12', 'libcusparse.so'],
  exports: /^cusparse/,
  status: 'cusparseStatus_t',
  simulated: `cusparseGetErrorName cusparseGetErrorString cusparseGetProperty cusparseCreate cusparseDestroy
    cusparseSetStream cusparseCreateMatDescr cusparseDestroyMatDescr cusparseCreateCsr cusparseDestroySpMat
    cusparseCreateDnVec cusparseDestroyDnVec cusparseSpMV_bufferSize cusparseSpMV`,
  contextFree: 'cusparseGetProperty',
};

const cublas: LibraryTraits = {
  releases: [
    { file: toolkit('libcublas.so.13'), headers: ['cublas_v2.h'] },
    { file: toolkit('libcublasLt.so.13'), headers: ['cublasLt.h'] },
  ],
  files: ['libcublas', 'libcublasLt'].flatMap((stem) => [`${stem}.so.13`, `${stem}.so.12`, `${stem}.so`]),
  exports: /^cublas/,
  declaredOnly: true,
  status: 'cublasStatus_t',
  simulated: `cublasGetStatusName cublasGetStatusString cublasGetProperty cublasGetVersion_v2 cublasGetCudartVersion
    cublasCreate_v2 cublasDestroy_v2 cublasSetStream_v2 cublasGetStream_v2 cublasSetMathMode cublasGetMathMode
    cublasSetWorkspace_v2 cublasSgemm_v2 cublasSgemmBatched cublasSgemmStridedBatched cublasGemmEx cublasGemmBatchedEx
    cublasGemmStridedBatchedEx cublasStrsmBatched
    cublasLtGetStatusName cublasLtGetStatusString cublasLtGetProperty cublasLtGetVersion cublasLtGetCudartVersion
    cublasLtCreate cublasLtDestroy`,
  contextFree: 'cublasGetProperty cublasLtGetProperty',
};

const nvml: LibraryTraits = {
  releases: [{ file: join(vendor.stubs, 'libnvidia-ml.so'), headers: ['nvml.h'] }],
  files: ['libnvidia-ml.so.1', 'libnvidia-ml.so'],
  exports: /^nvml/,
  status: 'nvmlReturn_t',
  device: /^nvmlDevice_t device$|^unsigned int index$/,
  simulated: `nvmlErrorString nvmlInit_v2 nvmlInitWithFlags nvmlShutdown nvmlSystemGetDriverVersion
    nvmlSystemGetNVMLVersion nvmlSystemGetCudaDriverVersion_v2 nvmlDeviceGetCount_v2 nvmlDeviceGetHandleByIndex_v2
    nvmlDeviceGetHandleByUUID nvmlDeviceGetHandleByPciBusId_v2 nvmlDeviceGetIndex nvmlDeviceGetMinorNumber
    nvmlDeviceGetName nvmlDeviceGetUUID nvmlDeviceGetPciInfo_v3 nvmlDeviceGetCudaComputeCapability
    nvmlDeviceGetComputeMode nvmlDeviceGetMemoryInfo nvmlDeviceGetMemoryInfo_v2 nvmlDeviceGetComputeRunningProcesses
    nvmlDeviceGetComputeRunningProcesses_v3 nvmlDeviceGetGraphicsRunningProcesses
    nvmlDeviceGetGraphicsRunningProcesses_v3 nvmlDeviceGetTemperature nvmlDeviceGetFanSpeed nvmlDeviceGetPowerUsage
    nvmlDeviceGetEnforcedPowerLimit nvmlDeviceGetPowerManagementLimit nvmlDeviceGetUtilizationRates
    nvmlDeviceGetEncoderUtilization nvmlDeviceGetDecoderUtilization nvmlDeviceGetClockInfo nvmlDeviceGetMaxClockInfo
    nvmlDeviceGetEccMode nvmlDeviceGetTotalEccErrors nvmlDeviceGetRemappedRows nvmlDeviceGetCurrentClocksEventReasons
    nvmlDeviceGetCurrentClocksThrottleReasons nvmlDeviceGetFieldValues`,
  contextFree: '*',
};

const opencl: LibraryTraits = {
  releases: [{ file: join(vendor.root, 'opencl-loader/lib/libOpenCL.so.1'), headers: ['CL/cl_icd.h'] }],
  files: ['libOpenCL.so.1', 'libOpenCL.so'],
  exports: /^cl/,
  declaredOnly: true,
  status: 'cl_int',
  device: /^(cl_device_id|cl_context|cl_command_queue|cl_mem|cl_program|cl_kernel|cl_event) \w+$/,
  simulated: `clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo clRetainDevice clReleaseDevice
    clGetExtensionFunctionAddress clGetExtensionFunctionAddressForPlatform
    clCreateContext clCreateContextFromType clGetContextInfo clRetainContext clReleaseContext clCreateCommandQueue
    clCreateCommandQueueWithProperties clGetCommandQueueInfo clRetainCommandQueue clReleaseCommandQueue clFlush clFinish
    clEnqueueMarkerWithWaitList clEnqueueBarrierWithWaitList clWaitForEvents clGetEventInfo clGetEventProfilingInfo
    clSetEventCallback clRetainEvent clReleaseEvent
    clCreateBuffer clGetMemObjectInfo clRetainMemObject clReleaseMemObject clEnqueueWriteBuffer clEnqueueReadBuffer
    clEnqueueCopyBuffer clEnqueueFillBuffer clEnqueueMapBuffer clEnqueueUnmapMemObject
    clCreateProgramWithSource clCreateProgramWithBinary clBuildProgram clGetProgramInfo clGetProgramBuildInfo
    clRetainProgram clReleaseProgram clCreateKernel clSetKernelArg clGetKernelInfo clGetKernelWorkGroupInfo
    clRetainKernel clReleaseKernel clEnqueueNDRangeKernel`,
  allocates: { clCreateBuffer: 'size', clCreateBufferWithProperties: 'size' },
  asynchronous: `clEnqueueWriteBuffer clEnqueueReadBuffer clEnqueueCopyBuffer clEnqueueFillBuffer clEnqueueMapBuffer
    clEnqueueUnmapMemObject clEnqueueNDRangeKernel`,
  waits: 'clFinish',
  keepsLog: 'clBuildProgram',
  contextFree: '*',
};

export const libraries = { cuda, cudart, cusparse, cublas, nvml, opencl };

/** The structs whose fields the simulator uses. A pointer to any other is `void*`. */
export const STRUCTS = `CUuuid CUDA_MEMCPY2D CUlaunchConfig CUmemAllocationProp CUmemAccessDesc
  CUgraphExecUpdateResultInfo dim3 cudaDeviceProp cudaFuncAttributes cudaPointerAttributes cudaLaunchConfig_t
  cudaChannelFormatDesc nvmlPciInfo_t nvmlMemory_t nvmlMemory_v2_t nvmlProcessInfo_v1_t nvmlProcessInfo_t
  nvmlUtilization_t nvmlFieldValue_t`;

export const words = (list = '') => list.split(/\s+/).filter(Boolean);
