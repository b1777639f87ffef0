import { problem, type ToolRecords } from './rule';
import { turnGpuOff } from './shared';

const overrideTarget =
  'On Linux, set HSA_OVERRIDE_GFX_VERSION to the nearest supported target, such as 10.3.0 for gfx103x or 11.0.0 for ' +
  'gfx110x. Hide an integrated GPU with HIP_VISIBLE_DEVICES. Otherwise use a newer ROCm, or a Vulkan build.';

export const amdIntel: ToolRecords = {
  title: "ROCm, oneAPI, and AMD's and Intel's kernel drivers",
  workaround: turnGpuOff,
  rules: [
    {
      id: 'rocm/gpu-not-supported',
      keywords: ['TensileLibrary', 'Could not initialize Tensile host', 'for GPU arch'],
      pattern: /Cannot read .{0,300}TensileLibrary|Could not initialize Tensile host|for GPU arch ?: gfx/,
      result: problem('unsupported', 'This ROCm build has no kernels for the GPU', { rank: 'cause' }),
      advice: overrideTarget,
      source: 'mozilla-ai/llamafile#208',
      matches: [
        'rocBLAS error: Cannot read /opt/rocm/lib/TensileLibrary.dat: No such file or directory for GPU arch : gfx1032',
      ],
      ignores: ['Loaded TensileLibrary_lazy_gfx1100.dat'],
    },
    {
      id: 'rocm/blas',
      keywords: ['ROCm error: CUBLAS'],
      pattern: /ROCm error: CUBLAS_STATUS_/,
      result: problem('unsupported', 'hipBLAS failed', {
        explains: [
          'CUBLAS_STATUS_NOT_SUPPORTED',
          'CUBLAS_STATUS_INTERNAL_ERROR',
          'CUBLAS_STATUS_EXECUTION_FAILED',
          'CUBLAS_STATUS_NOT_INITIALIZED',
        ],
      }),
      advice:
        "This status is from AMD's hipBLAS, for which ggml uses cuBLAS's names, and this ROCm may not support the " +
        `GPU. ${overrideTarget}`,
      source: 'lmstudio-ai/lmstudio-bug-tracker#1394',
      matches: ['ROCm error: CUBLAS_STATUS_NOT_SUPPORTED'],
      ignores: ['CUDA error: CUBLAS_STATUS_NOT_SUPPORTED'],
    },
    {
      id: 'rocm/no-access',
      keywords: ['Unable to open /dev/kfd'],
      pattern: /Unable to open \/dev\/kfd/,
      result: problem('no-device', "ROCm cannot open its kernel driver's device file", { rank: 'failed-start' }),
      advice:
        'Check that amdgpu is loaded, and that the user is in the groups video and render. A container needs ' +
        '/dev/kfd and /dev/dri.',
      source: 'ROCm/legacy-rocm-build#2232',
      matches: ['Unable to open /dev/kfd read-write: No such file or directory'],
      ignores: ['Opened /dev/kfd'],
    },
    {
      id: 'rocm/memory-fault',
      keywords: ['Memory access fault by GPU', 'HW Exception by GPU'],
      pattern: /(?:Memory access fault|HW Exception) by GPU node/,
      result: problem('kernel-fault', 'A kernel faulted or hung on the AMD GPU', { fatal: true, blame: 'unclear' }),
      advice:
        'Restart the process, and update ROCm, the kernel and its firmware together. Unset an ' +
        'HSA_OVERRIDE_GFX_VERSION that does not fit the GPU, and try a Vulkan build.',
      source: 'ROCm/legacy-rocm-build#2804',
      matches: ['Memory access fault by GPU node-2 (Agent handle: 0x5640a8bb1980) on address 0x7feea09c5000.'],
      ignores: ['Memory access fault at address 0'],
    },
    {
      id: 'amdgpu/hang',
      keywords: ['amdgpu', 'VRAM is lost due to GPU reset'],
      pattern:
        /amdgpu.{0,60}(?:ring \S{1,20} timeout|GPU reset begin|MES (?:failed to respond|might be in)|page fault \(|context is lost)|VRAM is lost due to GPU reset/,
      result: problem('internal', 'The AMD GPU hung or faulted, and the kernel reset it', {
        fatal: true,
        blame: 'unclear',
        explains: ['VK_ERROR_DEVICE_LOST'],
      }),
      advice:
        'Restart the programs that used the GPU. Give it less work at a time, such as a smaller batch, or raise ' +
        'amdgpu.lockup_timeout. Update the kernel, Mesa and the firmware.',
      source: 'ROCm/legacy-rocm-build#6273',
      matches: ['amdgpu 0000:c5:00.0: amdgpu: ring gfx_0.0.0 timeout, signaled seq=2662395, emitted seq=2662397'],
      ignores: ['amdgpu 0000:c5:00.0: amdgpu: ring gfx_0.0.0 uses VM inv eng 0 on hub 0'],
    },
    {
      id: 'intel/hang',
      keywords: ['GPU HANG'],
      pattern: /GPU HANG: ecode|(?:reset due to|Resetting chip after) GPU hang/i,
      result: problem('internal', 'The Intel GPU hung, and the kernel reset it', {
        fatal: true,
        blame: 'unclear',
        explains: ['VK_ERROR_DEVICE_LOST'],
      }),
      advice:
        'Restart the program, and give the GPU less work at a time. Update the kernel, the firmware and the media ' +
        'driver.',
      source: 'jellyfin/jellyfin-ffmpeg#245',
      matches: ['i915 0000:00:02.0: [drm] GPU HANG: ecode 12:8:2cffbffd, in ffmpeg [1963716]'],
      ignores: ['GPU hang detection is on'],
    },
    {
      id: 'oneapi/out-of-memory',
      keywords: ['ERROR_OUT_OF_DEVICE_MEMORY'],
      pattern: /\b(?:UR_RESULT|ZE_RESULT|PI)_ERROR_OUT_OF_DEVICE_MEMORY/,
      result: problem('out-of-memory', 'GPU memory ran out in oneAPI'),
      advice: 'Use a smaller model or batch. One allocation above 4 GB needs UR_L0_ENABLE_RELAXED_ALLOCATION_LIMITS=1.',
      source: 'ggml-org/llama.cpp docs/backend/SYCL.md',
      matches: ['Native API failed. Native API returns: 39 (UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY)'],
      ignores: ['VK_ERROR_OUT_OF_DEVICE_MEMORY'],
    },
    {
      id: 'oneapi/device-lost',
      keywords: ['RESULT_ERROR_DEVICE_LOST'],
      pattern: /\b(?:UR|ZE)_RESULT_ERROR_DEVICE_LOST/,
      result: problem('internal', 'oneAPI lost the device', { fatal: true }),
      advice: "Restart the process, use a smaller batch, and update Intel's GPU driver.",
      source: 'ggml-org/llama.cpp#11812',
      matches: ['Native API failed. Native API returns: 20 (UR_RESULT_ERROR_DEVICE_LOST)'],
      ignores: ['VK_ERROR_DEVICE_LOST'],
    },
    {
      id: 'oneapi/no-device',
      keywords: ['No device of requested type', 'ERROR_DEVICE_NOT_FOUND', 'ERROR_INVALID_DEVICE'],
      pattern:
        /No device of requested type.{0,40} available|\b(?:PI|UR_RESULT)_ERROR_(?:DEVICE_NOT_FOUND|INVALID_DEVICE)\b/,
      result: problem('no-device', 'oneAPI found no GPU, or not one that it can use', { rank: 'failed-start' }),
      advice:
        "Update Intel's GPU driver, and install the build of the program for this GPU. With two GPUs, choose one " +
        'with ONEAPI_DEVICE_SELECTOR=level_zero:0. On Linux, it needs the Level Zero and OpenCL runtimes.',
      source: 'intel/AI-Playground#76',
      matches: ["Can't add devices across platforms to a single context. -33 (PI_ERROR_INVALID_DEVICE)"],
      ignores: ['CUDA_ERROR_INVALID_DEVICE'],
    },
    {
      id: 'oneapi/failed',
      keywords: ['UR_RESULT_ERROR', 'ZE_RESULT_ERROR', 'PI_ERROR'],
      alsoKeywords: ['returns', 'failed'],
      pattern: /(?:returns|failed).{0,80}\b(?:UR_RESULT|ZE_RESULT|PI)_ERROR_[A-Z]/,
      result: problem('unknown', 'A call of oneAPI failed', { rank: 'report', vague: true }),
      advice: "Update Intel's GPU driver and the package, and try a smaller model or batch.",
      source: 'ggml-org/llama.cpp docs/backend/SYCL.md',
      matches: ['Native API failed. Native API returns: -999 (PI_ERROR_UNKNOWN)'],
      ignores: ['The request failed: API_ERROR_UNKNOWN'],
    },
    {
      id: 'openvino/no-gpu',
      keywords: ['name is not registered in the', 'no supported devices found', 'Context was not initialized'],
      pattern:
        /"GPU[.\d]*" name is not registered in the|\[GPU\] (?:.{0,80}no supported devices found|Context was not initialized)/,
      result: problem('no-device', 'OpenVINO found no Intel GPU that it can use', { rank: 'failed-start' }),
      advice:
        "Install or update Intel's GPU driver, or choose the device CPU. On Linux, it needs intel-opencl-icd, and a " +
        'container needs /dev/dri and the render group.',
      source: 'openvinotoolkit/openvino',
      matches: ['Device with "GPU" name is not registered in the OpenVINO Runtime'],
      ignores: ['Device with "GNA" name is not registered in the OpenVINO Runtime'],
    },
  ],
};
