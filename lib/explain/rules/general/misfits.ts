// The work does not fit the GPU, its memory or its driver, or the build does not.
import { anyOf } from '../../patterns';
import { problem, type RuleRecord } from '../rule';
import { updateDriver } from '../shared';
import { GPU, GPU_NAMES, SOURCE, WORK } from './subjects';
import { anyName, ENDS, NOT_A_NOTE, pairs, report } from './wordings';

const lessMemory = 'Use a smaller model, batch, tile or input, and close other programs that hold GPU memory.';

const GPU_MEMORY = ['GPU memory', 'video memory', 'graphics memory', 'VRAM', 'GPU resources', 'GPU RAM'];
const TOO_LITTLE = ['out of', 'not enough', 'insufficient', 'failed to allocate', 'unable to allocate'];
const RAN_OUT = ['out of memory', 'OOM', 'insufficient memory', 'not enough memory'];
const TOO_OLD = ['too old', 'outdated', 'out of date', 'insufficient', 'not supported', 'unsupported', 'incompatible'];

export const misfits: readonly RuleRecord[] = [
  {
    id: 'general/out-of-memory',
    keywords: [
      ...pairs(TOO_LITTLE, [...GPU_MEMORY, 'free', 'available']),
      ...pairs(GPU_MEMORY, ['exhausted', 'is exhausted', 'is full', 'allocation failed']),
      ...RAN_OUT,
      ...['fit in', 'fit on', 'but only', 'limit exceeded', 'failed to allocate'],
      ...['显存不足', '显存溢出', '顯存不足'],
    ],
    alsoKeywords: [...GPU_NAMES, ...GPU_MEMORY, '显存', '顯存'],
    pattern: report(
      [
        `(?:(?:ran|run|running|is|are|error:?|\\]|^) ?out of|${anyOf(TOO_LITTLE.slice(1))}(?: free| available)?) ${anyOf(GPU_MEMORY)}\\b`,
        `\\b${anyOf(GPU_MEMORY)} (?:(?:is )?exhausted|is full|allocation failed)`,
        `(?:${GPU}|\\bVRAM)${WORK}?(?: (?:ran|is|has run))? ${anyName(RAN_OUT)}\\b`,
        `(?:not|n't) fit (?:in|into|on) (?:the )?(?:available )?(?:${anyOf(GPU_MEMORY)}|GPU)${ENDS}`,
        `\\b(?:requires|needs) .{0,24}${anyOf(GPU_MEMORY)},? but only|\\b${anyOf(GPU_MEMORY)} limit exceeded`,
        `\\bfailed to allocate (?:an? )?${anyOf(GPU_NAMES)}\\d? (?:buffer|memory|texture|tensor)`,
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
      'The model does not fit in VRAM',
      'Failed to allocate GPU buffer',
      'Error: 显存不足',
    ],
    ignores: [
      'Lower the batch size if you ran out of GPU memory',
      'GPU room 4 is booked',
      'The server exited. Possible causes: not enough GPU memory, or a bad model',
      '连接被重置。常见原因：显存不足、上下文过长',
    ],
  },
  {
    id: 'general/driver-too-old',
    keywords: [...TOO_OLD, 'requires'],
    alsoKeywords: ['driver'],
    pattern: report([
      `\\b(?:${anyOf(GPU_NAMES)}|graphics(?: card)?|display|video card|AMD|Intel) drivers?(?: version)?(?: \\(?v?[\\d.]{1,12}\\)?)? (?:(?:is|are) )?${anyOf(TOO_OLD)}\\b`,
      `\\b(?:outdated|unsupported|incompatible) (?:${anyOf(GPU_NAMES)}|graphics) drivers?${ENDS}`,
      `\\berror\\b.{0,120}\\brequires (?:an? )?(?:NVIDIA|GPU|CUDA) driver(?: version)? (?:>= ?)?\\d`,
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
    id: 'general/gpu-lacks-feature',
    keywords: ['not support', "doesn't support", 'lacks', 'unsupported on', 'unsupported by', 'not implemented'],
    alsoKeywords: [...GPU_NAMES, 'graphics', 'video'],
    pattern: report(
      [
        `(?:${GPU}(?: (?:device|adapter|driver|back ?end|hardware))?|\\b(?:graphics|video) (?:card|driver|adapter)) (?:does not support|doesn't support|lacks) `,
        `\\b(?:not supported|unsupported|not implemented) (?:on|by) (?:th(?:e|is) |your )?(?:current |selected )?(?:${anyOf(GPU_NAMES)}(?: (?:device|adapter|driver|back ?end|hardware))?|graphics (?:card|driver))${ENDS}`,
      ],
      NOT_A_NOTE,
    ),
    result: problem('unsupported', 'The GPU or its back end lacks a feature that the work needs', {
      rank: 'report',
      vague: true,
    }),
    advice: `Turn off the feature that the message names, or use another data type, model or back end. ${updateDriver}`,
    source: SOURCE,
    matches: ['Your GPU does not support FP16', 'This operation is not supported on your GPU'],
    ignores: ['Use fp32 if your GPU does not support fp16', 'Sorting is not supported on the GPU page'],
  },
  {
    id: 'general/cuda-version',
    keywords: ['CUDA version', 'cuDNN version', 'Found CUDA'],
    pattern: report([
      /\b(?:CUDA|cuDNN) version (?:mismatch|(?:[\d.]{1,8} )?(?:is )?(?:not supported|unsupported|incompatible|too old))/,
      /\b(?:unsupported|incompatible|wrong) (?:CUDA|cuDNN) version\b|\bFound CUDA [\d.]{1,8},? but .{0,40}(?:required|requires|needs)/,
    ]),
    result: problem('installation', 'The installed CUDA is not a version that the program takes', {
      rank: 'report',
      vague: true,
    }),
    advice:
      'Install the major version of CUDA that the program names, which can stand beside another, and put it first on ' +
      'the library path. Otherwise install the build of the program for your CUDA version.',
    source: SOURCE,
    matches: ['CUDA version mismatch: expected 12, found 11', 'Found CUDA 11.8 but 12.x is required'],
    ignores: ['CUDA Version: 12.4'],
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
];
