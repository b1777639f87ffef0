import { CANNOT, cannotLoadKeywords, LOAD } from '../missing-libraries';
import { missingLibrary, problem, type RuleRecord, status, type ToolRecords } from './rule';
import { toolkitForThisGpu } from './shared';

const oneCuda =
  'Keep one CUDA version on the library path, with the folder that the package needs first. On Linux, LD_DEBUG=libs ' +
  'shows which file is loaded.';

/** Many programs say in their own words which library is missing, and name no file. */
const cannotLoad = (id: string, names: readonly string[], like: string | undefined, example: string): RuleRecord => ({
  id: `loader/${id}`,
  keywords: cannotLoadKeywords,
  pattern: new RegExp(
    `${CANNOT} ${LOAD} (?:the |an? )?(?:${names.join('|')})(?: driver| runtime| ICD| loader| shared| dynamic){0,3}(?: DSO| librar|\\. Is it installed|: -1\\b)`,
    'i',
  ),
  result: missingLibrary(like),
  source: 'The common wording of many programs',
  matches: [example],
  ignores: [`could not load the ${names[0]} settings`],
});

const TOOLKIT = ['cuda', 'cudart', 'cublas', 'cudnn', 'cufft', 'curand', 'cusolver', 'cusparse', 'nvrtc', 'nccl'];

