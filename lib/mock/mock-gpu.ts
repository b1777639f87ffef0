import { join } from 'node:path';
import { checkOptions } from '../arguments/options';
import { oneOf } from '../arguments/suggest';
import { nodeModule } from '../node-modules';
import { command } from './command';
import { Configuration } from './configuration';
import { type FaultOptions, faultCommand, type MockLibraryId, type Outcome, type StrikeOptions } from './fault';
import type { mockCalls } from './generated/calls';
import { cudaCommands, driverCommand, type MockCudaDevice, type MockOpenclPlatform, openclCommands } from './hardware';
import { healthCommand, type MockHealth } from './health';
import { openMock } from './library';
import { libraryEnvironment } from './mode';
import { ABSENT_FILE } from './override';
import { standInEnvironment } from './stand-ins';
import { createState, overridden } from './state';
import { restoreAfterTestFile, warnOfThreads } from './test-runners';

export const scenarios = [
  'healthy',
  'no-driver',
  'stub-driver',
  'driver-mismatch',
  'no-device',
  'no-platform',
] as const;
const OPTIONS = ['scenario', 'cudaDevices', 'openclPlatforms', 'driverVersion'];

/** The state of the mocked machine. */
export type Scenario = (typeof scenarios)[number];

/** A function that the mock can be told to fail. */
export type MockCall = (typeof mockCalls)[MockLibraryId][number];

/** Options of `mockGpu()`. */
export interface MockOptions {
  /** `'healthy'` by default. */
  scenario?: Scenario;
  cudaDevices?: readonly MockCudaDevice[];
  openclPlatforms?: readonly MockOpenclPlatform[];
  /** The newest CUDA that the driver supports, such as `12040` or `'12.4'`. 13.2 by default. */
  driverVersion?: number | string;
}

/** Something that was created and not released. */
export interface Leak {
  library: MockLibraryId;
  /** Such as `'memory'`, `'context'` or `'buffer'`. */
  kind: string;
  /** The call that created it. */
  call: string;
  /** For memory only. */
  bytes?: number;
}

/** The mock, while it is in use. */
export interface MockGpu extends Disposable {
  /** The mock's file. `koffi.load(gpu.libraryPath)` puts your own bindings on it. */
  readonly libraryPath: string;
  /**
   * Makes a call fail with a status, given by name or number.
   * @example gpu.fail('cuMemAlloc', 'CUDA_ERROR_OUT_OF_MEMORY', { after: 2, times: 1 });
   */
  fail(call: MockCall | `${MockCall}_v${number}`, status: string | number, options?: FaultOptions): void;
  /**
   * Makes a call kill its process with SIGSEGV. It is meant for a child that gets `env()`.
   * @example gpu.crash('cuInit', { times: 1, shared: true });
   */
  crash(call: MockCall | `${MockCall}_v${number}`, options?: StrikeOptions): void;
  /**
   * Makes a call block its thread until that process restores its mock.
   * @example gpu.hang('cuCtxSynchronize');
   */
  hang(call: MockCall | `${MockCall}_v${number}`, options?: StrikeOptions): void;
  /**
   * Changes what NVML and nvidia-smi say of a CUDA device.
   * @example gpu.setHealth(0, { uncorrectableEcc: 2, recoveryAction: 'reset' });
   */
  setHealth(device: number, health: MockHealth): void;
  /**
   * The last 100,000 calls in this process, oldest first.
   * @example expect(gpu.calls()).toContainEqual({ call: 'cuMemFree', status: 0 });
   */
  calls(): { call: string; status: number }[];
  /**
   * What this process created and has not released.
   * @example expect(gpu.leaks()).toEqual([]);
   */
  leaks(): Leak[];
  /**
   * The variables that put a child process on the same mock and faults.
   * @example spawn('node', ['worker.js'], { env: { ...process.env, ...gpu.env() } });
   */
  env(): Record<string, string>;
  /**
   * Puts the package back on the real libraries. `calls()` and `leaks()` keep their last answers.
   * @example afterEach(() => gpu.restore());
   */
  restore(): void;
}

function machineCommands(scenario: Scenario, { driverVersion, cudaDevices, openclPlatforms }: MockOptions): string[] {
  return [
    command('scenario', { name: scenario }),
    ...(driverVersion === undefined ? [] : [driverCommand(driverVersion)]),
    ...(cudaDevices === undefined ? [] : cudaCommands(cudaDevices)),
    ...(openclPlatforms === undefined ? [] : openclCommands(openclPlatforms)),
  ];
}

