import { anyOf } from '../patterns';
import { problem, type ToolRecords } from './rule';
import { GPU_ADDONS, otherVersion, updateDriver } from './shared';

/** How the names of the vendors' and Mesa's driver files start. */
const DRIVERS = [
  ...['nvoglv', 'nvcuda', 'nvwgf2um', 'nvd3dum', 'nvopencl', 'nvgpucomp', 'libcuda.so', 'libnvidia-', 'libGLX_nvidia'],
  ...['amdvlk', 'amdxc', 'amdxx', 'atio6axx', 'atidxx', 'amdhip', 'libamdhip', 'libhsa-runtime', 'amdocl'],
  ...['igvk', 'igd10', 'igd12', 'igc64', 'ig9icd', 'ig11icd', 'igxelpicd', 'libigc', 'iHD_drv_video'],
  ...['libvulkan_', 'libgallium', 'radeonsi_dri', 'iris_dri', 'nouveau_dri', 'AGXMetal'],
];
const LIBRARIES = [
  'ggml-cuda',
  'ggml-vulkan',
  'ggml-hip',
  'ggml-metal',
  'DirectML',
  'onnxruntime_providers_',
  'cudnn',
  'cublas',
];

const FAULT_KEYWORDS = ['fault module', 'faulting module', 'segfault', 'general protection', 'exception', '0x0', '0x7'];
const crashNearby =
  /\b(?:seg)?fault|crash|exception|general protection|SIG(?:SEGV|BUS|ABRT)|core dump|dumped core|stack trace/i;

/** The file that held the faulting instruction, as Windows, the Linux kernel, a debugger and macOS report it. */
const faultIn = (files: readonly string[]) =>
  new RegExp(
    `${anyOf([
      /Fault(?:ing)? module(?: name)?: /,
      /(?:segfault at|general protection).{0,120} in /,
      /(?:Exception thrown|Unhandled exception) at 0x\w+ \(/,
      /#0 +0x[07]\w+ .{0,200}[(/]/,
      /^ *0 {2,}(?=\S+\s+0x[07])/,
    ])}(?:lib)?${anyOf(files.map((file) => file.replace('.', '\\.')))}`,
    'i',
  );

/** The process died with no status. The report says where. */
export const nativeCrashes: ToolRecords = {
  title: 'Crash reports and backtraces',
  workaround: `To get going, use another back end or the CPU. ${otherVersion}`,
  rules: [
    {
      id: 'crash/in-driver',
      keywords: DRIVERS,
      alsoKeywords: FAULT_KEYWORDS,
      pattern: faultIn(DRIVERS),
      context: crashNearby,
      result: problem('internal', 'The process crashed inside the GPU driver', { fatal: true, blame: 'unclear' }),
      advice:
        `${updateDriver} If it began with a driver update, go back one version. With two GPUs, choose the other one. ` +
        'The program may also have handed the driver something invalid.',
      source: 'The crash reports of Windows, Linux and macOS',
      matches: [
        'Faulting module name: amdvlk64.dll, version: 9.2.10.353',
        'node[812]: segfault at 18 ip 00007f3a1c sp 00007ffd2e error 4 in libnvidia-glcore.so.550.54[7f3a1b+c00000]',
        'Stack trace of thread 7:\n#0  0x00007f3a1c2b n/a (libgallium-25.1.so + 0x9a1b2)',
      ],
      ignores: ['Faulting module name: ntdll.dll', 'crash reporter loaded C:\\Windows\\System32\\nvoglv64.dll'],
    },
    {
      id: 'crash/in-gpu-library',
      // Healthy logs name these libraries in every line.
      keywords: FAULT_KEYWORDS,
      alsoKeywords: LIBRARIES,
      pattern: faultIn(LIBRARIES),
      context: crashNearby,
      result: problem('internal', 'The process crashed inside a GPU library', { fatal: true, rank: 'report' }),
      advice: `Update the package that brings the library. ${updateDriver} Try a smaller model, and one run at a time.`,
      source: 'The crash reports of Windows, Linux and macOS',
      matches: ['Faulting module name: DirectML.dll, version: 1.15.4'],
      ignores: ['crash reporter: 0x7ffa1000 DirectML.dll 1.15.4'],
    },
    {
      id: 'crash/in-gpu-addon',
      keywords: ['.node'],
      alsoKeywords: GPU_ADDONS,
      pattern: new RegExp(`(?<!home|Users)[\\\\/.-]${anyOf(GPU_ADDONS)}[\\w\\\\/.-]{0,60}\\.node(?:\\]|\\(|\\)| +0x)`),
      context: /FATAL ERROR|node::Abort|SIG(?:SEGV|BUS|ABRT)|Segmentation fault|core dump/i,
      result: problem('internal', "The process crashed in a call to a GPU package's addon", {
        fatal: true,
        rank: 'exit',
      }),
      advice: `Update the package, and use a Node version that it supports. Release its objects before the process exits. ${updateDriver}`,
      source: 'maierfelix/webgpu#5',
      matches: ['FATAL ERROR: Error::New napi_get_last_error_info\n 5: 0x7efbf54be1bd  [/app/dawn/linux/index.node]'],
      ignores: [
        'FATAL ERROR: Error::New napi_get_last_error_info\n 5: 0x7efbf54be1bd  [/home/dawn/sqlite3/index.node]',
      ],
    },
    {
      id: 'crash/starting-pytorch',
      keywords: ['__init__.py'],
      alsoKeywords: ['torch'],
      pattern: /torch[\\/](?:cuda|xpu)[\\/]__init__\.py", line \d+ in \w+/,
      context: /fatal exception: |Fatal Python error: /,
      result: problem('internal', 'Python crashed while PyTorch was starting the GPU', { fatal: true }),
      advice: `${updateDriver} Check that PyTorch is the build for this GPU, and disable an integrated GPU that it lacks.`,
      source: 'Comfy-Org/desktop#1611',
      matches: [
        'Windows fatal exception: access violation\n  File "E:\\env\\torch\\cuda\\__init__.py", line 182 in is_available',
      ],
      ignores: ['  File "/env/torch/cuda/__init__.py", line 182, in is_available'],
    },
  ],
};
