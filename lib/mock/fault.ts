import { checkOptions } from '../arguments/options';
import { oneOf, unknownName } from '../arguments/suggest';
import { type Api, apis } from '../device/api';
import { codesOf } from '../status/codes';
import { baseCallName, describeStatus, nameOf, readStatus } from '../status/describe';
import { command, wholeNumber } from './command';
import { mockCalls } from './generated/calls';

/** When a fault strikes, and what comes with it. By default every call fails. */
export interface FaultOptions {
  /** How many calls succeed first. */
  after?: number;
  /** How many calls then fail. */
  times?: number;
  /** Text for the CUDA driver's log, or the build log of `clBuildProgram`. */
  log?: string;
  /** Only allocations of more bytes than this fail, and only they are counted. */
  aboveBytes?: number;
  /** The launch or copy is accepted, and fails later: at the next CUDA call that waits, or in its OpenCL event. */
  deferred?: boolean;
}

const OPTIONS = ['after', 'times', 'log', 'aboveBytes', 'deferred'];
/** What the buffers for the JIT's and the driver's logs hold, and what a child's environment can take. */
const MAX_LOG_BYTES = 16_000;

/** The options that only some calls can honour. */
const APPLIES_TO = {
  log: { calls: /^cu[A-Z]|^clBuildProgram$/, which: "the CUDA driver's calls and clBuildProgram" },
  aboveBytes: {
    calls: /^(cuMemAlloc|cuMemAllocHost|clCreateBuffer)$/,
    which: 'cuMemAlloc, cuMemAllocHost and clCreateBuffer',
  },
  deferred: {
    calls: /^cuLaunchKernel$|Async$|^clEnqueue/,
    which: 'cuLaunchKernel, the …Async copies and the clEnqueue… calls',
  },
};

function failureCode(api: Api, status: string | number): number {
  const code = readStatus(api, status);
  if (code === 0) throw new RangeError(`${nameOf(api, 0)} is no failure`);
  if (code !== undefined && nameOf(api, code)) return code;
  const failures = Object.entries<number>(codesOf(api)).filter(([, known]) => known !== 0);
  if (code === undefined)
    throw unknownName(
      `${api} status`,
      status,
      failures.map(([name]) => name),
    );
  const nearest = failures.sort(([, a], [, b]) => Math.abs(a - code) - Math.abs(b - code)).slice(0, 3);
  throw new RangeError(
    `Unknown ${api} status ${code}. The nearest are ${nearest.map(([name, known]) => `${name} (${known})`).join(', ')}.`,
  );
}

export function faultCommand(givenCall: string, status: string | number, options: FaultOptions): string {
  const call = oneOf('call', baseCallName(String(givenCall).trim()), Object.values(mockCalls).flat());
  const api = apis.find((id) => (mockCalls[id] as readonly string[]).includes(call)) ?? 'cuda';
  const code = failureCode(api, status);
  checkOptions('fault', options, OPTIONS);
  for (const [key, { calls, which }] of Object.entries(APPLIES_TO)) {
    const given = options[key as keyof FaultOptions] ?? false;
    if (given !== false && !calls.test(call)) throw new RangeError(`${key} cannot apply to ${call}, only to ${which}`);
  }
  const { after, times, log, aboveBytes, deferred } = options;
  if (Buffer.byteLength(log ?? '') > MAX_LOG_BYTES) {
    throw new RangeError(`A fault's log may have at most ${MAX_LOG_BYTES} bytes`);
  }
  return command('fail', {
    call,
    status: code,
    fatal: describeStatus(api, code)?.fatal,
    after: wholeNumber('after', after, 0),
    times: times === Number.POSITIVE_INFINITY ? undefined : wholeNumber('times', times, 0),
    aboveBytes: wholeNumber('aboveBytes', aboveBytes, 0),
    log,
    deferred,
  });
}
