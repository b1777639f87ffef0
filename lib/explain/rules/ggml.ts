import { problem, type ToolRecords } from './rule';
import { buildForThisGpu, installVulkanDriver, otherVersion, passGpuIn, updateDriver, withDigit } from './shared';

const SOURCE = 'ggml-org/llama.cpp ggml/src';

/** The tensor library under llama.cpp and whisper.cpp. Where one of those shows, its advice on memory counts. */
export const ggml: ToolRecords = {
  title: 'ggml',
  workaround: `To get going, use another back end or the CPU. ${otherVersion}`,
  advice: {
    'out-of-memory':
      'Lower the context length, put fewer layers on the GPU, or use a smaller model, and close other programs that ' +
      'hold GPU memory.',
  },
  rules: [
    {
      id: 'ggml/address-space',
      keywords: ['cuMemAddressReserve'],
      pattern: /cuMemAddressReserve(?:\(&pool_addr| fail)/,
      result: problem('out-of-memory', 'ggml could not reserve address space for its memory pool', { fatal: true }),
      advice:
        "This call reserves addresses and no memory, so first lift any limit on the process's virtual memory. " +
        'Otherwise build with GGML_CUDA_NO_VMM=ON (NODE_LLAMA_CPP_CMAKE_OPTION_GGML_CUDA_NO_VMM=ON in ' +
        'node-llama-cpp), or use the Vulkan build.',
      source: 'withcatai/node-llama-cpp#580',
      matches: ['  cuMemAddressReserve(&pool_addr, CUDA_POOL_VMM_MAX_SIZE, 0, 0, 0)'],
      ignores: ['cuMemAddressReserve returned 0'],
    },
    {
      id: 'ggml/pinned-memory',
      keywords: ['of pinned memory'],
      pattern: /failed to allocate (?:[\d.,]+ ?Mi?B) of pinned memory/,
      result: problem('out-of-memory', 'Page-locked host memory ran out', { rank: 'warning' }),
      advice:
        'This is system memory, and ggml goes on with ordinary memory, somewhat slower. Set GGML_CUDA_NO_PINNED=1 ' +
        'to skip the attempt.',
      source: 'ggml-org/llama.cpp#1735',
      matches: ['ggml_cuda_host_malloc: failed to allocate 1900.00 MiB of pinned memory: out of memory'],
      ignores: ['allocated 64 MiB of pinned memory'],
    },
    {
      id: 'ggml/buffer-too-large',
      keywords: ['Requested buffer size exceeds'],
      pattern: /Requested buffer size exceeds device (?:buffer size|memory allocation) limit/,
      result: problem('out-of-memory', 'One buffer is larger than the Vulkan driver allows'),
      advice: 'The limit is for one allocation, often 2 or 4 GiB, so free memory does not help. Lower the batch size.',
      source: 'ggml-org/llama.cpp#18160',
      matches: ['ggml_vulkan: Requested buffer size exceeds device buffer size limit: ErrorOutOfDeviceMemory'],
      ignores: ['Requested buffer size exceeds the file'],
    },
    {
      id: 'ggml/out-of-memory',
      keywords: ['MiB on device', 'memory allocation of size', 'to allocate', "can't allocate", 'allocating vulkan'],
      pattern:
        /allocating (?<requested>[\d.]+ MiB) on device (?<device>\d+): \w+ failed: out of memory|(?:Device m|ggml_vulkan: M)emory allocation of size (?<requested2>\d+) failed|(?:failed|unable) to allocate (?:CUDA|Vulkan|ROCm|Metal|MTL|SYCL|OpenCL)(?<device2>\d+)? buffer(?: of size (?<requested3>\d+))?|failed to allocate buffer, size = +(?<requested4>[\d.]+ MiB)|can't allocate (?<requested5>\d+) Bytes of memory on device|Error allocating vulkan memory/,
      result: problem('out-of-memory', 'GPU memory ran out'),
      source: 'ggml-org/llama.cpp#15256',
      matches: [
        'ggml_backend_cuda_buffer_type_alloc_buffer: allocating 4096.00 MiB on device 1: cudaMalloc failed: out of memory',
        'ggml_vulkan: Device memory allocation of size 2147483648 failed.',
        'llama_model_load: error loading model: unable to allocate Vulkan0 buffer',
        'ggml_backend_metal_buffer_type_alloc_buffer: error: failed to allocate buffer, size =  9216.02 MiB',
      ],
      ignores: ['allocating 64.00 MiB on device 0', 'unable to allocate CPU buffer'],
    },
    {
      id: 'ggml/no-device-code',
      keywords: ['no device code compatible'],
      pattern: /has no device code compatible with CUDA arch (?<sm>\d{2,3})0\b/,
      result: problem('unsupported', 'The build has no kernel for this GPU', {
        fatal: true,
        rank: 'cause',
        explains: ['cudaErrorLaunchFailure'],
      }),
      advice: `${buildForThisGpu} The Vulkan build runs on any GPU.`,
      source: SOURCE,
      matches: ['ERROR: CUDA kernel mul_mat_q has no device code compatible with CUDA arch 610. ggml-cuda.cu was'],
      ignores: ['has device code compatible with CUDA arch 610'],
    },
    {
      id: 'ggml/abort',
      keywords: ['ROCm error', ...withDigit('# CUDA error'), ...withDigit('ggml-cuda.cu:#')],
      pattern:
        /(?:ggml-cuda[\w./\\-]{0,40}\.cuh?|llama\.cpp abort):\d+:? (?:!")?(?:CUDA|ROCm) error|CUDA error\W{1,3}(?:at |in )?\S{0,300}ggml-cuda\.cu:\d+\W{0,3}(?:$|")/,
      result: problem('unknown', 'A GPU call failed, and ggml aborted the process', { fatal: true, rank: 'report' }),
      advice:
        'The number is a source line, and the status is in the log lines that ggml writes just before, which an ' +
        'abort often loses. To get it, rerun with CUDA_LOG_FILE=stderr (a driver for CUDA 12.9 or later), or with ' +
        '`debug: true` in getLlama. The usual causes are a full GPU (lower the context length or the GPU layers), ' +
        'several contexts evaluating at once, and a build or driver that is too old for the GPU. The Vulkan back ' +
        "end (`gpu: 'vulkan'`) or the CPU avoids it.",
      source: 'withcatai/node-llama-cpp#598',
      matches: ['ggml-cuda.cu:111: CUDA error', 'GGML_ASSERT: ggml-cuda.cu:255: !"CUDA error"'],
      ignores: ['kernels/attention.cu:700: CUDA error'],
    },
    {
      id: 'ggml/no-cuda',
      keywords: ['failed to initialize CUDA', 'failed to initialize ROCm', 'no CUDA devices found'],
      pattern: /ggml_\w+: (?:failed to initialize (?:CUDA|ROCm)|no CUDA devices found)/,
      result: problem('no-device', 'ggml could not start its GPU back end, and runs on the CPU', { rank: 'fallback' }),
      advice: `Update the GPU driver and reboot, since it may be older than this build needs. ${passGpuIn}`,
      source: 'withcatai/node-llama-cpp docs/guide/CUDA.md',
      matches: ['ggml_cuda_init: failed to initialize CUDA: (null)'],
      ignores: ['ggml_cuda_init: found 1 CUDA devices:'],
    },
    {
      id: 'ggml/no-vulkan-device',
      keywords: ['ggml_vulkan'],
      pattern: /ggml_vulkan: (?:No devices found|Error: No devices|Found 0 Vulkan devices|Warning: Device type is CPU)/,
      result: problem('no-device', 'Vulkan offers no GPU, so ggml runs on the CPU', { rank: 'fallback' }),
      advice: installVulkanDriver,
      source: SOURCE,
      matches: ['ggml_vulkan: No devices found.', 'ggml_vulkan: Warning: Device type is CPU. This is probably not'],
      ignores: ['ggml_vulkan: Found 1 Vulkan devices:'],
    },
    {
      id: 'ggml/vulkan-too-old',
      keywords: ['Vulkan 1.', '16-bit storage', 'Shared memory size too small', 'Vulkan device is not supported'],
      pattern:
        /Vulkan (?<required>1\.\d) (?:required|is not supported)|does not support 16-bit storage|Shared memory size too small for matrix|Vulkan device is not supported/,
      result: problem('unsupported', 'The GPU or its Vulkan driver lacks a feature that ggml needs', { rank: 'cause' }),
      advice: `It needs Vulkan {required}. ${updateDriver} GGML_VK_VISIBLE_DEVICES picks another GPU.`,
      source: 'ggml-org/llama.cpp#27723',
      matches: [
        'ggml_vulkan: Error: Vulkan 1.2 required.',
        'ggml_vulkan: device Vulkan0 does not support 16-bit storage.',
      ],
      ignores: ['Vulkan 1.3 is supported'],
    },
    {
      id: 'ggml/vulkan-pipeline',
      keywords: ['Compute pipeline creation failed'],
      pattern: /ggml_vulkan: Compute pipeline creation failed/,
      result: problem('compilation', "The Vulkan driver could not compile one of ggml's shaders", {
        explains: ['VK_ERROR_UNKNOWN', 'VK_ERROR_INITIALIZATION_FAILED'],
      }),
      advice: `${updateDriver} Then update the package, and try without flash attention.`,
      source: 'ggml-org/llama.cpp#28342',
      matches: ['ggml_vulkan: Compute pipeline creation failed for mul_mat_vec_bf16_f32_f32'],
      ignores: ['ggml_vulkan: Compiling shaders'],
    },
    {
      id: 'ggml/metal-working-set',
      keywords: ['recommended max working set size'],
      pattern: /allocated size is greater than the recommended max working set size/,
      result: problem('out-of-memory', 'The model needs more memory than macOS lets the GPU use', { rank: 'report' }),
      source: SOURCE,
      matches: ['warning: current allocated size is greater than the recommended max working set size'],
      ignores: ['ggml_metal_init: recommendedMaxWorkingSetSize  = 22906.50 MB'],
    },
    {
      id: 'ggml/vulkan-device-index',
      keywords: ['in GGML_VK_VISIBLE_DEVICES'],
      pattern: /Invalid device index (?<device>\d+) in GGML_VK_VISIBLE_DEVICES/,
      result: problem('no-device', 'GGML_VK_VISIBLE_DEVICES names a device that is not there', { rank: 'cause' }),
      advice: 'Unset it, or give an index that `vulkaninfo --summary` lists.',
      source: SOURCE,
      matches: ['ggml_vulkan: Invalid device index 2 in GGML_VK_VISIBLE_DEVICES.'],
      ignores: ['Using device 0 in GGML_VK_VISIBLE_DEVICES'],
    },
    {
      id: 'ggml/metal-exit',
      keywords: ['rsets'],
      pattern: /GGML_ASSERT\(.{0,8}rsets->data count\]? == 0/,
      result: problem('invalid-usage', 'The process exited while a model still held Metal buffers', {
        fatal: true,
        rank: 'exit',
      }),
      advice:
        'Dispose of the contexts, the models and the Llama instance before the process exits, or set ' +
        'GGML_METAL_NO_RESIDENCY=1 before it starts. It only follows the exit, so an error above it is the real ' +
        'failure.',
      source: 'tobi/qmd#274',
      matches: ['ggml-metal-device.m:608: GGML_ASSERT([rsets->data count] == 0) failed'],
      ignores: ['ggml_metal_rsets_init: creating a residency set collection'],
    },
    {
      id: 'ggml/metal-source-missing',
      keywords: ['ggml-metal.metal', 'ggml-common.h'],
      pattern: /(?:find|file) \W?ggml-metal\.metal\W{0,2}(?: falling back| couldn)|'ggml-common\.h' file not found/,
      result: problem('installation', "ggml cannot find its Metal shaders' source", { rank: 'cause' }),
      advice:
        'Set GGML_METAL_PATH_RESOURCES to the folder that holds ggml-metal.metal, outside app.asar, or build with ' +
        'GGML_METAL_EMBED_LIBRARY=ON.',
      source: SOURCE,
      matches: [
        'ggml_metal_init: error: could not use bundle path to find ggml-metal.metal, falling back to trying cwd',
      ],
      ignores: ["ggml_metal_init: loading '/app/ggml-metal.metal'"],
    },
    {
      id: 'ggml/metal-compile',
      keywords: ['ggml_metal'],
      pattern:
        /ggml_metal_\w+: (?:error compiling source|(?:error: )?.{0,40}MTLLibraryErrorDomain|.{0,20}failed to (?:compile pipeline|(?:create|initialize the Metal) library))/,
      result: problem('compilation', "Metal could not compile ggml's shaders", { rank: 'cause' }),
      advice:
        'Update the package and macOS, since their Metal versions do not fit. With macOS 26 or an M5, set ' +
        `GGML_METAL_TENSOR_DISABLE=1.`,
      source: 'ggml-org/whisper.cpp#3722',
      matches: [
        'ggml_metal_library_init_from_source: error compiling source',
        'ggml_metal_library_init: error: Error Domain=MTLLibraryErrorDomain Code=3',
      ],
      ignores: ['ggml_metal_library_init: using embedded metal library'],
    },
    {
      id: 'ggml/no-metal',
      keywords: ['ggml_metal', 'ggml_backend_metal', 'initialize Metal backend'],
      pattern:
        /ggml_(?:backend_)?metal_\w+: error: failed to (?:create command queue|allocate context)|ggml_backend_metal_init\(\) failed|failed to initialize Metal backend/,
      result: problem('no-device', 'ggml could not start Metal', { rank: 'report' }),
      advice:
        'A sandbox, a system service and a virtual machine often have no access to the GPU, and Intel Macs are not ' +
        `supported. Run it in a user's session.`,
      source: 'openclaw/openclaw#44202',
      matches: ['ggml_metal_init: error: failed to create command queue'],
      ignores: ['ggml_metal_init: allocating'],
    },
    {
      id: 'ggml/metal-command-failed',
      keywords: ['command buffer'],
      pattern: /command buffer \d+ failed with status \d|error state from a previous command buffer failure/,
      result: problem('unknown', 'Metal refused or aborted the work', { fatal: true, rank: 'report' }),
      advice:
        'This is usually a lack of memory, so use a smaller model or context length, or fewer GPU layers. The next ' +
        'log line has the reason. Create the context again afterwards.',
      source: 'ggml-org/llama.cpp#7010',
      matches: ['ggml_metal_graph_compute: command buffer 6 failed with status 5'],
      ignores: ['command buffer 6 completed with status 4'],
    },
    {
      id: 'ggml/no-back-end',
      keywords: ['no backends are loaded', 'failed to load', 'incompatible API version'],
      pattern:
        /no backends are loaded|(?:load_backend|ggml_backend_load_best): failed to load \S{0,300}ggml-(?:cuda|vulkan|hip|metal|sycl)|backend from \S{1,300} incompatible API version/,
      result: problem('installation', "ggml could not load a back end's library", { rank: 'report' }),
      advice:
        'Reinstall, so that the ggml libraries are of one version and lie together, outside app.asar. A CUDA back ' +
        'end also needs the CUDA runtime and cuBLAS on the library path. On Linux, ' +
        '`npx gpu-errors doctor --scan node_modules` names what it lacks.',
      source: SOURCE,
      matches: [
        'llama_model_load_from_file_impl: no backends are loaded.',
        'load_backend: failed to load C:\\app\\ggml-cuda.dll',
      ],
      ignores: ['load_backend: loaded CUDA backend from /app/libggml-cuda.so'],
    },
    {
      id: 'ggml/unsupported-operation',
      keywords: ['cannot run the operation', 'op not supported', 'unsupported op'],
      pattern:
        /in a buffer \(\w+\) that cannot run the operation|ggml\w*: (?:error: )?(?:op not supported|unsupported op)/,
      result: problem('unsupported', 'The GPU back end cannot run an operation of this model', { fatal: true }),
      advice: `Update the package. Try an f16 KV cache, a smaller context length, and no flash attention.`,
      source: SOURCE,
      matches: ['pre-allocated tensor (cache_k_l0) in a buffer (Vulkan0) that cannot run the operation (SET_ROWS)'],
      ignores: ['This user cannot run the operation'],
    },
    {
      id: 'ggml/back-end-assertion',
      keywords: ['GGML_ASSERT', 'fatal error'],
      pattern:
        /ggml-(?:cuda|vulkan|metal|sycl|webgpu|opencl)[\w./\\-]{0,60}:\d+: (?:GGML_ASSERT\(|fatal error)|GGML_ASSERT\(\w+->(?:webgpu|vk)_|GGML_ASSERT: \S{0,300}ggml-(?:cuda|vulkan|metal)/,
      result: problem('internal', "An assertion failed in one of ggml's GPU back ends", {
        fatal: true,
        rank: 'report',
      }),
      advice:
        'Update the package, since the back end met a case that it does not handle. Try without flash attention, ' +
        `with a smaller batch, or with another back end.`,
      source: SOURCE,
      matches: ['ggml-cuda/fattn.cu:117: fatal error', 'ggml-vulkan.cpp:5421: GGML_ASSERT(ne > 0) failed'],
      ignores: ['ggml.c:5421: GGML_ASSERT(ne > 0) failed'],
    },
    {
      id: 'ggml/back-end-failed',
      keywords: ['ggml_vulkan', 'ggml_vk', 'ggml_metal', 'ggml_opencl', 'ggml_sycl'],
      pattern: /ggml_(?:vulkan|vk|metal|opencl|sycl)\w*: (?:[Ee]rror:|ERROR:|[Ff]ailed to)(?! allocate pinned)/,
      result: problem('unknown', "One of ggml's GPU back ends failed", { rank: 'exit', vague: true }),
      advice: `Update the package. ${updateDriver}`,
      source: SOURCE,
      matches: ['ggml_metal_init: error: load pipeline error: Error Domain=CompilerError Code=2'],
      ignores: ['ggml_metal_init: found device: Apple M2'],
    },
  ],
};
