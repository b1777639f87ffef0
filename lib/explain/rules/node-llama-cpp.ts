import { whoHoldsMemory } from '../../status/advice/sentences';
import { problem, type ToolRecords } from './rule';
import { badModelFile, installVulkanDriver, otherVersion } from './shared';

const CUDA_GUIDE = 'withcatai/node-llama-cpp docs/guide/CUDA.md';
const PACKAGE = 'node-llama-cpp 3.22';

const findOutWhy =
  'Run `npx --no node-llama-cpp inspect gpu` to see what it detects. On Linux, ' +
  '`npx gpu-errors doctor --scan node_modules` names the library that its build lacks.';
const cudaBuildNeeds =
  'Its CUDA build needs a current NVIDIA driver, and the runtime and cuBLAS of the CUDA version that it was built ' +
  'for (12.4 or later, or 13.1 or later) on the library path.';

/** The build is installed and has failed its trial, and there is no other to fall back to. */
const failedTrial = (api: string) =>
  new RegExp(`prebuilt binary for platform .{0,40} with ${api} support is not compatible with the current system(?!,)`);

export const nodeLlamaCpp: ToolRecords = {
  title: 'node-llama-cpp',
  recognisedBy: /node-llama-cpp/,
  workaround:
    "To get going, use the other back end ('cuda' or 'vulkan') or the CPU: `gpu: false` in getLlama, or " +
    `NODE_LLAMA_CPP_GPU=false. ${otherVersion}`,
  rules: [
    {
      id: 'node-llama-cpp/context-too-large',
      keywords: ['too large for the available'],
      pattern: /context size of \d+.{0,40} is too large for the available (?:VRAM|resources)/,
      result: problem('out-of-memory', 'The context does not fit in GPU memory'),
      advice:
        'Lower the context length (`contextSize`) or the number of `sequences`, or put fewer layers on the GPU ' +
        '(`gpuLayers`). Left out, both are chosen to fit. Dispose of the models and contexts that are not in use. ' +
        whoHoldsMemory,
      source: PACKAGE,
      matches: ['InsufficientMemoryError: A context size of 4096 with 4 sequences is too large for the available VRAM'],
      ignores: ['A context size of 4096 is too large for the available RAM'],
    },
    {
      id: 'node-llama-cpp/not-enough-ram',
      keywords: ['too large for the available'],
      pattern: /context size of \d+.{0,40} is too large for the available RAM/,
      result: problem('out-of-memory', 'The context does not fit in system memory'),
      advice: 'Lower the context length (`contextSize`) or the number of `sequences`, or use a smaller model.',
      source: PACKAGE,
      matches: ['A context size of 4096 is too large for the available RAM (including swap)'],
      ignores: ['The file is too large for the available RAM'],
    },
    {
      id: 'node-llama-cpp/model-too-large',
      keywords: ['enough VRAM'],
      pattern: /Not enough VRAM to fit the model|(?:not|n't have) enough VRAM/i,
      result: problem('out-of-memory', 'The model does not fit in GPU memory'),
      advice:
        'Put fewer layers on the GPU (`gpuLayers`), or leave that option out so that it is chosen to fit. Otherwise ' +
        'use a smaller model or a stronger quantisation, and close other programs that hold GPU memory. ' +
        whoHoldsMemory,
      source: PACKAGE,
      matches: ['InsufficientMemoryError: Not enough VRAM to fit the model with the specified settings'],
      ignores: ['There is enough VRAM to fit the model'],
    },
    {
      id: 'node-llama-cpp/no-glibc',
      keywords: ['glibc is not detected'],
      pattern: /`glibc` is not detected/,
      result: problem('installation', 'The prebuilt binaries need glibc, which this Linux lacks', { rank: 'cause' }),
      advice: 'Use a Debian or Ubuntu image, such as node:22-slim, in place of Alpine.',
      source: PACKAGE,
      matches: ['The prebuilt binaries cannot be used in this Linux distro, as `glibc` is not detected'],
      ignores: ['glibc 2.36 is detected'],
    },
    {
      id: 'node-llama-cpp/rosetta',
      keywords: ['not supported under Rosetta'],
      pattern: /llama\.cpp is not supported under Rosetta/,
      result: problem('unsupported', 'An x64 Node is running on Apple silicon', { rank: 'cause' }),
      advice: 'Install an arm64 Node (`node -p process.arch` must print arm64), then reinstall the packages.',
      source: PACKAGE,
      matches: ['llama.cpp is not supported under Rosetta on Apple Silicone Macs.'],
      ignores: ['This app is not supported under Rosetta'],
    },
    {
      id: 'node-llama-cpp/wrong-gpu-type',
      keywords: ['GPU type mismatch'],
      pattern: /Binary GPU type mismatch/,
      result: problem('installation', 'The GPU build loaded without its GPU back end', { rank: 'unnamed-file' }),
      advice:
        `${findOutWhy} ${cudaBuildNeeds} Remove older CUDA versions that come first on the path, and reboot after ` +
        `a driver update.`,
      source: CUDA_GUIDE,
      matches: ['Error: Binary GPU type mismatch. Expected: cuda, got: false'],
      ignores: ['Binary type mismatch'],
    },
    {
      id: 'node-llama-cpp/binary-test-failed',
      keywords: ['Binding binary'],
      pattern: /Binding binary (?:load test timed out|test failed)/,
      result: problem('installation', 'The process that tries out the GPU build did not answer', { rank: 'report' }),
      advice:
        'Keep node-llama-cpp out of the bundle (mark it external) and out of app.asar, because it starts a file of ' +
        `its own for this test. If the test timed out, update the GPU driver.`,
      source: PACKAGE,
      matches: ['Error: Binding binary load test timed out', 'Binding binary test failed to run a test process'],
      ignores: ['Binding binary is loaded'],
    },
    {
      id: 'node-llama-cpp/build-in-archive',
      keywords: ['node-llama-cpp/llama'],
      alsoKeywords: ['ENOTDIR', 'EROFS'],
      pattern: /E(?:NOTDIR|ROFS): .{0,400}node-llama-cpp[\\/]llama[\\/]/,
      result: problem(
        'installation',
        'No prebuilt binary was used, and llama.cpp cannot be built inside the packaged app',
        { rank: 'report' },
      ),
      advice: `Keep node-llama-cpp and the packages @node-llama-cpp/* out of app.asar, and pass \`build: 'never'\`. ${cudaBuildNeeds}`,
      source: 'reorproject/reor#112',
      matches: ["ENOTDIR: not a directory, mkdir '/app.asar/node_modules/node-llama-cpp/llama/localBuilds'"],
      ignores: ["ENOTDIR: not a directory, mkdir '/app.asar/models'"],
    },
    {
      id: 'node-llama-cpp/build-failed',
      keywords: ['Failed to build llama.cpp'],
      pattern: /Failed to build llama\.cpp/,
      result: problem('compilation', 'No prebuilt binary loaded, and building llama.cpp failed', { rank: 'report' }),
      advice:
        'Look above for the first error of CMake or the compiler. A build needs CMake, a C++ compiler, and the CUDA ' +
        'Toolkit or the Vulkan SDK for those back ends. On Windows, first install the Visual C++ Redistributable, ' +
        'without which the prebuilt binaries do not load. To use only prebuilt binaries, pass ' +
        `\`build: 'never'\` to getLlama.`,
      source: 'tobi/qmd#426',
      matches: ['[node-llama-cpp] Failed to build llama.cpp with CUDA support. Error: SpawnError'],
      ignores: ['Compiled llama.cpp'],
    },
    {
      id: 'node-llama-cpp/cpu-fallback',
      keywords: ['using no GPU'],
      pattern: /falling back to using no GPU/i,
      result: problem('installation', 'The GPU build did not load, so the model runs on the CPU', { rank: 'fallback' }),
      advice:
        `${findOutWhy} ${cudaBuildNeeds} Its Vulkan build needs the GPU vendor's driver. On a machine with no ` +
        'GPU this is harmless, and NODE_LLAMA_CPP_GPU=false skips the attempt.',
      source: PACKAGE,
      matches: [
        'The prebuilt binary for platform "win" "x64" with CUDA support is not compatible with the current system, falling back to using no GPU',
      ],
      ignores: ['Loading the model using no GPU'],
    },
    {
      id: 'node-llama-cpp/vulkan-build-unusable',
      keywords: ['Vulkan support is not compatible'],
      pattern: failedTrial('Vulkan'),
      result: problem('no-device', 'The Vulkan build is installed, but does not load or finds no driver', {
        rank: 'consequence',
      }),
      advice: `${installVulkanDriver} Check that VK_ICD_FILENAMES and GGML_VK_VISIBLE_DEVICES, if set, name what is there. On Windows, it also needs the Visual C++ Redistributable. ${findOutWhy}`,
      source: PACKAGE,
      matches: [
        'The prebuilt binary for platform "linux" "x64" with Vulkan support is not compatible with the current system',
      ],
      ignores: [
        'The prebuilt binary for platform "linux" "x64" with Vulkan support is not compatible with the current system, falling back to building from source',
      ],
    },
    {
      id: 'node-llama-cpp/cuda-build-unusable',
      keywords: ['CUDA support is not compatible'],
      pattern: failedTrial('CUDA'),
      result: problem('installation', 'The CUDA build is installed, but does not load or finds no GPU', {
        rank: 'consequence',
      }),
      advice: `${findOutWhy} ${cudaBuildNeeds} On Windows, it also needs the Visual C++ Redistributable.`,
      source: PACKAGE,
      matches: [
        'The prebuilt binary for platform "linux" "x64" with CUDA support is not compatible with the current system',
      ],
      ignores: [
        'The prebuilt binary for platform "linux" "x64" with CUDA support is not compatible with the current system, falling back to using Vulkan',
      ],
    },
    {
      id: 'node-llama-cpp/prebuilt-binary',
      keywords: ['prebuilt binary'],
      pattern:
        /prebuilt binary for platform .{0,80} is not compatible with the current system|Failed to load (?:a )?prebuilt binary for platform|A prebuilt binary was not found/,
      result: problem('installation', 'A prebuilt binary is absent, or does not load here', { rank: 'fallback' }),
      advice:
        `${findOutWhy} ${cudaBuildNeeds} On Windows, every build needs the Visual C++ Redistributable. Install on ` +
        `the platform that runs the app, with optional dependencies.`,
      source: PACKAGE,
      matches: [
        'The prebuilt binary for platform "linux" "x64" with CUDA support is not compatible with the current system, falling back to using Vulkan',
        '[node-llama-cpp] A prebuilt binary was not found, falling back to building from source',
      ],
      ignores: ['Using the prebuilt binary for platform "linux" "x64"'],
    },
    {
      id: 'node-llama-cpp/no-binary',
      keywords: ['NoBinaryFoundError', 'no llama.cpp source', 'No GPU types available'],
      pattern:
        /NoBinaryFoundError|No prebuilt binaries found, no llama\.cpp source found|No GPU types available to try/,
      result: problem('installation', 'node-llama-cpp found no build that loads', { rank: 'report' }),
      advice:
        `${findOutWhy} The builds are the optional packages @node-llama-cpp/*, so install on the platform that runs ` +
        'the app, and not with --omit=optional. In Electron or a bundle, keep node-llama-cpp external and those ' +
        `packages unpacked from app.asar.`,
      source: 'felixrieseberg/clippy#110',
      matches: ['NoBinaryFoundError', "Error invoking remote method 'create': Error: NoBinaryFoundError"],
      ignores: ['No binary found for ripgrep'],
    },
    {
      id: 'node-llama-cpp/back-end-unusable',
      keywords: ['is detected, but'],
      pattern: /(?:CUDA|Vulkan|Metal)[\w ]{0,12} is detected, but (?:using it failed|CUDA \w+ is not)/,
      result: problem('installation', 'A GPU is there, but its build does not load', { rank: 'fallback' }),
      advice:
        `Update the GPU driver. ${cudaBuildNeeds} On Linux, \`npx gpu-errors doctor --scan node_modules\` names the ` +
        'library that the build lacks. Otherwise build for this machine: ' +
        '`npx --no node-llama-cpp source download --gpu cuda`.',
      source: 'withcatai/node-llama-cpp#574',
      matches: ['CUDA: CUDA is detected, but using it failed'],
      ignores: ['CUDA: available', 'A GPU is detected, but idle'],
    },
    {
      id: 'node-llama-cpp/no-context',
      keywords: ['Failed to create context', 'Failed to create any'],
      pattern: /Failed to create (?:context(?! ?\w)|any \w+ context)/,
      context: /llama|ggml|qmd|any (?:rerank|embedding) context/i,
      unless: badModelFile,
      result: problem('unknown', 'llama.cpp could not create a context', { rank: 'report' }),
      advice:
        'This is usually a lack of GPU memory, so lower `contextSize`, `batchSize` or `gpuLayers`, and dispose of ' +
        'other models first. With two GPUs, hide the integrated one (GGML_VK_VISIBLE_DEVICES). The reason is in the ' +
        'log above, and `logLevel: LlamaLogLevel.debug` prints more.',
      source: 'tobi/qmd#276',
      matches: ['Error: Failed to create context\n    at LlamaContext._create', 'Failed to create any rerank context'],
      ignores: ['Error: Failed to create context', 'llama: Failed to create context menu'],
    },
  ],
};
