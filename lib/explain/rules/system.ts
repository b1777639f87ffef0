import { DLL_NOT_FOUND_EXITS, dllNotFoundExit } from '../missing-libraries';
import { anyOf } from '../patterns';
import { missingLibrary, problem, type ToolRecords } from './rule';
import { GPU_ADDONS, gpuAddonFile, gpuSoftware, otherVersion } from './shared';

const cause = { rank: 'cause' } as const;
const newerSystem =
  'Use a newer distribution or base image, such as Debian 13 or Ubuntu 24.04, or an older version of the package, or ' +
  'build it from source on this system.';

const withoutThatGpu =
  'It also needs the Microsoft Visual C++ Redistributable. On a machine with no such GPU, use the CPU build.';
/** The path of a program whose name or folder says which build it is. */
const programOf = (build: string) => new RegExp(`[\\\\/_.-](?:${build})[\\w\\\\/.-]{0,80}\\.exe\\b`, 'i');
const inPackageName = /(?:node_modules[\\/]|obj\.target\/)(?:@[\w.-]+[\\/])?[\w.-]{0,40}/;

/** These happen to any native package, so they count only beside one that uses the GPU. */
export const system: ToolRecords = {
  title: 'The operating system and its loader',
  workaround: otherVersion,
  rules: [
    {
      id: 'system/libstdcxx-too-old',
      keywords: ['GLIBCXX_', 'CXXABI_'],
      pattern: /version [`'](?:GLIBCXX|CXXABI)_(?<required>[\d.]+)' not found/,
      context: new RegExp(`${gpuSoftware.source}|MESA-LOADER`, 'i'),
      result: problem('installation', "The system's C++ library is too old for this build", cause),
      advice:
        `The build needs a libstdc++ with symbol version {required}. ${newerSystem} If the message names a copy in ` +
        "conda or in an app's folder, take that one off the library path.",
      source: 'Automattic/node-canvas#2208',
      matches: ["libggml-vulkan.so: version `GLIBCXX_3.4.32' not found"],
      ignores: ["libstdc++.so.6: version `GLIBCXX_3.4.29' not found (required by canvas.node)"],
    },
    {
      id: 'system/glibc-too-old',
      keywords: ['version GLIBC_'],
      pattern: /version [`']GLIBC_(?<required>[\d.]+)' not found/,
      context: gpuSoftware,
      result: problem('installation', "The system's C library is too old for this build", cause),
      advice: `The build needs glibc {required} or later, which cannot be updated by itself. ${newerSystem}`,
      source: 'ChainSafe/blst-ts#78',
      matches: ["libc.so.6: version `GLIBC_2.38' not found (required by llama-addon.node)"],
      ignores: ["libc.so.6: version `GLIBC_2.38' not found (required by sqlite3.node)"],
    },
    {
      id: 'system/musl',
      keywords: ['ld-linux', 'Error relocating'],
      pattern: /Error loading shared library ld-linux|Error relocating \S{1,300}: \w+: symbol not found/,
      context: gpuSoftware,
      result: problem('installation', 'The build needs glibc, and this system has musl', { rank: 'cause' }),
      advice: 'Use a Debian or Ubuntu image, such as node:22-slim, in place of Alpine.',
      source: 'boostcampwm2025/web27-BoostAD#58',
      matches: ['Error relocating /app/libonnxruntime.so.1: __vsnprintf_chk: symbol not found'],
      ignores: ['Error relocating /app/sharp.node: __vsnprintf_chk: symbol not found'],
    },
    {
      id: 'system/other-platform',
      keywords: ['invalid ELF header', 'incompatible architecture', 'not a valid Win32 application'],
      pattern:
        /(?:cuda|vulkan|ggml|llama|whisper|onnxruntime|tfjs)\S{0,200}['"]?[: ].{0,300}?(?:invalid ELF header|incompatible architecture|is not a valid Win32 application)/,
      result: problem('installation', 'The native package was installed for another platform', cause),
      advice:
        'Install on the platform and architecture that run the app, and do not copy node_modules into a container or ' +
        'an installer.',
      source: 'stackgl/headless-gl#261',
      matches: ['Error: /app/node_modules/@tensorflow/tfjs-node-gpu/lib/napi-v8/tfjs_binding.node: invalid ELF header'],
      ignores: ['Error: /app/node_modules/bcrypt/bcrypt_lib.node: invalid ELF header'],
    },
    {
      id: 'system/dll-of-cuda-build',
      keywords: DLL_NOT_FOUND_EXITS,
      pattern: dllNotFoundExit,
      context: programOf('cuda|cublas'),
      result: missingLibrary(),
      advice:
        'Windows could not find a DLL that this CUDA build needs, and does not say which. Install the NVIDIA driver, ' +
        `and the CUDA runtime and cuBLAS of the version that it was built for. ${withoutThatGpu}`,
      source: 'janhq/jan#2513',
      matches: ['Spawning C:\\app\\win-cuda-12-0\\server.exe\nThe process exited with code 3221225781'],
      ignores: ['Spawning C:\\app\\win-cpu\\server.exe\nThe process exited with code 3221225781'],
    },
    {
      id: 'system/dll-of-vulkan-build',
      keywords: DLL_NOT_FOUND_EXITS,
      pattern: dllNotFoundExit,
      context: programOf('vulkan'),
      result: missingLibrary(),
      advice:
        'Windows could not find a DLL that this Vulkan build needs, and does not say which. Install or update the ' +
        `GPU's driver, which brings vulkan-1.dll. ${withoutThatGpu}`,
      source: 'techjarves/Uncensored-Local-Studio#19',
      matches: ['C:\\app\\sd-vulkan.exe exited with code 0xC0000135'],
      ignores: ['C:\\app\\sd-cli.exe exited with code 0xC0000135'],
    },
    {
      id: 'system/dll-start',
      keywords: ['initialization routine failed'],
      pattern: /\(DLL\) initialization routine failed/,
      context: gpuSoftware,
      result: problem('installation', 'A DLL of the package failed while it was loading', { rank: 'report' }),
      advice:
        'Install the current Microsoft Visual C++ Redistributable, and remove older copies of msvcp140.dll from the ' +
        "app's folder. Otherwise the processor may lack AVX, or the addon was built for another Node or Electron.",
      source: 'microsoft/markitdown#1266',
      matches: [
        'Error: A dynamic link library (DLL) initialization routine failed.\nC:\\app\\onnxruntime_binding.node',
      ],
      ignores: ['Error: A dynamic link library (DLL) initialization routine failed.\nC:\\app\\sqlite3.node'],
    },
    {
      id: 'system/no-access',
      keywords: ['Permission denied', 'Operation not permitted'],
      pattern:
        /\/dev\/(?:dri\/\w+|nvidia\w*|kfd|nvmap)\W{0,4}(?:read-write: )?(?:Permission denied|Operation not permitted)|NvRmMemInitNvmap failed(?::| with) Permission denied/,
      result: problem('installation', "This user may not open the GPU's device file", cause),
      advice:
        'Add the user to the groups that own the file, usually video and render, and log in again. In a container, ' +
        "pass the device in, and add the host's group id with --group-add.",
      source: 'microsoft/WSL#12584',
      matches: [
        'libEGL warning: failed to open /dev/dri/card0: Permission denied',
        'NvRmMemInitNvmap failed: Permission denied',
      ],
      ignores: ['failed to open /dev/sda: Permission denied'],
    },
    {
      id: 'system/missing-symbol',
      keywords: ['undefined symbol', 'Symbol not found', 'specified procedure could not'],
      pattern:
        /(?:cuda|vulkan|rocm|metal|ggml|onnxruntime)\S{0,200}: undefined symbol|Symbol not found: \S{0,40}(?:MTL|_ML[A-Z])|specified procedure could not be found/,
      context: /cuda|vulkan|rocm|MTL|_ML[A-Z]|ggml|llama|whisper|onnxruntime|-gpu/,
      result: problem('installation', 'A library of another version was loaded than the build needs', {
        rank: 'report',
      }),
      advice:
        "Take other copies of the package's libraries off the library path, and reinstall it. If the library is part " +
        'of the system or the GPU driver, as the Vulkan loader is, update that, or use an older version of the ' +
        'package.',
      source: 'lmstudio-ai/lmstudio-bug-tracker#494',
      matches: ['/backends/llama.cpp-linux-vulkan/libllm_engine.so: undefined symbol: llama_model_load_from_file'],
      ignores: ['/app/sharp.node: undefined symbol: vips_fail_on_get_type'],
    },
    {
      id: 'system/gpu-build-not-loaded',
      keywords: ['Cannot find module', 'Cannot find package', 'Failed to load', 'Could not load'],
      pattern:
        /(?:Cannot find (?:module|package)|Failed to load|Could not load) ['"`]?(?:@[\w.-]+\/[\w.-]*-(?:cuda|vulkan|gpu)\b|\S{0,300}(?:cuda|vulkan)[^\s'"]{0,100}\.node\b)/,
      result: problem('installation', "The package's GPU build is not installed, or does not load", { rank: 'report' }),
      advice:
        'Install on the platform that runs the app, with optional dependencies and install scripts, and keep the ' +
        'package out of the bundle and of app.asar. On Linux, `npx gpu-errors doctor --scan node_modules` names a ' +
        'library that it lacks.',
      source: 'felixrieseberg/clippy#110',
      matches: ["Error: Cannot find module '@node-llama-cpp/win-x64-cuda'"],
      ignores: ["Error: Cannot find module '@img/sharp-win32-x64'"],
    },
    {
      id: 'system/gpu-addon-other-node',
      keywords: ['different Node.js version', 'did not self-register', 'locate the bindings file'],
      pattern:
        /compiled against a different Node\.js version|Module did not self-register|Could not locate the bindings file/,
      context: gpuAddonFile,
      result: problem('installation', "A GPU package's addon is not built for this Node or Electron", cause),
      advice:
        'Run `npm rebuild`, or `npx @electron/rebuild` for Electron, with install scripts allowed. If it does not ' +
        'compile, use a Node version that the package supports. Some addons load in the main thread only.',
      source: 'stackgl/headless-gl',
      matches: [
        "Error: The module '/app/node_modules/gl/build/Release/webgl.node'\nwas compiled against a different Node.js version",
        'Error: Could not locate the bindings file. Tried:\n → /app/node_modules/gl/build/webgl.node',
      ],
      ignores: ["Error: Module did not self-register: '/app/node_modules/canvas/build/Release/canvas.node'."],
    },
    {
      id: 'system/gpu-addon-not-built',
      keywords: ['gyp ERR!', 'ERR! OMG', 'ld returned 1', 'error LNK', 'error MSB', 'CUSTOMBUILD'],
      pattern:
        /gyp ERR! (?:build|configure) error|ERR! OMG |error: ld returned 1|error (?:LNK|MSB)\d{4}|CUSTOMBUILD : (?:FATAL )?error/,
      context: new RegExp(`${inPackageName.source}${anyOf([...GPU_ADDONS, '-gpu'])}`, 'i'),
      result: problem('compilation', "A GPU package's addon did not compile", { rank: 'exit' }),
      advice:
        'Read the first error above. Use a Node version that the package supports, since old addons do not compile ' +
        "on a new one. It also needs Python, a C++ compiler and the GPU API's headers.",
      source: 'graphistry/cljs#6',
      matches: ['> node-opencl@0.3.0 install /app/node_modules/node-opencl\ngyp ERR! build error'],
      ignores: ['> sqlite3@5.1.7 install /app/node_modules/sqlite3\ngyp ERR! build error'],
    },
  ],
};
