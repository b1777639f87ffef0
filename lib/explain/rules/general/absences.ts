import { problem, type RuleRecord } from '../rule';
import { installVulkanDriver, passGpuIn, updateDriver, webglNeeds, webgpuNeeds } from '../shared';
import { SOURCE } from './subjects';
import { NOT_A_NOTE, pairs, report, unavailable } from './wordings';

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
      `The CPU is used if ${names[0]} is not available`,
      `  ✓ reports ${names[0]} unavailable`,
      `{"prompt":"help, ${names[0]} not detected"}`,
    ],
  };
}

export const absences: readonly RuleRecord[] = [
  noUseOf('no-webgpu', ['WebGPU'], 'WebGPU', `${updateDriver} ${webgpuNeeds} Otherwise use a CPU or WASM back end.`, [
    'Failed to create WebGPU Context Provider',
  ]),
  noUseOf(
    'no-webgl',
    ['WebGL', 'WebGL 2', 'WebGL 1', 'OpenGL', 'EGL'],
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
    'no-video-acceleration',
    [
      ...['QSV', 'Quick Sync', 'VA-API', 'NVENC', 'NVDEC', 'RKMPP', 'AMF', 'VideoToolbox'],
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
      ...['GPU', 'graphics card', 'graphics adapter', 'hardware acceleration', 'XPU', 'DirectML', 'DML'],
      ...pairs(['NVIDIA', 'AMD', 'Intel', 'CUDA', 'HIP'], ['GPU']),
      ...['NVIDIA driver', 'NVIDIA device', 'ROCm', 'HIP SDK', 'Metal device', 'Metal backend', 'SYCL', '显卡'],
    ],
    'the GPU',
    `${updateDriver} Check that the GPU build of the package is installed, and that no setting or variable such as ` +
      `CUDA_VISIBLE_DEVICES hides the GPU. ${passGpuIn}`,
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
      ...pairs(['CUDA'], ['is', 'was', 'not', 'unavailable', 'support', 'init', 'requested', '不可用']),
      ...pairs(['CUDA'], ['runtime', 'toolkit', 'driver', 'backend', 'provider', 'execution', 'libraries', 'EP']),
      ...['No CUDA', 'initialize CUDA', 'initialise CUDA', 'enable CUDA'],
    ],
    pattern: report(
      [
        /\bNo CUDA(?:[ -](?:devices?|runtime|driver|compatible|enabled|GPU)){0,2} (?:(?:is|was|were) )?(?:detected|found|available|support)\b/,
        /\bCUDA (?:(?:is|was) not (?:available|enabled|installed|supported|detected)|(?:is )?unavailable|not (?:enabled|available|detected|installed)|(?:was )?requested,? but)\b/,
        /\bCUDA (?:runtime|toolkit|driver|backend|(?:execution )?provider|libraries|EP|support) (?:(?:is|was|are|were) )?(?:not (?:found|available|detected|installed)|unavailable|missing|failed to (?:load|start|initiali[sz]e)|init(?:iali[sz]ation)? failed)\b/,
        /\b(?:without CUDA support|CUDA init(?:iali[sz]ation)? failed|(?:failed to|unable to|could not|cannot) (?:initiali[sz]e|enable) CUDA)\b/,
        /CUDA ?不可用/,
      ].map(({ source }) => source),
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
];
