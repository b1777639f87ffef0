import { MODULE_NOT_FOUND } from '../missing-libraries';
import { anyOf } from '../patterns';
import { missingLibrary, problem, status, type ToolRecords } from './rule';
import { otherVersion } from './shared';

const versions =
  'tfjs-node-gpu 4 needs CUDA 11.2 to 11.8 and cuDNN 8 on the library path, and CUDA 12 cannot stand in for them.';
const copyDll =
  "Copy it from the package's deps\\lib folder (or another lib\\napi-v* folder) into the folder that holds " +
  'tfjs_binding.node, or run `npm rebuild` on the package with --build-addon-from-source.';
const allowGrowth =
  'Set TF_FORCE_GPU_ALLOW_GROWTH=true, because TensorFlow otherwise takes nearly all GPU memory at the start and ' +
  'leaves none for cuDNN and cuBLAS.';

export const tensorflow: ToolRecords = {
  title: 'TensorFlow and tfjs-node',
  recognisedBy: /tensorflow|tfjs|stream_executor|dso_loader|cuda_dnn\.cc|cuda_blas\.cc|_bfc\b/i,
  advice: {
    'out-of-memory':
      'Lower the batch size, and free tensors with tf.tidy or dispose, since they are never collected ' +
      `(tf.memory().numTensors shows a leak). ${allowGrowth}`,
    'missing-library': versions,
    CUDA_ERROR_NO_DEVICE: 'TensorFlow goes on with the CPU after this, so a later crash has another cause.',
    CUDNN_STATUS_INTERNAL_ERROR: allowGrowth,
    CUDNN_STATUS_NOT_INITIALIZED: allowGrowth,
    CUBLAS_STATUS_NOT_INITIALIZED: allowGrowth,
  },
  workaround: `To get going, use the CPU with @tensorflow/tfjs-node or the WASM back end. ${otherVersion}`,
  rules: [
    {
      id: 'tfjs/gpu-dlls',
      keywords: ['tfjs_binding.node'],
      pattern: new RegExp(`${anyOf(MODULE_NOT_FOUND)}.{0,400}tfjs-node-gpu.{0,40}tfjs_binding\\.node`, 'i'),
      result: missingLibrary(),
      advice:
        `Windows does not say which DLL is missing. Check first that tensorflow.dll is beside the addon. ${copyDll} ` +
        'Older releases also fail like this unless the bin folders of CUDA and cuDNN are on PATH.',
      source: 'tensorflow/tfjs#1912',
      matches: [
        'Error: The specified module could not be found.\n\\\\?\\C:\\tfjs-node-gpu\\lib\\napi-v8\\tfjs_binding.node',
      ],
      ignores: [
        'Error: The specified module could not be found.\n\\\\?\\C:\\tfjs-node\\lib\\napi-v8\\tfjs_binding.node',
      ],
    },
    {
      id: 'tfjs/tensorflow-dll',
      keywords: ['tfjs_binding.node'],
      pattern: new RegExp(`${anyOf(MODULE_NOT_FOUND)}.{0,400}tfjs_binding\\.node`, 'i'),
      result: missingLibrary(),
      advice:
        `tensorflow.dll is not beside the addon. ${copyDll} The install script does this only for the Node versions ` +
        'that it knows.',
      source: 'tensorflow/tfjs#8354',
      matches: [
        'Error: The specified module could not be found.\n\\\\?\\C:\\app\\tfjs-node\\lib\\napi-v8\\tfjs_binding.node',
      ],
      ignores: ['Loaded module C:\\app\\tfjs-node\\lib\\napi-v8\\tfjs_binding.node'],
    },
    {
      id: 'tfjs/no-addon',
      keywords: ['tfjs_binding.node', 'scripts/install.js gpu'],
      pattern:
        /(?:Error:|ERR!|error) .{0,80}scripts\/install\.js gpu|\(tfjs_binding\.node\) can ?not be found|Cannot find module \S{0,300}tfjs_binding\.node/,
      result: problem('installation', "tfjs-node's addon was not installed", { rank: 'cause' }),
      advice:
        'Run `npm rebuild @tensorflow/tfjs-node --build-addon-from-source` (or tfjs-node-gpu), with install scripts ' +
        'allowed, and with Python and a C++ compiler installed. Keep the package out of any bundle.',
      source: '@tensorflow/tfjs-node 4.22',
      matches: ['The Node.js native addon module (tfjs_binding.node) can not be found at path: /app'],
      ignores: ['Built tfjs_binding.node'],
    },
    {
      id: 'tfjs/no-prebuilt-addon',
      keywords: ['tf-builds/pre-built-binary'],
      pattern: /(?:404|403|not found).{0,120}tf-builds\/pre-built-binary\/\S{0,60}GPU-/i,
      result: problem('installation', 'tfjs-node-gpu has no prebuilt addon for this Node', { rank: 'cause' }),
      advice:
        'Use a Node version that this release knows, or install a C++ compiler and Python so that the addon can be ' +
        'built.',
      source: 'tensorflow/tfjs#2428',
      matches: [
        'response status 404 Not Found on https://storage.googleapis.com/tf-builds/pre-built-binary/napi-v8/4.22.0/GPU-windows-4.22.0.zip',
      ],
      ignores: ['GET https://storage.googleapis.com/tf-builds/pre-built-binary/napi-v8/4.22.0/GPU-windows-4.22.0.zip'],
    },
    {
      id: 'tfjs/unsupported-system',
      keywords: ['Unsupported system: gpu'],
      pattern: /Unsupported system: gpu-\w+-\w+/,
      result: problem('unsupported', 'tfjs-node-gpu has no build for this platform', { rank: 'cause' }),
      advice: 'It exists for Linux and Windows on x64 only. Use @tensorflow/tfjs-node, or the WebGPU or WASM back end.',
      source: '@tensorflow/tfjs-node 4.22',
      matches: ['Error: Unsupported system: gpu-darwin-arm64'],
      ignores: ['Error: Unsupported system: cpu-linux-s390x'],
    },
    {
      id: 'tensorflow/gpu-libraries',
      keywords: ['cannot dlopen some GPU', 'Could not find cuda drivers'],
      pattern: /cannot dlopen some GPU libraries|Could not find cuda drivers on/i,
      result: missingLibrary(),
      advice:
        'TensorFlow could not load a CUDA library, and runs on the CPU. The "Could not load dynamic library" lines ' +
        `above name it. ${versions} On Linux, \`npx gpu-errors doctor\` checks the driver.`,
      source: 'tensorflow/tensorflow',
      matches: ['Cannot dlopen some GPU libraries. Skipping registering GPU devices...'],
      ignores: ['Cannot dlopen some TensorRT libraries.'],
    },
    {
      id: 'tensorflow/out-of-memory',
      keywords: ['OOM when allocating', 'ran out of memory'],
      pattern:
        /OOM when allocating .{0,400}allocator GPU_(?<device>\d+)|Allocator \(GPU_(?<device2>\d+)_bfc\) ran out of memory(?!.{0,200}not a failure)(?: trying to allocate (?<requested>[\d.]+[KMG]iB))?/,
      result: status('cudart', 'cudaErrorMemoryAllocation', { shared: true }),
      source: 'tensorflow/tensorflow#44047',
      matches: ['Allocator (GPU_1_bfc) ran out of memory trying to allocate 6.00GiB'],
      ignores: ['OOM when allocating tensor with shape[8,512] on /device:CPU:0 by allocator cpu'],
    },
    {
      id: 'tensorflow/allocation',
      keywords: ['from device'],
      pattern: /failed to allocate [\d.]+\w{0,3} \((?<requested>\d+) bytes\) from device: CUDA_ERROR_OUT_OF_MEMORY/,
      result: status('cuda', 'CUDA_ERROR_OUT_OF_MEMORY'),
      source: 'tensorflow/tensorflow#30912',
      matches: ['failed to allocate 2.00G (2147483648 bytes) from device: CUDA_ERROR_OUT_OF_MEMORY: out of memory'],
      ignores: ['failed to allocate 2.00G (2147483648 bytes) from device: CUDA_ERROR_NO_DEVICE'],
    },
    {
      id: 'tensorflow/memory-dump',
      keywords: ['Chunks of size'],
      // The allocator lists its chunks only after it has run out.
      pattern: /bfc_allocator\.cc:\d+\] \d+ Chunks of size/,
      context: /GPU/,
      result: problem('out-of-memory', "TensorFlow's allocator is full", { rank: 'report' }),
      source: 'tensorflow/tfjs#7798',
      matches: ['Created device /device:GPU:0\nbfc_allocator.cc:1091] 1 Chunks of size 163584000 totalling 156.01MiB'],
      ignores: ['Sending 4 chunks of size 1024 to the GPU'],
    },
    {
      id: 'tensorflow/copy-failed',
      keywords: ['Dst tensor is not initialized'],
      pattern: /Dst tensor is not initialized/,
      result: problem('out-of-memory', 'A tensor could not be copied to the GPU, which is full', { rank: 'report' }),
      source: 'tensorflow/tensorflow#7025',
      matches: ['Failed copying input tensor in order to run _EagerConst: Dst tensor is not initialized.'],
      ignores: ['Tensor is not initialized'],
    },
    {
      id: 'tensorflow/gpu-too-old',
      keywords: ['minimum required Cuda capability'],
      pattern: /compute capability (?<sm>\d+\.\d)\. The minimum required Cuda capability is (?<required>\d+\.\d)/i,
      result: problem('unsupported', 'The GPU is too old for this TensorFlow, which runs on the CPU', {
        rank: 'cause',
      }),
      advice:
        'This build needs compute capability {required}, and the GPU is {sm}. Use a newer GPU, or build ' +
        'libtensorflow for this one.',
      source: 'tensorflow/tfjs#3574',
      matches: [
        'Ignoring visible gpu device with Cuda compute capability 3.0. The minimum required Cuda capability is 3.5.',
      ],
      ignores: ['Created device /device:GPU:0, compute capability: 8.6'],
    },
    {
      id: 'tensorflow/gpu-too-new',
      keywords: ['not built with CUDA kernel binaries'],
      pattern: /not built with CUDA kernel binaries compatible with compute capability (?<sm>\d+\.\d)/,
      result: problem('unsupported', 'This TensorFlow has no compiled kernels for the GPU', {
        rank: 'warning',
        explains: ['cudaErrorNoKernelImageForDevice', 'cudaErrorInvalidPtx'],
      }),
      advice:
        '{sm} needs a build for CUDA {firstToolkit} or later. Until then the driver compiles the kernels at the ' +
        'first ' +
        'start, which can take half an hour: raise CUDA_CACHE_MAXSIZE so that it keeps them.',
      source: 'tensorflow/tensorflow#97387',
      matches: ['TensorFlow was not built with CUDA kernel binaries compatible with compute capability 12.0.'],
      ignores: ['TensorFlow was not built with AVX2'],
    },
    {
      id: 'tensorflow/no-cuda-tools',
      keywords: ['libdevice', 'ptxas', 'perform ptx compilation'],
      pattern:
        /libdevice not found|Can't find libdevice directory|Couldn't (?:invoke|get) ptxas|Failed to launch ptxas|Relying on driver to perform ptx compilation|ptxas (?:too old|exited with non-zero)/,
      result: problem('installation', 'TensorFlow has no usable ptxas or libdevice', {
        rank: 'report',
      }),
      advice:
        'Install a CUDA Toolkit that is new enough for the GPU, put its bin folder on PATH, and set ' +
        "XLA_FLAGS=--xla_gpu_cuda_data_dir= to the toolkit's folder.",
      source: 'tensorflow/tensorflow#60254',
      matches: ['INTERNAL: libdevice not found at ./libdevice.10.bc'],
      ignores: ['ptxas info : Used 32 registers'],
    },
    {
      id: 'tensorflow/no-driver',
      keywords: ['kernel driver does not appear', 'no NVIDIA GPU device is present'],
      pattern: /kernel driver does not appear to be running|no NVIDIA GPU device is present/,
      result: problem('no-device', 'No NVIDIA driver is running, so TensorFlow runs on the CPU', { rank: 'fallback' }),
      advice:
        'Install the NVIDIA driver, or start the container with `--gpus all`. Without a GPU, use ' +
        '@tensorflow/tfjs-node.',
      source: 'tensorflow/tensorflow#41785',
      matches: [
        'kernel driver does not appear to be running on this host (box): /proc/driver/nvidia/version does not exist',
      ],
      ignores: ['kernel reported version is: 535.54.3'],
    },
    {
      id: 'tensorflow/no-platform',
      keywords: ['registered platform with id'],
      pattern: /could not find registered platform with id/,
      result: problem('unsupported', 'This TensorFlow build lacks a platform that the model asks for', {
        rank: 'report',
      }),
      advice: 'Run this model on the CPU. If it has parts for XLA, try exporting it without jit_compile.',
      source: 'nextcloud/recognize#1382',
      matches: ['NOT_FOUND: could not find registered platform with id: 0x750799c7fae4'],
      ignores: ['Registered platform with id 3'],
    },
    {
      id: 'tensorflow/library-start',
      keywords: [
        'Failed to get convolution algorithm',
        'launch failed',
        'DNN library',
        'without BLAS support',
        'No algorithm worked',
      ],
      pattern:
        /Failed to get convolution algorithm|No algorithm worked|Blas x?S?GEM\w+ launch failed|DNN library (?:is not found|initialization failed)|without BLAS support/,
      result: problem('unknown', 'TensorFlow could not use cuDNN or cuBLAS', { rank: 'report' }),
      advice: `${allowGrowth} Then check the lines above for a missing or mismatched library. ${versions}`,
      source: 'tensorflow/tensorflow#47530',
      matches: [
        'Failed to get convolution algorithm. This is probably because cuDNN failed to initialize',
        'Blas GEMM launch failed',
      ],
      ignores: ['Browser launch failed'],
    },
    {
      id: 'tfjs/back-end-failed',
      keywords: ['of backend', 'not found in registry'],
      pattern:
        /(?:Initiali[sz]ation|Registration) of backend (?:webgl|webgpu|humangl) failed|Backend name '(?:webgl|webgpu)' not found in registry/,
      result: problem('no-device', "tfjs's GPU back end is not there, or did not start", { rank: 'fallback' }),
      advice:
        "Import the back end's package, in the same version as tfjs-core, and await tf.ready(). The runtime must " +
        'offer WebGL or WebGPU, with hardware acceleration on, and plain Node has neither. Otherwise use tfjs-node ' +
        'or the WASM back end.',
      source: 'tensorflow/tfjs#3368',
      matches: ['Initialization of backend webgpu failed'],
      ignores: ['Initialization of backend wasm failed'],
    },
    {
      id: 'tfjs/tensor-leak',
      keywords: ['High memory usage in GPU'],
      pattern: /High memory usage in GPU: /,
      result: problem('out-of-memory', 'Tensors are filling GPU memory', { rank: 'warning' }),
      advice: 'They are probably not being freed.',
      source: 'tensorflow/tfjs',
      matches: ['High memory usage in GPU: 1126.44 MB, most likely due to a memory leak'],
      ignores: ['High memory usage in the worker'],
    },
    {
      id: 'tfjs/no-gpu-kernel',
      keywords: ['not registered for backend'],
      pattern: /Kernel '\w+' not registered for backend '(?:webgl|webgpu)'/,
      result: problem('unsupported', "tfjs's GPU back end lacks one of the model's operations"),
      advice:
        'Update all tfjs packages to one version, or use another back end, such as WebGL in place of WebGPU, or WASM.',
      source: 'tensorflow/tfjs#5180',
      matches: ["Error: Kernel 'LogicalAnd' not registered for backend 'webgpu'"],
      ignores: ["Error: Kernel 'Mod' not registered for backend 'wasm'"],
    },
  ],
};
