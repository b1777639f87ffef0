import { anyOf } from '../patterns';
import { type ProblemResult, problem, type RuleRecord, type ToolRecords } from './rule';
import { installVulkanDriver, passGpuIn, turnGpuOff, updateDriver, webglNeeds, webgpuNeeds } from './shared';
import { anyName, ENDS, NOT_A_NOTE, pairs, report, unavailable } from './wordings';

const SOURCE = 'The common wording of many programs';

/** A GPU, or an API that reaches one. */
const GPU_NAMES = ['GPU', 'CUDA', 'Vulkan', 'Metal', 'ROCm', 'DirectML', 'WebGPU', 'WebGL', 'OpenGL', 'NVIDIA', 'XPU'];
const GPU = `(?<![\\w./\\\\=-])${anyOf(GPU_NAMES)}`;
/** What a program does on a GPU, or the part of it that does so. */
const WORK = `(?: ${anyOf([
  ...['back ?end', 'provider', 'server', 'runtime', 'engine', 'binary', 'addon', 'driver', 'device', 'mode', 'session'],
  ...['inference', 'transcription', 'embeddings?', 'render(?:ing|er)?', 'compute', 'execution', 'acceleration'],
  ...['(?:en|de)cod(?:ing|er?)', 'offload(?:ing)?', 'model', 'load(?:ing)?', 'warm-?up', 'pipeline', 'shader'],
])})`;

const lessMemory = 'Use a smaller model, batch, tile or input, and close other programs that hold GPU memory.';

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

const unexplained = (title: string): ProblemResult =>
  problem('unknown', `${title} failed, for a reason that is not known here`, { rank: 'exit', vague: true });
const onlyClue = `The rest of the message is the only clue to the cause. Update the package that uses it. ${updateDriver}`;

/** A message that says which API failed, and nothing that a rule knows. The hint says so. */
function failed(id: string, names: readonly string[], title: string, advice: string, example: string): RuleRecord {
  const name = anyOf(names);
  const wordings = [
    `(?<!Type|Reference|Syntax)Error: \\[?${name}\\b(?![./\\\\_-])`,
    `(?<![\\w./\\\\=-])${name}\\]?:?(?: error:|(?: (?!build|test|download|install|fetch|request)[a-z]+){0,3} (?:failed|failure)\\b(?!: \\d+,))`,
  ];
  return {
    id: `general/${id}`,
    keywords: ['failed', 'failure', ...names.flatMap((one) => [`Error: ${one}`, `${one} error`])],
    alsoKeywords: names,
    pattern: report(wordings, NOT_A_NOTE),
    result: unexplained(title),
    advice: `${onlyClue} ${advice}`,
    source: SOURCE,
    matches: [example],
    ignores: [`${names[0]} build failed`, `{"device":"${names[0]}","error":"failed"}`],
  };
}

const GPU_MEMORY = ['GPU memory', 'video memory', 'graphics memory', 'VRAM', 'GPU resources', 'GPU RAM'];
const TOO_LITTLE = ['out of', 'not enough', 'insufficient', 'failed to allocate', 'unable to allocate'];
const RAN_OUT = ['out of memory', 'OOM', 'insufficient memory', 'not enough memory'];
const TOO_OLD = ['too old', 'outdated', 'out of date', 'insufficient', 'not supported', 'unsupported', 'incompatible'];

