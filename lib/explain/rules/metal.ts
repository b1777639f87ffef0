import { problem, type ToolRecords } from './rule';
import { otherVersion } from './shared';

const keywords = ['CommandBufferCallbackError', 'IOAF code'];

export const metal: ToolRecords = {
  title: 'Metal and MLX',
  workaround: otherVersion,
  rules: [
    {
      id: 'metal/out-of-memory',
      keywords: [...keywords, 'metal::malloc', 'execution failed: Insufficient'],
      pattern:
        /CommandBufferCallbackErrorOutOfMemory|Insufficient Memory \(IOAF code|buffer execution failed: Insufficient Memory|\[metal::malloc\] (?:Attempting to allocate (?<requested>\d+)|Resource limit|Unable)/,
      result: problem('out-of-memory', 'Metal ran out of memory', { fatal: true }),
      advice:
        'The GPU may use about two thirds of the unified memory. Use a smaller model or context, close other ' +
        'programs, or raise the limit with `sysctl iogpu.wired_limit_mb`.',
      source: 'ggml-org/llama.cpp#7010',
      matches: [
        'error: Insufficient Memory (00000008:kIOGPUCommandBufferCallbackErrorOutOfMemory)',
        '[METAL] Command buffer execution failed: Insufficient Memory.',
      ],
      ignores: ['Insufficient Memory to run the Java VM'],
    },
    {
      id: 'metal/timeout',
      keywords: [...keywords, 'Caused GPU', 'GPU HangState'],
      pattern:
        /CommandBufferCallbackError(?:Timeout|Hang|ImpactingInteractivity)|GPU (?:Hang|Timeout) Error \(IOAF code|Caused GPU (?:Hang|Timeout) Error|GPU HangState 0x/,
      result: problem('kernel-fault', 'macOS stopped work that held the GPU for too long', { fatal: true }),
      advice: 'Use a smaller batch or context, update the package, and restart the process.',
      source: 'ggml-org/llama.cpp#22214',
      matches: [
        'Caused GPU Timeout Error (00000002:kIOGPUCommandBufferCallbackErrorTimeout)',
        'kernel[0]: GPU HangState 0x00000000, HangFlags 0x00000006',
      ],
      ignores: ['Caused Timeout Error'],
    },
    {
      id: 'metal/aborted',
      keywords: [
        ...keywords,
        'Command buffer execution failed',
        'command buffer exited with error',
        'Metal command buffer',
      ],
      pattern:
        /CommandBufferCallbackError[A-Z]|\(IOAF code \d|\[METAL\] Command buffer execution failed|command buffer exited with error status|Metal command buffer (?:failed|error:)/,
      result: problem('kernel-fault', 'Metal aborted the work after a GPU fault', { fatal: true }),
      advice:
        'Restart the process, and look for the first such line, because later ones only follow from it. Update the ' +
        'package and macOS. On an Intel Mac, use the CPU.',
      source: 'flutter/flutter#155538',
      matches: ['Caused GPU Address Fault Error (0000000b:kIOGPUCommandBufferCallbackErrorPageFault)'],
      ignores: ['Command buffer completed'],
    },
    {
      id: 'metal/library-too-new',
      keywords: ['using language version', 'using a deployment target'],
      pattern:
        /library is using (?:language version (?<required>\d+\.\d)|a deployment target.{0,20}) (?:which|that) is not supported/,
      result: problem('installation', 'The shaders were compiled for a newer macOS', { rank: 'cause' }),
      advice: 'They need Metal {required}. Update macOS, or use a build of the package for this version of it.',
      source: 'jjang-ai/mlxstudio#104',
      matches: [
        'Failed to load the default metallib. This library is using language version 4.0 which is not supported on this OS.',
      ],
      ignores: ['This library is using language version 3.1'],
    },
    {
      id: 'metal/no-library',
      keywords: ['load the default metallib'],
      pattern: /Failed to load the default metallib/,
      result: problem('installation', "MLX cannot load its shaders' file", { rank: 'report' }),
      advice: 'Ship mlx.metallib beside the binary, outside app.asar, or reinstall the package.',
      source: 'ml-explore/mlx',
      matches: ['MLX error: Failed to load the default metallib. library not found'],
      ignores: ['default.metallib not found, loading from source'],
    },
    {
      id: 'metal/assertion',
      keywords: ['failed assertion'],
      pattern: /(?:\[_?(?:MTL|MPS|AGX|IOGPU)\w+ [^\]]{1,200}\]|MetalPerformanceShaders\S{1,300}):\d+: failed assertion/,
      result: problem('unsupported', 'Metal refused a call, and aborted the process', { fatal: true }),
      advice:
        'Update the program and macOS, since this GPU or version of macOS may lack what it asks for, as Intel Macs ' +
        'often do. Try a smaller input, and one run at a time.',
      source: 'divamgupta/diffusionbee-stable-diffusion-ui#438',
      matches: ['-[MTLHeapDescriptorInternal validateWithDevice:]:344: failed assertion `Heap Descriptor Validation'],
      ignores: ["main.c:12: failed assertion `size > 0'"],
    },
    {
      id: 'metal/compiler',
      keywords: [
        'MTLLibraryErrorDomain',
        'MTLCompiler',
        'AGXMetal',
        'Unable to build metal library',
        'metal::Device',
        'compile Metal',
      ],
      pattern:
        /Domain=(?:MTLLibraryErrorDomain|AGXMetal\w*) Code=\d|MTLCompiler\w*: Compilation failed|Unable to build metal library|\[metal::Device\] Unable to load|[Ff]ailed to compile Metal (?:shader|library|kernel)/,
      result: problem('compilation', 'Metal could not compile or load a shader', { rank: 'report' }),
      advice: 'Update the package and macOS, since the shader may need a newer Metal version or GPU.',
      source: 'ollama/ollama#15548',
      matches: ['MTLCompiler: Compilation failed with XPC_ERROR_CONNECTION_INTERRUPTED on 1 try'],
      ignores: ['MTLCompilerService started'],
    },
    {
      id: 'metal/kernel-panic',
      keywords: ['IOGPUMemory.cpp', 'IOGPUGroupMemory.cpp'],
      pattern: /@IOGPU(?:Group)?Memory\.cpp:\d/,
      result: problem('internal', "macOS panicked in its GPU driver's memory management", {
        rank: 'hardware',
        fatal: true,
        blame: 'driver',
      }),
      advice: 'Update macOS, and leave more memory free with a smaller model or context.',
      source: 'lmstudio-ai/lmstudio-bug-tracker#2249',
      matches: ['"completeMemory() prepare count underflow" @IOGPUMemory.cpp:550'],
      ignores: ['Compiling IOGPUMemory.cpp'],
    },
  ],
};