export const cudaLibraries: ToolRecords = {
  title: 'CUDA and its libraries',
  rules: [
    {
      id: 'cuda/kernel-assertion',
      keywords: ['Assertion'],
      // A kernel's own assert prints this before the runtime reports it.
      pattern: /\bthread: \[[\d,]+\] Assertion .{0,500}failed/,
      result: status('cudart', 'cudaErrorAssert', { shared: true }),
      source: 'The CUDA runtime',
      matches: ['pick.cu:31: pick: block: [2,0,0], thread: [17,0,0] Assertion `at < size` failed.'],
      ignores: ['main.c:31: main: Assertion `at < size` failed.'],
    },
    {
      id: 'cuda/ptx-too-new',
      keywords: ['Unsupported .version'],
      pattern: /Unsupported \.version (?<required>\d+\.\d); current version is '(?<found>\d+\.\d)'/,
      result: problem('installation', 'The kernels are in a newer PTX version than the driver reads', {
        rank: 'cause',
        explains: ['cudaErrorUnsupportedPtxVersion', 'cudaErrorInvalidPtx'],
      }),
      advice:
        'The kernels are PTX {required}, and the driver reads up to {found}. Update the NVIDIA driver, or use a ' +
        'build for an older CUDA version.',
      source: 'hashcat/hashcat#2694',
      matches: ["ptxas application ptx input, line 9; fatal: Unsupported .version 7.2; current version is '7.1'"],
      ignores: ['Unsupported .version file'],
    },
    {
      id: 'cuda/nvjitlink-too-old',
      keywords: ['nvJitLink'],
      pattern: /symbol:? __nvJitLink[A-Za-z]+_(?<required>\d+_\d+)/,
      result: problem('installation', 'An older nvJitLink was loaded than this library needs', { rank: 'cause' }),
      advice: `It needs the nvJitLink of CUDA {required} or later. ${oneCuda}`,
      source: 'infiniflow/ragflow#4466',
      matches: ['libcusparse.so.12: undefined symbol: __nvJitLinkAddData_12_1, version libnvJitLink.so.12'],
      ignores: ['Loaded libnvJitLink.so.12'],
    },
    {
      id: 'cuda/driver-lacks-symbol',
      keywords: [
        'undefined symbol: cu',
        'undefined symbol: nvml',
        'symbol lookup for',
        'entry point cu',
        'entry point nvml',
      ],
      pattern: /(?:undefined symbol:|symbol lookup for|entry point) (?:cu(?=[A-Z])|nvml)\w+/,
      result: problem('installation', 'A function of the NVIDIA driver was not found', { rank: 'cause' }),
      advice:
        'Update the NVIDIA driver, or use a build for an older CUDA version. If the driver is current, the build was ' +
        'not linked against it (-lcuda).',
      source: 'pegainfer-project/pegainfer#263',
      matches: ['libggml-cuda.so: undefined symbol: cuMemCreate', 'symbol lookup for cuCtxCreate_v4 failed'],
      ignores: ['addon.node: undefined symbol: curl_easy_init'],
    },
    {
      id: 'cuda/mixed-versions',
      keywords: [
        'undefined symbol',
        'not defined in file',
        'Cannot load symbol',
        'version libcu',
        'version libnv',
        'entry point',
        'Missing symbol',
      ],
      pattern:
        /lib(?:cu(?!rl|ps|rses)|nv|nccl)[\w.-]{1,60}: undefined symbol|(?:undefined symbol:|Cannot load symbol|Missing symbol|entry point) (?:cuda|cublas|cudnn|cusparse|cufft|nvrtc|nccl)[A-Z]|not defined in file lib(?:cu|nv)|version [`']lib(?:cu|nv)[\w.]+' not found/,
      result: problem('installation', 'CUDA libraries of different versions were loaded together', {
        rank: 'unnamed-file',
      }),
      advice: `${oneCuda} cuDNN 8 and 9 do not replace each other, and all parts of cuDNN must be of one release.`,
      source: 'nanoporetech/dorado#166',
      matches: [
        'libcublas.so.11: undefined symbol: cublasLtHSHMatmulAlgoInit, version libcublasLt.so.11',
        'Invalid handle. Cannot load symbol cudnnCreateTensorDescriptor',
      ],
      ignores: ['libcurl.so.4: undefined symbol: nghttp2_option_new'],
    },
    {
      id: 'cudnn/version-mismatch',
      keywords: ['Loaded runtime CuDNN library', 'cuDNN version incompatibility'],
      pattern:
        /Loaded runtime CuDNN library: (?<found>\d+(?:\.\d+)*).{0,60} but source was compiled with:? (?<required>\d+(?:\.\d+)*)|cuDNN version incompatibility/i,
      result: problem('installation', 'The loaded cuDNN does not fit the one that the program was built with', {
        rank: 'cause',
        explains: ['CUDNN_STATUS_INTERNAL_ERROR', 'CUDNN_STATUS_NOT_INITIALIZED'],
      }),
      advice:
        'It needs cuDNN {required}, and loaded {found}. Install that version or a later one of the same major ' +
        'version, and remove other copies from the library path.',
      source: 'tensorflow/tensorflow#39842',
      matches: ['Loaded runtime CuDNN library: 8.0.5 but source was compiled with: 8.1.0.'],
      ignores: ['Loaded cuDNN version 8100'],
    },
    {
      id: 'cuda/unknown-architecture',
      keywords: ['gpu architecture', 'is not defined for option'],
      pattern:
        /Unsupported gpu architecture '(?:compute|sm)_(?<sm>\d+)|Value 'sm_(?<sm2>\d+)[af]?' is not defined for option/,
      result: problem('compilation', 'This CUDA toolkit does not know that GPU architecture', { rank: 'cause' }),
      advice:
        '{sm} needs CUDA {firstToolkit} or later. {sm} needs CUDA {lastToolkit} or earlier. Install such a toolkit ' +
        'and point CUDACXX at its nvcc, or set CMAKE_CUDA_ARCHITECTURES to architectures that this one knows.',
      source: 'ggml-org/llama.cpp#13271',
      matches: ["nvcc fatal   : Unsupported gpu architecture 'compute_120'"],
      ignores: ["nvcc warning : The 'compute_35' architectures are deprecated"],
    },
    {
      id: 'cuda/no-kernel-image',
      keywords: ['no kernel image'],
      pattern: /no kernel image is available/,
      facts: [/\bsm_(?<sm>\d{2,3})/, /compute capability:? (?<sm>\d+\.\d)/],
      result: status('cudart', 'cudaErrorNoKernelImageForDevice', { shared: true }),
      advice: toolkitForThisGpu,
      source: 'NVIDIA/cuda-samples#170',
      matches: ['no kernel image is available for execution on the device (sm_120)'],
      ignores: ['no kernel image was found in /boot'],
    },
    {
      id: 'nvrtc/invalid-option',
      keywords: ['nvrtc: error'],
      pattern: /nvrtc: error: (?:invalid value for|unrecognized option) -/,
      result: status('nvrtc', 'NVRTC_ERROR_INVALID_OPTION'),
      advice: 'With a new GPU, update the package that brings NVRTC, such as PyTorch.',
      source: 'NVRTC 13.2',
      matches: ['nvrtc: error: invalid value for --gpu-architecture (-arch)'],
      ignores: ['nvrtc: warning: invalid value for --std'],
    },
    {
      id: 'nvrtc/builtins',
      keywords: ['nvrtc: error'],
      pattern: /nvrtc: error: failed to load builtins/,
      result: status('nvrtc', 'NVRTC_ERROR_BUILTIN_OPERATION_FAILURE'),
      source: 'NVRTC 13.2',
      matches: ['nvrtc: error: failed to load builtins for compute_89.'],
      ignores: ['python: failed to load builtins'],
    },
    {
      id: 'cusparse/illegal-value',
      keywords: ['On entry to cusparse'],
      pattern: /On entry to cusparse\w+.{0,200} had an illegal value/,
      result: status('cusparse', 'CUSPARSE_STATUS_INVALID_VALUE'),
      source: 'cuSPARSE 12.7',
      matches: [' ** On entry to cusparseSpMV() parameter number 4 (vecX) had an illegal value: NULL pointer'],
      ignores: [' ** On entry to DGEMM  parameter number 3 had an illegal value'],
    },
    {
      id: 'cublas/illegal-value',
      keywords: ['On entry to cublas'],
      pattern: /On entry to cublas\w+.{0,200} had an illegal value/,
      result: status('cublas', 'CUBLAS_STATUS_INVALID_VALUE'),
      source: 'cuBLAS 13.3',
      matches: [' ** On entry to cublasGemmEx parameter number 9 had an illegal value'],
      ignores: [' ** On entry to DGEMM  parameter number 3 had an illegal value'],
    },
    {
      id: 'jetson/out-of-memory',
      keywords: ['NvMapMemAlloc'],
      pattern: /NvMapMemAlloc\w*: (?:\d+ )?error 12\b/,
      result: problem('out-of-memory', "The Jetson's GPU could not get memory", { rank: 'report' }),
      advice:
        'The GPU shares system memory and cannot use swap, so close other programs, drop the page cache, or use a ' +
        'smaller model.',
      source: "NVIDIA's Jetson Linux",
      matches: ['NvMapMemAllocInternalTagged: 1075072515 error 12'],
      ignores: ['NvMapMemAllocInternalTagged: 1075072515 error 0'],
    },
    {
      id: 'loader/cuda-driver',
      keywords: ['CUDA driver library cannot', 'dynamically load CUDA'],
      pattern: /CUDA driver library cannot be found|could not dynamically load CUDA/i,
      result: missingLibrary('libcuda.so.1'),
      source: 'FFmpeg 5.1',
      matches: ['[AVHWDeviceContext @ 0x55c63ace3780] Could not dynamically load CUDA'],
      ignores: ['The CUDA driver library cannot be older than the runtime'],
    },
    cannotLoad('nvml', ['NVML', 'NVIDIA management'], 'libnvidia-ml.so.1', 'could not load NVML library'),
    cannotLoad('opencl', ['OpenCL'], 'libOpenCL.so.1', 'failed to find the OpenCL runtime library'),
    cannotLoad('vulkan', ['Vulkan'], 'libvulkan.so.1', 'Failed to load Vulkan library'),
    cannotLoad('toolkit', TOOLKIT, undefined, 'Error: Unable to load nvrtc: -1'),
    {
      id: 'loader/no-working-opencl',
      keywords: ['no working opencl'],
      pattern: /no working opencl library/i,
      result: missingLibrary('libOpenCL.so.1'),
      source: 'darktable-org/darktable',
      matches: ['[opencl_init] no working opencl library found'],
      ignores: ['[opencl_init] opencl library found'],
    },
    {
      id: 'loader/toolkit-not-found',
      keywords: ['library not found', 'library cannot be found', 'libNVVM', 'cudaGetErrorString symbol'],
      pattern:
        /\b(?:cu(?:blas|dart|dnn|fft|rand|solver|sparse) library|libNVVM) (?:not|cannot be) found|cudaGetErrorString symbol not found/i,
      result: missingLibrary(),
      source: 'numba/numba',
      matches: ['libNVVM cannot be found', 'cudaSetDevice() failed: cudaGetErrorString symbol not found.'],
      ignores: ['zlib library not found'],
    },
  ],
};
