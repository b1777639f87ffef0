import { anyOf } from '../../patterns';
import { problem, type RuleRecord } from '../rule';
import { installVulkanDriver, passGpuIn, updateDriver, webglNeeds, webgpuNeeds } from '../shared';
import { GPU_NAMES, SOURCE } from './subjects';
import { anyName, CANNOT, ENDS, NOT_A_NOTE, pairs, report, unavailable } from './wordings';

function noUseOf(id: string, names: readonly string[], title: string, advice: string, matches: string[]): RuleRecord {
  const { sources, keywords } = unavailable(names);
  return {
    id: `general/${id}`,
    keywords,
    alsoKeywords: names,
    pattern: report(sources, NOT_A_NOTE),
    result: problem('no-device', `The program could not use ${title}`, { rank: 'fallback', vague: true }),
    advice,
    source: SOURCE,
    matches,
    ignores: [
      `level=debug msg="${matches[0]}"`,
      `Failed to load ${names[0]} settings`,
      `manifest for app:${names[0]} not found`,
      `The CPU is used if ${names[0]} is not available`,
      `  ✓ reports ${names[0]} unavailable`,
      `{"prompt":"help, ${names[0]} not detected"}`,
    ],
  };
}

const BUILDS = ['CUDA', 'Vulkan', 'ROCm', 'GPU', 'DirectML', 'TensorRT', 'cuDNN'];
const GPU_PART = `${anyOf(BUILDS)}(?: \\d[\\d.]{0,6})?(?: [\\w.]{1,12}-(?:server|cli))? (?:runtime|binar(?:y|ies)|back ?end|librar(?:y|ies)|pack(?:age)?|addon|DLLs?|engine|dependencies)`;
const FETCH = ['download', 'install', 'extract'];

const NEEDED = ['GPU', 'WebGL', 'WebGL 2', 'WebGPU', 'Vulkan', 'graphics card'];

const ACCELERATORS = [
  ...[...GPU_NAMES, 'DML', 'Core ML', 'NVENC', 'QSV', 'VA-API', 'AMF', 'VideoToolbox', 'hwaccel'],
  ...pairs(['hardware', 'HW'], ['encod', 'decod', 'transcod', 'accel']),
];
const INSTEAD = [
  ...['back to', 'fallback to', 'using', 'switching to', 'defaulting to', 'reverting to'],
  ...pairs(['retrying', 'retry', 'continuing', 'running', 'restarting'], ['on', 'with', 'in']),
];
const SOFTWARE = ['CPU', 'software', 'WASM', 'libx264', 'libx265'];