function rowsOf(answer: string): string[][] {
  return answer
    .split('\n')
    .filter(Boolean)
    .map((row) => row.split(' '));
}

/**
 * Puts this package's calls on a fresh mock of CUDA, NVML and OpenCL, until `restore()`.
 * @example
 * const gpu = mockGpu({ cudaDevices: [{ name: 'Small GPU', totalMemory: 2 ** 20 }] });
 * gpu.fail('cuInit', 'CUDA_ERROR_NO_DEVICE');
 * expect(() => cuda.init()).toThrow(CudaException);
 * gpu.restore();
 */
export function mockGpu(options: MockOptions = {}): MockGpu {
  return startMock(options, new Configuration());
}

/** `mockGpu()` for the command, which adds to what its child is given. */
export function startMock(options: MockOptions, configuration: Configuration): MockGpu {
  checkOptions('mockGpu', options, OPTIONS);
  const scenario = oneOf('scenario', options.scenario ?? 'healthy', scenarios);
  const machine = machineCommands(scenario, options);
  const { path, control } = openMock();
  // The library is one per process, so a new mock ends the one before it.
  const state = createState();
  warnOfThreads(Number(control('owner')));
  state.latest?.restore();
  control(command('reset', { owner: nodeModule('worker_threads').threadId }), ...machine);
  configuration.add('honour-visible-devices', ...machine);
  restoreAfterTestFile();

  const cudaCount = options.cudaDevices?.length ?? 1;
  const openclCount = options.openclPlatforms?.flatMap(({ devices = [{}] }) => devices).length ?? 1;
  const inherited = process.env.CUDA_VISIBLE_DEVICES;
  const childVariables = () => ({
    GPU_ERRORS_MOCK_CONFIG: configuration.inherited(),
    // The value that this process came with was meant for real devices, and a child would inherit it too.
    ...(inherited !== undefined &&
      process.env.CUDA_VISIBLE_DEVICES === inherited && { CUDA_VISIBLE_DEVICES: [...Array(cudaCount).keys()].join() }),
  });
  const absent = scenario === 'no-driver';
  const libraryPath = absent ? join(path, '..', ABSENT_FILE) : path;
  for (const id of overridden) state.overrides.set(id, { path: libraryPath, env: childVariables });

  let last: Record<'calls' | 'leaks', string> | undefined;
  const requireActive = () => {
    if (last) throw new Error('This mock has been restored, or a later mockGpu() has replaced it');
  };
  const change = (describe: () => string) => {
    requireActive();
    const described = describe();
    control(described);
    configuration.add(described);
  };
  const target = {
    deviceCount: (library: MockLibraryId) => (library === 'opencl' ? openclCount : cudaCount),
    sharedCounter: configuration.sharedCounter,
  };
  const inject = (call: string, outcome: Outcome, when: FaultOptions = {}) =>
    change(() => faultCommand(call, outcome, when, target));
  const gpu: MockGpu = {
    libraryPath,
    fail: (call, status, when) => inject(call, { status }, when),
    crash: (call, when) => inject(call, { crash: true }, when),
    hang: (call, when) => inject(call, { hang: true }, when),
    setHealth: (device, health) => change(() => healthCommand(device, cudaCount, health)),
    calls: () =>
      rowsOf(last?.calls ?? control('calls')).map(([call = '', status]) => ({ call, status: Number(status) })),
    leaks: () =>
      rowsOf(last?.leaks ?? control('leaks')).map(([library, kind = '', call = '', bytes]) => ({
        library: library as MockLibraryId,
        kind,
        call,
        ...(bytes !== '0' && { bytes: Number(bytes) }),
      })),
    env() {
      requireActive();
      const env = libraryEnvironment('off');
      if (absent) return env;
      env.GPU_ERRORS_MOCK = 'always';
      return process.platform === 'linux' ? { ...env, ...standInEnvironment(configuration.folder, path) } : env;
    },
    restore() {
      if (last) return;
      last = { calls: control('calls'), leaks: control('leaks') };
      // A process that was itself started on the mock goes back to how it was started.
      control('restore');
      for (const id of overridden) state.overrides.delete(id);
      configuration.folder.remove();
    },
    // Inside jest on Node 20, Symbol.dispose is missing, and Node's own name for it is the one to use.
    [(Symbol.dispose ?? Symbol.for('nodejs.dispose')) as typeof Symbol.dispose]: () => gpu.restore(),
  } as MockGpu;
  state.latest = gpu;
  return gpu;
}
