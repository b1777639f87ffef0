import { checkOptions } from '../arguments/options';
import { oneOf, unknownName } from '../arguments/suggest';
import { codesOf } from '../status/codes';
import { baseCallName, describeStatus, nameOf, readStatus } from '../status/describe';
import { command, flag, wholeNumber } from './command';
import { allocates, asynchronous, deviceless, mockCalls } from './generated/calls';
import { mockLibraries } from './generated/files';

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
  /** Only calls on the device with this index fail, and only they are counted. */
  device?: number;
  /** `after` and `times` count over this process and all that it gives `env()`, and not in each apart. */
  shared?: boolean;
}

/** When a crash or a hang strikes. */
export type StrikeOptions = Omit<FaultOptions, 'log' | 'deferred'>;

/** A library that the mock stands in for. */
export type MockLibraryId = (typeof mockLibraries)[number];

/** A status by name or number, or something worse. */
export type Outcome = { status: string | number } | { crash: true } | { hang: true };

const STRIKE_OPTIONS = ['after', 'times', 'aboveBytes', 'device', 'shared'];
/** What the buffers for the JIT's and the driver's logs hold. */
const MAX_LOG_BYTES = 16_000;

const few = (names: readonly string[], call: string) => {
  const near = names.filter((name) => libraryOf(name) === libraryOf(call));
  return near.length > 0 ? near.join(', ') : `calls such as ${names[0]}`;
};

/** The options that only some calls can honour. Each gives those calls in words, where this is not one of them. */
const LIMITED: Partial<Record<keyof FaultOptions, (call: string) => string | false>> = {
  log: (call) =>
    !['cuda', 'cudart'].includes(libraryOf(call)) &&
    call !== 'clBuildProgram' &&
    'the calls of the CUDA driver and runtime, and clBuildProgram',
  aboveBytes: (call) => !allocates.includes(call) && few(allocates, call),
  deferred: (call) => !asynchronous.includes(call) && few(asynchronous, call),
  device: (call) => deviceless.includes(call) && 'calls that are for one device',
};

export const libraryOf = (call: string): MockLibraryId =>
  mockLibraries.find((id) => (mockCalls[id] as readonly string[]).includes(call)) ?? 'cuda';

/** The function that was meant by a name or a symbol. */
export const callNamed = (given: string): string =>
  oneOf('call', baseCallName(String(given).trim()), Object.values(mockCalls).flat());

function failureCode(api: MockLibraryId, status: string | number): number {
  // The driver and the runtime have the same numbers, so either's name will do.
  const twin = api === 'cuda' ? 'cudart' : api === 'cudart' ? 'cuda' : api;
  const code = readStatus(api, status) ?? readStatus(twin, status);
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

export interface FaultTarget {
  /** How many devices a library has, where that is known. */
  deviceCount(library: MockLibraryId): number | undefined;
  sharedCounter(): string;
}

export function faultCommand(givenCall: string, outcome: Outcome, options: FaultOptions, target: FaultTarget): string {
  const call = callNamed(givenCall);
  const library = libraryOf(call);
  const status = 'status' in outcome ? failureCode(library, outcome.status) : undefined;
  checkOptions('fault', options, status === undefined ? STRIKE_OPTIONS : [...STRIKE_OPTIONS, 'log', 'deferred']);
  for (const [key, othersOnly] of Object.entries(LIMITED)) {
    const only = (options[key as keyof FaultOptions] ?? false) !== false && othersOnly(call);
    if (only) throw new RangeError(`${key} cannot apply to ${call}, only to ${only}`);
  }
  const { after, times, log, aboveBytes, deferred, device, shared } = options;
  if (Buffer.byteLength(log ?? '') > MAX_LOG_BYTES) {
    throw new RangeError(`A fault's log may have at most ${MAX_LOG_BYTES} bytes`);
  }
  const deviceCount = target.deviceCount(library) ?? Number.POSITIVE_INFINITY;
  if ((wholeNumber('device', device, 0) ?? -1) >= deviceCount)
    throw new RangeError(`The mock has ${deviceCount} device(s) for ${call}, and none with the index ${device}`);
  return command('fail', {
    call,
    ...outcome,
    status,
    fatal: status === undefined ? undefined : describeStatus(library, status)?.fatal,
    after: wholeNumber('after', after, 0),
    times: times === Number.POSITIVE_INFINITY ? undefined : wholeNumber('times', times, 0),
    aboveBytes: wholeNumber('aboveBytes', aboveBytes, 0),
    log,
    deferred,
    device,
    shared: flag('shared', shared) ? target.sharedCounter() : undefined,
  });
}