export const general: ToolRecords = {
  title: 'Any program',
  workaround: turnGpuOff,
  rules: [
    {
      id: 'general/out-of-memory',
      keywords: [
        ...pairs(TOO_LITTLE, [...GPU_MEMORY, 'free', 'available']),
        ...pairs(GPU_MEMORY, ['exhausted', 'is exhausted', 'is full', 'allocation failed']),
        ...RAN_OUT,
        ...['显存不足', '显存溢出', '顯存不足'],
      ],
      alsoKeywords: [...GPU_NAMES, ...GPU_MEMORY, '显存', '顯存'],
      pattern: report(
        [
          `(?:(?:ran|run|running|is|are|error:?|\\]|^) ?out of|${anyOf(TOO_LITTLE.slice(1))}(?: free| available)?) ${anyOf(GPU_MEMORY)}\\b`,
          `\\b${anyOf(GPU_MEMORY)} (?:(?:is )?exhausted|is full|allocation failed)`,
          `(?:${GPU}|\\bVRAM)${WORK}?(?: (?:ran|is|has run))? ${anyName(RAN_OUT)}\\b`,
          '[显顯]存不足|显存溢出',
        ],
        NOT_A_NOTE,
      ),
      result: problem('out-of-memory', 'GPU memory ran out', { rank: 'report', vague: true }),
      advice: lessMemory,
      source: 'chaiNNer-org/chaiNNer#998',
      matches: [
        '[GPU] out of GPU resources',
        'Error: not enough free GPU memory',
        'A VRAM out-of-memory error has occurred.',
        'Error: 显存不足',
      ],
      ignores: ['Lower the batch size if you ran out of GPU memory', 'GPU room 4 is booked'],
    },
    {
      id: 'general/driver-too-old',
      keywords: TOO_OLD,
      alsoKeywords: ['driver'],
      pattern: report([
        `\\b(?:${anyOf(GPU_NAMES)}|graphics(?: card)?|display|video card|AMD|Intel) drivers?(?: version)?(?: \\(?v?[\\d.]{1,12}\\)?)? (?:(?:is|are) )?${anyOf(TOO_OLD)}\\b`,
        `\\b(?:outdated|unsupported|incompatible) (?:${anyOf(GPU_NAMES)}|graphics) drivers?${ENDS}`,
      ]),
      result: problem('installation', 'The GPU driver is too old for the program', { rank: 'report', vague: true }),
      advice: `${updateDriver} Where the GPU has no newer driver, use an older version of the program.`,
      source: SOURCE,
      matches: ['NVIDIA driver 531.79 is too old for this build', 'Error: incompatible graphics driver'],
      ignores: ['The printer driver is too old', 'Update it if your GPU driver is outdated'],
    },
    {
      id: 'general/gpu-not-supported',
      keywords: [...TOO_OLD, 'too low', 'is below', 'not compatible'],
      alsoKeywords: ['GPU', 'graphics card', 'compute capability'],
      pattern: report(
        [
          `\\b(?:(?:this|your|the) (?:GPU|graphics card)|GPU (?:architecture|model)|compute capability)(?: \\(?[\\w.]*\\d[\\w.]*\\)?)? (?:is )?(?:${anyOf(TOO_OLD)}|too low|not compatible|is below)\\b`,
          `\\b(?:unsupported|incompatible) (?:GPU(?: architecture| model| type)?|graphics card|compute capability)${ENDS}`,
        ],
        NOT_A_NOTE,
      ),
      facts: [/compute capability:? \(?(?<sm>\d+\.\d)/i],
      result: problem('unsupported', 'The program does not support this GPU', { rank: 'report', vague: true }),
      advice:
        'For a new GPU, update the program and the driver. For an old one, use a Vulkan build or one for an older ' +
        'CUDA version. {sm} needs a build for CUDA {lastToolkit} or earlier.',
      source: SOURCE,
      matches: ['Error: compute capability 5.0 is too low', 'Unsupported GPU: Quadro K2200'],
      ignores: ['Unsupported GPU metric: fan', 'The file is not supported on the GPU page'],
    },
    {
      id: 'general/cpu-build',
      keywords: [...pairs(['built', 'compiled'], ['without', 'with']), 'CPU only'],
      alsoKeywords: [...GPU_NAMES, 'cuBLAS'],
      pattern: report(
        [
          `\\b(?:(?:not|n't) (?:been )?(?:built|compiled) with|(?:built|compiled) without) (?:support for )?(?:${anyOf(GPU_NAMES)}|cuBLAS)\\b`,
          `${GPU}.{0,60}\\bbut .{0,40}CPU[ -]only (?:build|binary|version|package)`,
        ],
        NOT_A_NOTE,
      ),
      result: problem('installation', 'This build of the program has no support for that GPU', {
        rank: 'fallback',
        vague: true,
      }),
      advice: "Install the package's build for your GPU, or compile it with that back end turned on.",
      source: 'invoke-ai/launcher#11',
      matches: [
        'The installed version of bitsandbytes was compiled without GPU support.',
        'ValueError: This CTranslate2 package was not compiled with CUDA support',
      ],
      ignores: ['This package was compiled with CUDA support', 'built without OpenSSL, on the GPU host'],
    },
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
    {
      id: 'general/gpu-hung',
      keywords: [
        'hang',
        'hung',
        'timed out',
        'stopped responding',
        'not responding',
        'device lost',
        'was lost',
        'was reset',
      ],
      alsoKeywords: GPU_NAMES,
      pattern: report(
        [
          `${GPU}${WORK}{0,2} (?:(?:has |is )?(?:hung|timed out|stopped responding|not responding)|hang detected|device lost|was (?:lost|reset))\\b`,
        ],
        NOT_A_NOTE,
      ),
      result: problem('unknown', 'Work on the GPU hung, or the device was lost', { rank: 'exit', vague: true }),
      advice: `Restart the program, and give the GPU less work at a time, with a smaller model, batch or input. ${updateDriver}`,
      source: SOURCE,
      matches: ['Error: GPU inference timed out after 120 s', 'Vulkan device lost'],
      ignores: ['GPU queue timed out', 'GET /gpu timed out'],
    },
    {
      id: 'general/gpu-crashed',
      keywords: ['crash', 'died', 'segfault', 'exited'],
      alsoKeywords: GPU_NAMES,
      pattern: report(
        [
          `${GPU}(?:${WORK}| worker| process| [\\w.]{1,12}-(?:server|cli)){0,2} (?:has )?(?:crashed|crash detected|died|segfaulted|exited (?:unexpectedly(?!: exit_code=(?:0|15)\\b)|with (?:code -?[1-9]|signal SIG(?:SEGV|ABRT|ILL|BUS))))`,
        ],
        NOT_A_NOTE,
      ),
      result: problem('unknown', 'The part of the program that uses the GPU crashed', { rank: 'exit', vague: true }),
      advice: `${updateDriver} Check that the build supports this GPU, since new CUDA builds leave old cards out. Try a smaller model.`,
      source: SOURCE,
      matches: ['Vulkan whisper-server crashed', 'CUDA backend exited with code 134'],
      ignores: ['GPU worker exited with code 0', 'gpu-exporter crashed'],
    },
    failed(
      'webgpu-failed',
      ['WebGPU', 'wgpu'],
      'WebGPU',
      'Try a smaller model or input, or a WASM or CPU back end.',
      'Error: WebGPU: the dispatch is too large',
    ),
    failed(
      'webgl-failed',
      ['WebGL', 'WebGL2'],
      'WebGL',
      'Try a smaller input, or a WASM or CPU back end.',
      'WebGL readback failed',
    ),
    failed(
      'directml-failed',
      ['DirectML', 'DML EP', 'CoreML'],
      'An inference accelerator',
      'Try a model in fp32 with fixed shapes, or the CPU provider.',
      'DirectML inference failed',
    ),
    {
      id: 'general/cuda-failed',
      keywords: pairs(['terminated:', 'error:', 'model:'], ['CUDA error', 'ROCm error']),
      pattern: /(?:terminated|[Ee]rror|model): (?:CUDA|ROCm) error\W{0,3}(?:$|")/,
      context: /llama|whisper|ggml/i,
      result: problem('unknown', 'A GPU call failed, and the message lacks its status', {
        rank: 'report',
        vague: true,
      }),
      advice:
        'Look for the status in the full log, or rerun with CUDA_LOG_FILE=stderr. The usual causes are a full GPU, ' +
        'and a build or driver that is too old for it.',
      source: 'continuedev/continue#10536',
      matches: ['whisper-server: Error: CUDA error'],
      ignores: ['Error: CUDA error'],
    },
    {
      id: 'general/gpu-failed',
      keywords: ['failed', 'failure'],
      alsoKeywords: GPU_NAMES,
      pattern: report(
        [
          `${GPU}${WORK}{1,3} (?:has )?(?:failed|failure)\\b(?!: \\d+,|s)`,
          `\\b(?:inference|transcription|embedding|render(?:ing)?|load(?:ing)?|run) (?:failed (?:on|with) (?:the )?${anyOf(GPU_NAMES)}${ENDS}|(?:on|with) (?:the )?${anyOf(GPU_NAMES)} failed)`,
        ],
        NOT_A_NOTE,
      ),
      result: unexplained('Work on the GPU'),
      advice: `${onlyClue} Try a smaller model or input.`,
      source: SOURCE,
      matches: ['GPU transcription failed: the server closed the connection', 'Model load failed on Vulkan'],
      ignores: ['GPU metrics export failed', 'gpu-inference failed'],
    },
  ],
};
