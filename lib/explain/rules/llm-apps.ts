import { problem, type ToolRecords } from './rule';
import { badModelFile, otherVersion, updateDriver } from './shared';

const otherRuntime = "Choose another runtime in the app's settings (CUDA, Vulkan, ROCm or CPU), or update this one.";

export const llmApps: ToolRecords = {
  title: 'LM Studio, Jan, GPT4All and other apps',
  workaround: otherVersion,
  rules: [
    {
      id: 'app/model-too-large',
      keywords: ['insufficient system resources', 'Out of VRAM'],
      pattern: /Model loading (?:was stopped|aborted) due to insufficient system resources|\bout of VRAM/i,
      result: problem('out-of-memory', 'The model does not fit in memory'),
      advice:
        'Use a smaller model or context length, or fewer layers on the GPU, and unload other models. If the ' +
        "estimate is wrong, relax the app's loading guardrails.",
      source: 'lmstudio-ai/lmstudio-bug-tracker#1038',
      matches: ['Model loading was stopped due to insufficient system resources.', 'GPU loading failed (Out of VRAM?)'],
      ignores: ['Insufficient system resources exist to complete the requested service.'],
    },
    {
      id: 'app/engine-not-loaded',
      keywords: [
        'Failed to load LLM engine',
        'hardware survey',
        'survey hardware',
        'surveying hardware',
        'GPU survey',
        '0 GPU',
        'snapshot of system resources',
        'No live GPU info',
        'No gpus found without',
      ],
      pattern:
        /Failed to load LLM engine from path|Failed to perform (?:general )?hardware survey|Failed to survey hardware|Error (?:occur+ed while )?surveying hardware|GPU survey unsuccessful|\b0 GPUs? detected|pull a snapshot of system resources failed|No live GPU info available|No gpus found without/,
      result: problem('installation', "The app's GPU runtime does not load, or cannot query the GPU", {
        rank: 'report',
      }),
      advice: `Download the runtime again, and check that no security software blocks it. ${updateDriver} ${otherRuntime}`,
      source: 'lmstudio-ai/lmstudio-bug-tracker#1658',
      matches: ['Failed to load LLM engine from path: llm_engine_cuda12.node'],
      ignores: ['Hardware survey for general system resources took 120ms'],
    },
    {
      id: 'app/engine-crashed',
      keywords: ['Exit code', 'LLAMA_CPP_PROCESS_ERROR', 'model process encountered', 'before becoming healthy'],
      pattern:
        /\(Exit code: -?\w+\)\W{1,3}(?:Please check settings|Unknown error|Some model operation)|model has crashed without additional information\W{1,4}Exit code|exit_code=Some\(-?[1-9]\d*\).{0,120}failed to load|LLAMA_CPP_PROCESS_ERROR|The model process encountered an unexpected error|llama-server .{0,60}exited before becoming healthy/,
      unless: badModelFile,
      result: problem('unknown', 'The process that runs the model crashed', { rank: 'exit' }),
      advice:
        `${otherRuntime} Lower the GPU offload and the context length, turn flash attention off, and update the GPU ` +
        "driver. The app's developer log has the reason.",
      source: 'lmstudio-ai/lmstudio-bug-tracker#394',
      matches: ['(Exit code: 134). Please check settings and try loading the model again.'],
      ignores: ['The build ended (Exit code: 0).'],
    },
    {
      id: 'app/illegal-instruction',
      keywords: ['3221225501', '1073741795', '0xc000001d', 'Illegal instruction', 'SIGILL'],
      pattern: /\b(?:3221225501|1073741795|0xc000001d|SIGILL)\b|Illegal instruction(?: \(core dumped\)|: 4)/i,
      context: /llama|ggml|whisper|cortex|tfjs|tensorflow|onnx|openvino|torch/i,
      result: problem('unsupported', 'The build uses processor instructions that this CPU lacks', { fatal: true }),
      advice:
        'GPU builds need AVX or AVX2 for their CPU part too. Use a variant without them or build from source, and ' +
        "give a virtual machine the host's CPU type. On macOS, use an arm64 Node on Apple silicon.",
      source: 'janhq/cortex.cpp#1388',
      matches: ['cortex exited | Code: 3221225501'],
      ignores: ['sharp: Illegal instruction (core dumped)'],
    },
    {
      id: 'app/gpu-build-crashed',
      keywords: ['3221225477', '1073741819', '0xc0000005', '3221226505', '1073740791', '0xc0000409'],
      pattern: /\b(?:3221225477|1073741819|0xc0000005|3221226505|1073740791|0xc0000409)\b/i,
      context:
        /(?:llama|whisper)[\w.-]{0,40}(?:cuda|vulkan|rocm)|node-llama-cpp|webgpu|ggml.(?:cuda|vulkan)|nvoglv|amdvlk|nvcuda|igvk/i,
      unless: badModelFile,
      result: problem('unknown', 'A GPU build crashed, and gave no reason', { fatal: true, rank: 'exit' }),
      advice:
        `${updateDriver} Check that the build supports this GPU, since new CUDA builds leave old cards out. ` +
        `${otherRuntime}`,
      source: 'janhq/jan#8432',
      matches: ['Faulting application name: whisper-server-win32-x64-cuda.exe\nException code: 0xc0000409'],
      ignores: ['Faulting application name: node.exe\nException code: 0xc0000409'],
    },
    {
      id: 'app/gpu-turned-off',
      keywords: ['acceleration disabled'],
      pattern: /\bcaused .{1,60} to restart with (?:GPU|hardware) acceleration disabled/,
      result: problem('unknown', 'The app failed on the GPU, and restarted without it', { rank: 'fallback' }),
      advice: `${updateDriver} To leave the GPU off in an Electron app, start it with --disable-gpu.`,
      source: 'microsoft/AzureStorageExplorer#248',
      matches: ['A problem caused the app to restart with GPU acceleration disabled'],
      ignores: ['Starting with GPU acceleration disabled'],
    },
    {
      id: 'app/cpu-fallback',
      keywords: ['back to CPU', 'back to the CPU', 'running on CPU', 'running on the CPU'],
      pattern:
        /(?:GPU|CUDA|Vulkan|Metal|DirectML|\bDML|Core ?ML)\b.{0,160}(?:fail|error|not available|unavailable|not supported).{0,200}fall(?:ing|s)? ?back to (?:the )?CPU|no GPU (?:acceleration|found|detected|available).{0,10}(?:running on|falling back to) (?:the )?CPU|GPU: none \(running on CPU/i,
      result: problem('no-device', 'The program could not use the GPU, and runs on the CPU', { rank: 'fallback' }),
      advice:
        'Look just above for the reason. Update the GPU driver, and check that the GPU build of the package and the ' +
        'CUDA or Vulkan libraries that it needs are installed. On Linux, `npx gpu-errors doctor --scan node_modules` ' +
        'names those that are missing.',
      source: 'tobi/qmd#426',
      matches: [
        'Warning: cuda reported available but failed to initialize. Falling back to CPU.',
        'Warning: no GPU acceleration, running on CPU (slow).',
      ],
      ignores: ['Tokenising is running on CPU', 'GPU queue is idle, falling back to CPU timers'],
    },
  ],
};
