import { problem, type ToolRecords } from './rule';
import { turnGpuOff } from './shared';

/** What Node programs start as a child process, or reach over HTTP. */
export const pythonServers: ToolRecords = {
  title: 'faster-whisper, vLLM, TensorRT and kernel packages for PyTorch',
  workaround: turnGpuOff,
  rules: [
    {
      id: 'ctranslate2/compute-type',
      keywords: ['do not support efficient'],
      pattern: /Requested \w+ compute type, but the target device or backend do not support efficient/,
      result: problem('unsupported', 'The device does not support that compute type'),
      advice:
        'Set the compute type to auto, int8 or float32. The CPU and cards before the RTX 20 series have no fast ' +
        'float16, so on a newer card check that CUDA is being used.',
      source: 'OpenNMT/CTranslate2',
      matches: [
        'Requested float16 compute type, but the target device or backend do not support efficient float16 computation.',
      ],
      ignores: ['Linked lists do not support efficient indexing'],
    },
    {
      id: 'vllm/out-of-memory',
      keywords: ['desired GPU memory', 'for the cache blocks', 'available KV cache memory', 'stored in KV cache'],
      pattern:
        /less than desired GPU memory utilization|No available memory for the cache blocks|larger than the (?:available KV cache memory|maximum number of tokens that can be stored in KV cache)/,
      result: problem('out-of-memory', "The model and its cache do not fit in vLLM's share of GPU memory"),
      advice:
        'Close other programs that hold GPU memory, and lower --max-model-len. Lower --gpu-memory-utilization if less ' +
        'than that share is free at the start, and raise it if the cache is too small.',
      source: 'vllm-project/vllm',
      matches: [
        'Free memory on device cuda:0 (14.52/31.36 GiB) on startup is less than desired GPU memory utilization (0.9, 28.2 GiB).',
      ],
      ignores: ['Available KV cache memory: 12.4 GiB'],
    },
    {
      id: 'attention/gpu-not-supported',
      keywords: ['only supports Ampere', 'No operator found for'],
      pattern: /FlashAttention only supports Ampere GPUs or newer|No operator found for `memory_efficient_attention/,
      result: problem('unsupported', 'The attention package has no kernel for this GPU or this input'),
      advice:
        "Choose PyTorch's own attention (sdpa) in place of FlashAttention or xFormers, or install the build of the " +
        'package that fits this PyTorch and GPU.',
      source: 'Dao-AILab/flash-attention',
      matches: ['RuntimeError: FlashAttention only supports Ampere GPUs or newer.'],
      ignores: ['No operator found for this account'],
    },
    {
      id: 'tensorrt/stale-engine',
      keywords: ['engine plan file', 'Version tag does not match'],
      pattern:
        /engine plan file is (?:generated on an incompatible device|not compatible with this version)|Serialization assertion .{0,120}Version tag does not match/,
      result: problem('installation', 'The TensorRT engine was built for another GPU or version', { rank: 'cause' }),
      advice: 'Delete the cached engine, so that it is built again on this machine.',
      source: 'NVIDIA/TensorRT',
      matches: ['The engine plan file is generated on an incompatible device, expecting compute 8.6 got compute 7.5'],
      ignores: ['Loaded the engine plan file'],
    },
  ],
};