export const absences: readonly RuleRecord[] = [
  noUseOf('no-webgpu', ['WebGPU'], 'WebGPU', `${updateDriver} ${webgpuNeeds} Otherwise use a CPU or WASM back end.`, [
    'Failed to create WebGPU Context Provider',
  ]),
  noUseOf(
    'no-webgl',
    ['WebGL', 'WebGL 2', 'WebGL 1', 'OpenGL', 'EGL', 'GLX', 'GLFW', 'GLEW', 'GL context', 'GL surface'],
    'WebGL or OpenGL',
    `${updateDriver} ${webglNeeds}`,
    ['Error: WebGL2 unavailable', 'WGL: The driver does not appear to support OpenGL'],
  ),
  noUseOf(
    'no-vulkan',
    ['Vulkan'],
    'Vulkan',
    `${installVulkanDriver} An old or virtual GPU may have no Vulkan at all, and then only the CPU works.`,
    ['No Vulkan devices found', 'Vulkan backend failed to start'],
  ),
  noUseOf(
    'no-direct3d',
    ['Direct3D', 'DirectX', 'D3D 11', 'D3D 12', 'DX 12'],
    'Direct3D',
    `${updateDriver} DirectML and Direct3D 12 need Windows 10 or later and a GPU with DirectX 12, which \`dxdiag\` shows. A remote desktop or a virtual machine may have none.`,
    ['DirectX 12 is not supported', 'D3D12 device creation failed'],
  ),
  noUseOf(
    'no-metal',
    ['Metal', 'MPS backend', 'MPS device', 'Core ML'],
    'Metal or Core ML',
    'Update macOS and the package, and use an arm64 Node on Apple silicon. A container on a Mac has no Metal, and an Intel Mac or a virtual machine may lack what the package needs.',
    ['Metal is not supported on this device', 'CoreML execution provider not available'],
  ),
  noUseOf(
    'no-opencl',
    ['OpenCL platform', 'OpenCL driver', 'OpenCL context'],
    'OpenCL',
    `Install the GPU vendor's OpenCL driver. \`npx gpu-errors doctor\` shows what OpenCL sees. ${passGpuIn}`,
    ['No OpenCL platforms found'],
  ),
  noUseOf(
    'no-video-acceleration',
    [
      ...['QSV', 'Quick Sync', 'VA-API', 'NVENC', 'NVDEC', 'RKMPP', 'AMF', 'VideoToolbox', 'hwaccel'],
      ...pairs(
        ['hardware', 'hardware accelerated', 'GPU'],
        ['encoder', 'decoder', 'encoding', 'decoding', 'transcoding'],
      ),
    ],
    'hardware video acceleration',
    `Check that the kind of acceleration fits the GPU, that its driver is installed, and that \`ffmpeg -codecs\` ` +
      `lists it. ${passGpuIn} On Linux, the user must be in the group that owns /dev/dri/renderD128.`,
    ['Error: No QSV device found', 'Unable to enable hardware accelerated decoding.'],
  ),
  noUseOf(
    'no-container-gpu',
    [
      'NVIDIA Container Toolkit',
      'NVIDIA container runtime',
      'NVIDIA runtime',
      'Docker GPU',
      'CDI GPU',
      'GPU passthrough',
    ],
    'the GPU from a container',
    'Install nvidia-container-toolkit on the host, run `nvidia-ctk runtime configure --runtime=docker` as root, and ' +
      'restart Docker. `docker run --rm --gpus all ubuntu nvidia-smi` shows whether it works.',
    ['Docker CDI GPU support was not detected.', 'NVIDIA Container Toolkit is not installed'],
  ),
  noUseOf(
    'no-gpu',
    [
      ...['GPU', 'graphics card', 'graphics adapter', 'hardware acceleration', 'XPU', 'DirectML', 'DML', 'TensorRT'],
      ...pairs(['NVIDIA', 'AMD', 'Intel', 'CUDA', 'HIP'], ['GPU']),
      ...['NVIDIA driver', 'NVIDIA device', 'ROCm', 'HIP SDK', 'SYCL', 'graphics device', 'graphics driver', '显卡'],
    ],
    'the GPU',
    `${updateDriver} Check that the GPU build of the package is installed, and that no setting or variable such as ` +
      `CUDA_VISIBLE_DEVICES hides the GPU. ${passGpuIn} A program that only looked for a GPU and went on has not failed because of this.`,
    [
      'No NVIDIA GPUs detected!',
      'RuntimeError: No HIP GPUs are available',
      'The gateway has no allocatable GPUs.',
      'UserWarning: XPU device count is zero!',
      '対応GPUデバイスが見つかりません',
    ],
  ),
  {
    id: 'general/no-cuda',
    keywords: [
      ...pairs(
        ['CUDA'],
        ['is', 'was', 'not', 'unavailable', 'support', 'init failed', 'initiali', 'requested', 'failed to', '不可用'],
      ),
      ...pairs(
        ['CUDA'],
        ['runtime', 'toolkit', 'driver', 'backend', 'provider', 'execution', 'libraries', 'kernels', 'EP'],
      ),
      ...['No CUDA', 'initialize CUDA', 'initialise CUDA', 'enable CUDA'],
    ],
    pattern: report(
      [
        /\bNo CUDA(?:[ -](?:devices?|runtime|driver|compatible|enabled|capable|GPUs?)){0,2} (?:(?:is|was|were) )?(?:detected|found|available|support)\b/,
        /\bCUDA['"`]? (?:(?:is|was) not (?:available|enabled|installed|supported|detected)|(?:is )?unavailable|not (?:enabled|available|detected|installed)|(?:was )?requested,? but|failed to (?:load|start|initiali[sz]e))\b/,
        /\bCUDA (?:runtime|toolkit|driver|backend|(?:execution )?provider|libraries|kernels|EP|support) (?:(?:is|was|are|were) )?(?:not (?:found|available|detected|installed)|unavailable|missing|(?:did not|could not be) load(?:ed)?|failed to (?:load|start|initiali[sz]e)|init(?:iali[sz]ation)? failed)\b/,
        /\b(?:without CUDA support|CUDA init(?:iali[sz]ation)? failed|(?:failed to|unable to|could not|cannot) (?:initiali[sz]e|enable) CUDA)\b/,
        /CUDA ?不可用/,
      ],
      NOT_A_NOTE,
    ),
    result: problem('no-device', 'The program could not use CUDA', { rank: 'fallback', vague: true }),
    advice:
      'Check that nvidia-smi works, that the CUDA build of the package is installed, and that the CUDA libraries ' +
      'of its version are on the library path. `npx gpu-errors doctor` checks the driver. A container needs ' +
      '`--gpus all`.',
    source: 'elizaOS/eliza#1926',
    matches: ['LlamaService: No CUDA detected - local response will be slow', 'Error: CUDA runtime not found'],
    ignores: ['[info] CUDA is not available, using Metal', 'Skips the test when CUDA is not available'],
  },
  {
    id: 'general/gpu-runtime-not-installed',
    keywords: [...pairs(CANNOT, FETCH), 'not found', 'missing', 'not installed', 'not downloaded', 'failed'],
    alsoKeywords: BUILDS,
    pattern: report(
      [
        `\\b${anyOf(CANNOT)} ${anyOf(FETCH)} (?:the )?${GPU_PART}${ENDS}`,
        `(?<![\\w./-])${GPU_PART} (?:(?:(?:is|are|was|were) )?(?:not (?:found|installed|downloaded)|missing)|(?:download|install(?:ation)?|extraction) failed)${ENDS}`,
      ],
      NOT_A_NOTE,
    ),
    result: problem('installation', "The program's GPU build or runtime is not installed", {
      rank: 'report',
      vague: true,
    }),
    advice:
      'Download it again in the program, or reinstall the program. Check the proxy and the free disk space, and that ' +
      'no security software has removed its files.',
    source: SOURCE,
    matches: ['Failed to download CUDA runtime', 'Vulkan binary not found', 'CUDA backend download failed: 404'],
    ignores: ['Failed to download CUDA runtime notes', 'debug: Vulkan binary not found'],
  },
  {
    id: 'general/needs-gpu',
    keywords: ['requires', 'is required'],
    alsoKeywords: NEEDED,
    pattern: report(
      [
        `\\brequires (?:an? )?(?:${anyOf(GPU_NAMES)}[ -](?:capable |compatible |enabled )?)?${anyName(NEEDED)}(?: support)?${ENDS}`,
        `\\b${anyName(NEEDED)}(?: support)? is required\\b`,
      ],
      '(?<=(?:error|fatal|exception|failed)\\b.{0,200})',
    ),
    result: problem('no-device', 'The program needs a GPU or a GPU API that it did not find', {
      rank: 'report',
      vague: true,
    }),
    advice: `${updateDriver} Turn hardware acceleration on. ${passGpuIn}`,
    source: SOURCE,
    matches: ['Error: This application requires WebGL2', 'Error: an NVIDIA GPU is required for training'],
    ignores: ['Training requires a GPU', 'Error: this route requires GPU credits'],
  },
  {
    id: 'general/software-fallback',
    keywords: pairs(INSTEAD, [...SOFTWARE, 'the CPU']),
    alsoKeywords: ACCELERATORS,
    pattern: report([
      `\\b${anyName(ACCELERATORS)}.{0,120}\\b(?:fail(?:ed|ure)|error:|crashed|unavailable|unsupported|not (?:available|supported|found|detected)).{0,200}\\b${anyOf(INSTEAD)} (?:the CPU|${anyOf(SOFTWARE)})(?![\\w-]| (?:time|clock|usage))`,
    ]),
    result: problem('no-device', 'The GPU failed, and the program went on without it', {
      rank: 'fallback',
      vague: true,
    }),
    advice: `Look at this message and just above it for the reason. ${updateDriver} ${passGpuIn}`,
    source: SOURCE,
    matches: ['CUDA failed, retrying on CPU', 'NVENC failed, falling back to libx264'],
    ignores: ['GPU is busy, using CPU', 'The cache failed, falling back to software'],
  },
];
