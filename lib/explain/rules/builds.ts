import { nothing, problem, type ToolRecords } from './rule';
import { withDigit } from './shared';

const CUDA_GUIDE = 'withcatai/node-llama-cpp docs/guide/CUDA.md';

const cause = { rank: 'cause' } as const;

export const builds: ToolRecords = {
  title: 'nvcc, CMake and make',
  rules: [
    {
      id: 'build/exit-status',
      keywords: withDigit('] Error #'),
      pattern: /make(?:\.exe)?(?:\[\d+\])?: (?:\*\*\* )?\[[^\]]{1,400}\] Error [1-9]\d*(?: \(ignored\))?\s*(?:$|")/,
      result: nothing,
      source: 'GNU Make 4.3',
      matches: ['make: *** [Makefile:2: cuda] Error 2'],
      ignores: ['make: CUDA error 2'],
    },
    {
      id: 'build/no-cuda-toolset',
      keywords: ['No CUDA toolset found'],
      pattern: /No CUDA toolset found/,
      result: problem('compilation', "Visual Studio lacks CUDA's build extensions", cause),
      advice:
        'Install the CUDA Toolkit again after Visual Studio, with its Visual Studio integration. For the Build ' +
        'Tools, ' +
        "copy the files in the toolkit's extras\\visual_studio_integration\\MSBuildExtensions into " +
        'MSBuild\\Microsoft\\VC\\v170\\BuildCustomizations.',
      source: 'withcatai/node-llama-cpp#122',
      matches: ['  No CUDA toolset found.'],
      ignores: ['CUDA toolset found'],
    },
    {
      id: 'build/no-architecture',
      keywords: ['no GPU was detected', 'compute_No', 'compute_native', 'CUDA_ARCHITECTURES'],
      pattern:
        /set to "native", but no GPU was detected|architecture 'compute_(?:No|native)|CUDA_ARCHITECTURES (?:is empty for target|must be (?:non-empty|valid))/,
      result: problem('compilation', 'CMake cannot tell which GPU to build for', cause),
      advice: "Set CMAKE_CUDA_ARCHITECTURES (or CUDAARCHS) to the GPU's compute capability, such as 86.",
      source: 'apache/tvm#16335',
      matches: ['CUDA_ARCHITECTURES is set to "native", but no GPU was detected.'],
      ignores: ['-- Using CUDA_ARCHITECTURES: 86'],
    },
    {
      id: 'build/no-nvcc',
      keywords: [
        'nvcc',
        'CUDA Toolkit not found',
        'CMAKE_CUDA_COMPILER',
        'CUDA compiler identification',
        'default CUDA architecture',
        'Could NOT find CUDA',
        'cuBLAS not found',
        'cuda_runtime.h',
        'cuda.h',
      ],
      pattern:
        /(?:Could not|Failed to) find [`']?nvcc|nvcc: (?:command )?not found|CUDA Toolkit not found|No CMAKE_CUDA_COMPILER could be found|CUDA compiler identification is unknown|Failed to detect a default CUDA architecture|Could NOT find CUDA|cuBLAS not found|\b(?:cuda|cuda_runtime)\.h'?(?:: No such file| file not found)/,
      result: problem('compilation', 'The build cannot find a working CUDA Toolkit', cause),
      advice:
        'Install the CUDA Toolkit, which the driver does not include, and set CUDA_PATH to its folder and CUDACXX to ' +
        'its nvcc. To do without it, use a prebuilt, Vulkan or CPU build (NODE_LLAMA_CPP_GPU=vulkan or false for ' +
        'node-llama-cpp).',
      source: CUDA_GUIDE,
      matches: ['-- Could not find nvcc, please set CUDAToolkit_ROOT.', 'No CMAKE_CUDA_COMPILER could be found.'],
      ignores: ['-- The CUDA compiler identification is NVIDIA 12.4.131', '`nvcc` not found. Assuming CUDA 12.'],
    },
    {
      id: 'build/host-compiler',
      keywords: [
        'unsupported GNU version',
        'unsupported Microsoft Visual Studio',
        'unsupported clang version',
        'expected CUDA',
      ],
      pattern:
        /unsupported (?:GNU|Microsoft Visual Studio|clang) version|Unexpected compiler version, expected CUDA (?<required>\d+\.\d)/,
      result: problem('compilation', 'This CUDA toolkit does not support the C++ compiler', cause),
      advice:
        'This compiler needs CUDA {required} or later. Install a newer CUDA Toolkit, or point CUDAHOSTCXX at an ' +
        'older compiler that the message allows.',
      source: 'fireice-uk/xmr-stak#733',
      matches: ['#error -- unsupported GNU version! gcc versions later than 12 are not supported!'],
      ignores: ['supported GNU version'],
    },
    {
      id: 'build/new-glibc',
      keywords: ['incompatible with that of previous function'],
      pattern: /incompatible with that of previous function "(?:cospi|sinpi|rsqrt)f?"/,
      result: problem('compilation', "This CUDA toolkit's headers clash with glibc 2.41 and later", cause),
      advice:
        "Use a newer CUDA Toolkit, or add `noexcept (true)` to these functions in the toolkit's crt/math_functions.h.",
      source: 'opencv/opencv#27111',
      matches: ['error: exception specification is incompatible with that of previous function "cospi"'],
      ignores: ['error: exception specification is incompatible with that of previous function "run"'],
    },
    {
      id: 'build/nvcc-arguments',
      keywords: ['A single input file is required'],
      pattern: /A single input file is required for a non-link phase/,
      result: problem('compilation', 'nvcc was given flags that are meant for another compiler', cause),
      advice:
        "Set CMAKE_GENERATOR_TOOLSET to the CUDA Toolkit's folder. For node-llama-cpp, set " +
        'NODE_LLAMA_CPP_CMAKE_OPTION_CMAKE_GENERATOR_TOOLSET to the value of CUDA_PATH, and build again.',
      source: CUDA_GUIDE,
      matches: ['nvcc fatal   : A single input file is required for a non-link phase when an outputfile is specified'],
      ignores: ['A single input file is required'],
    },
    {
      id: 'build/no-vulkan-sdk',
      keywords: ['Could NOT find Vulkan', 'SPIRV-Headers', 'Vulkan not found', 'glslc not found'],
      pattern: /Could NOT find Vulkan \(|file provided by "SPIRV-Headers"|^\s*(?:-- )?Vulkan not found|glslc not found/,
      result: problem('compilation', 'The build cannot find the Vulkan SDK', cause),
      advice:
        'Install the Vulkan SDK. On Linux, the packages libvulkan-dev, glslc and spirv-headers are enough. To do ' +
        'without it, build for the CPU (NODE_LLAMA_CPP_GPU=false for node-llama-cpp).',
      source: 'ggml-org/llama.cpp#2059',
      matches: ['-- Could NOT find Vulkan (missing: glslc) (found version "1.3.257")'],
      ignores: ['-- Found Vulkan: /usr/lib/libvulkan.so'],
    },
    {
      id: 'build/opencl-headers',
      keywords: ['cl.h', 'opencl.h', 'was not declared', 'undeclared'],
      pattern:
        /CL\/(?:open)?cl\.h'?(?:: No such file| file not found)|error: '(?:CL_[A-Z_]+|cl[A-Z]\w+)' (?:was not declared|undeclared)/,
      result: problem('compilation', 'The OpenCL headers are missing, or too old for this addon', cause),
      advice:
        "Install current OpenCL headers and the loader's development files. On Linux, those are opencl-headers and " +
        'ocl-icd-opencl-dev.',
      source: 'mikeseven/node-webcl#2',
      matches: ['fatal error: CL/cl.h: No such file or directory'],
      ignores: ["error: 'CLOCK_BOOTTIME' was not declared in this scope"],
    },
    {
      id: 'build/cuda-headers',
      keywords: ['was not declared', 'undeclared', 'is undefined'],
      alsoKeywords: ['cuda', 'cudnn', 'cublas', 'cusparse'],
      pattern:
        /error:? (?:\w+: )?(?:identifier )?['‘"](?:CUDNN_|CUBLAS_|CUSPARSE_|CUDA_|cudnn[A-Z]|cublas[A-Z]|cusparse[A-Z]|cuda[A-Z])\w+['’"](?: was not declared|:? undeclared| is undefined)/,
      result: problem('compilation', 'The source is written for another version of CUDA or cuDNN', cause),
      advice:
        'Use a newer release or a maintained fork of the source, or install the CUDA and cuDNN versions that it names.',
      source: 'opendatacam/opendatacam#445',
      matches: [
        'layer.c:286:24: error: ‘CUDNN_CONVOLUTION_FWD_PREFER_FASTEST’ undeclared (first use in this function)',
      ],
      ignores: ["cuda.c:3: error: 'count' undeclared"],
    },
    {
      id: 'build/nvcc-failed',
      keywords: [
        'nvcc fatal',
        'nvcc error',
        '.cu exited with code',
        '__device__ function',
        'detected in the compilation of',
      ],
      pattern:
        /nvcc (?:fatal|error) +:|error: .{0,200}__device__ function|\.cu"{1,2} exited with code [1-9]|\d errors? detected in the compilation of/,
      result: problem('compilation', 'nvcc could not compile the CUDA code', { rank: 'report', vague: true }),
      advice:
        'Read the first error above. The toolkit is often too new or too old for this source, so use the CUDA ' +
        'version that the package names, or build without CUDA.',
      source: 'justadudewhohacks/npm-opencv-build#9',
      matches: ['2 errors detected in the compilation of "norm.cu".'],
      ignores: ['nvcc warning : incompatible redefinition for option'],
    },
  ],
};
