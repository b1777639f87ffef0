import { problem, type ToolRecords } from './rule';
import { otherVersion } from './shared';

const SOURCE = 'ggml-org/llama.cpp src';

const newerBuild =
  'The llama.cpp build does not include this GPU. Update the package or app for a new GPU. For one older than the ' +
  'RTX 20 series use a CUDA 12 build, because CUDA 13 dropped them. The Vulkan build runs on any GPU.';
const newerDriver = `Update the NVIDIA driver, which is older than the CUDA version of this llama.cpp build.`;

export const llamaCpp: ToolRecords = {
  title: 'llama.cpp',
  recognisedBy:
    /llama[_.-](?:cpp|init|model|new|kv|context|server|addon|decode)|llama runner|ollama|ggml[_-]|\.gguf\b/i,
  advice: {
    'out-of-memory':
      'Lower the context length (`contextSize` in node-llama-cpp, -c in llama.cpp, num_ctx in Ollama) or the batch ' +
      'size, or put fewer layers on the GPU (`gpuLayers`, -ngl, num_gpu). Otherwise use a smaller model or a ' +
      'stronger quantisation, unload other models, run fewer contexts at once, or use the CPU.',
    'kernel-fault':
      "The fault is in llama.cpp's kernels, so update the package and the GPU driver. Then try without flash " +
      `attention, with a smaller batch, and with one evaluation at a time.`,
    VK_ERROR_DEVICE_LOST:
      'Update the GPU driver, and lower the batch size or the GPU layers, because the system resets a GPU whose work ' +
      'takes too long.',
    cudaErrorNoKernelImageForDevice: newerBuild,
    CUDA_ERROR_NO_BINARY_FOR_GPU: newerBuild,
    CUBLAS_STATUS_ARCH_MISMATCH: newerBuild,
    cudaErrorInvalidKernelImage: newerDriver,
    cudaErrorUnsupportedPtxVersion: newerDriver,
    CUBLAS_STATUS_NOT_INITIALIZED:
      'Put fewer layers on the GPU or lower the context length, so that cuBLAS has memory to start in.',
  },
  workaround:
    'To get going, use another back end, such as Vulkan or CUDA, or the CPU (`gpu: false` in node-llama-cpp, -ngl ' +
    `0 in llama.cpp, or a CPU runtime in an app). ${otherVersion}`,
  rules: [
    {
      id: 'llama/context-too-large',
      keywords: ['failed to allocate', 'llama_kv_cache_init'],
      pattern:
        /failed to allocate (?:buffer for (?:kv|rs) cache|compute (?:pp |tg )?buffers)|llama_kv_cache_init\(\) failed/,
      unless: /failed to allocate CPU\w* buffer|ggml_backend_cpu_\w+: failed/,
      result: problem('out-of-memory', 'The context does not fit in memory', { rank: 'report' }),
      advice: 'The KV cache grows with the context length, and the compute buffers with it and the batch size.',
      source: 'ggml-org/llama.cpp#18160',
      matches: ['llama_init_from_model: failed to allocate buffer for kv cache'],
      ignores: ['failed to allocate CPU buffer of size 1024\nllama_init: failed to allocate compute buffers'],
    },
    {
      id: 'llama/model-too-large',
      keywords: ['error loading model'],
      pattern: /error loading model: (?:unable to allocate backend buffer|failed to allocate buffer)/,
      result: problem('out-of-memory', 'The model does not fit in memory', { rank: 'report' }),
      source: 'ollama/ollama#5958',
      matches: ['llama_model_load: error loading model: unable to allocate backend buffer'],
      ignores: ['llama_model_load: error loading model: invalid magic'],
    },
    {
      id: 'llama/cpu-only',
      keywords: ['no usable GPU found', 'GPU offload'],
      pattern: /no usable GPU found|not compiled with GPU offload support|compiled without support for GPU offload/,
      result: problem('no-device', 'llama.cpp has no GPU back end, and runs on the CPU', { rank: 'fallback' }),
      advice:
        'Use a build for your GPU (CUDA, Vulkan, ROCm or Metal). If this is one, its back end did not load: check ' +
        'the driver, and for CUDA that the runtime and cuBLAS are on the library path.',
      source: 'ggml-org/llama.cpp#22748',
      matches: ['warning: no usable GPU found, --gpu-layers option will be ignored'],
      ignores: ['usable GPU found'],
    },
    {
      id: 'llama/no-such-device',
      keywords: ['invalid value for main_gpu', 'invalid device:'],
      pattern:
        /invalid value for main_gpu: (?<device>\d+)|invalid device: (?:CUDA|Vulkan|ROCm|MTL|SYCL)(?<device2>\d+)/,
      result: problem('no-device', 'The GPU that was chosen is not among those that llama.cpp found', {
        rank: 'cause',
      }),
      advice:
        'Clear the choice of GPU, or take one that `llama-server --list-devices` lists. If it lists none, the GPU ' +
        'back end did not load.',
      source: SOURCE,
      matches: [
        'invalid value for main_gpu: 1 (available devices: 1)',
        'error while handling argument "--device": invalid device: CUDA0',
      ],
      ignores: ['invalid device: /dev/sdb'],
    },
    {
      id: 'llama/no-layers-on-gpu',
      keywords: ['offloaded 0'],
      pattern: /offloaded 0\/\d+ layers to GPU/,
      result: problem('no-device', "None of the model's layers is on the GPU", { rank: 'warning' }),
      advice:
        'Unless that is intended, raise the GPU layers (`gpuLayers`, -ngl, num_gpu). Where they are chosen to fit, ' +
        'free GPU memory or lower the context length.',
      source: SOURCE,
      matches: ['load_tensors: offloaded 0/33 layers to GPU'],
      ignores: ['load_tensors: offloaded 10/33 layers to GPU'],
    },
    {
      id: 'llama/needs-flash-attention',
      keywords: ['requires flash'],
      pattern: /V cache.{0,40} requires flash.?att/i,
      result: problem('invalid-usage', 'A quantised V cache needs flash attention'),
      advice: 'Turn flash attention on, or use an f16 cache where the GPU or the model does not support it.',
      source: 'ggml-org/llama.cpp#10378',
      matches: ['llama_new_context_with_model: V cache quantization requires flash_attn'],
      ignores: ['This page requires Flash'],
    },
  ],
};
