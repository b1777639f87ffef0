// Work on the GPU had started, and failed.
import { anyOf } from '../../patterns';
import { type ProblemResult, problem, type RuleRecord } from '../rule';
import { updateDriver } from '../shared';
import { GPU, GPU_NAMES, SOURCE, WORK } from './subjects';
import { ENDS, NOT_A_NOTE, pairs, report } from './wordings';

// Inference, acceleration, starting, rendering, running and detection, and then failure, in Chinese, Japanese and Korean.
const EASTERN_WORK = [
  '推理',
  '推論',
  '加速',
  '启动',
  '起動',
  '初期化',
  '渲染',
  '运行',
  '実行',
  '检测',
  '실행',
  '초기화',
];
const EASTERN_FAILED = ['失败', '失敗', '실패'];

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

export const failures: readonly RuleRecord[] = [
  {
    id: 'general/gpu-hung',
    keywords: [
      'hang',
      'hung',
      'timed out',
      'stopped responding',
      'not responding',
      'device lost',
      'context lost',
      'was lost',
      'was reset',
    ],
    alsoKeywords: GPU_NAMES,
    pattern: report(
      [
        `${GPU}${WORK}{0,2} (?:(?:has |is )?(?:hung|timed out|stopped responding|not responding)|hang detected|(?:device|context) lost|was (?:lost|reset))\\b`,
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
    keywords: ['failed', 'failure', ...EASTERN_FAILED],
    alsoKeywords: GPU_NAMES,
    pattern: report(
      [
        `${GPU}${WORK}{1,3} (?:has )?(?:failed|failure)\\b(?!: \\d+,|s)`,
        `\\b(?:inference|transcription|embedding|render(?:ing)?|load(?:ing)?|run) (?:failed (?:on|with) (?:the )?${anyOf(GPU_NAMES)}${ENDS}|(?:on|with) (?:the )?${anyOf(GPU_NAMES)} failed)`,
        `\\bfailed to (?:load|initiali[sz]e|create|run|start) (?:[\\w-]{1,20} ){1,3}(?:on|with|using) (?:the )?${anyOf(GPU_NAMES)}${WORK}?${ENDS}`,
        `${GPU} ?${anyOf(EASTERN_WORK)}[^!-~]{0,6}${anyOf(EASTERN_FAILED)}`,
      ],
      NOT_A_NOTE,
    ),
    result: unexplained('Work on the GPU'),
    advice: `${onlyClue} Try a smaller model or input.`,
    source: SOURCE,
    matches: [
      'GPU transcription failed: the server closed the connection',
      'Model load failed on Vulkan',
      'GPU 推理失败',
    ],
    ignores: ['GPU metrics export failed', 'gpu-inference failed', 'bare metal server failed', 'GPU 订单支付失败'],
  },
];
