import { join } from 'node:path';
import { checkOptions } from '../arguments/options';
import { oneOf } from '../arguments/suggest';
import { requireAddon } from '../device/access';
import { type Api, apis } from '../device/api';
import { backendErrors } from '../errors/backend-error';
import { nodeModule } from '../node-modules';
import { command } from './command';
import { type FaultOptions, faultCommand } from './fault';
import type { mockCalls } from './generated/calls';
import { cudaCommands, type MockCudaDevice, type MockOpenclPlatform, openclCommands } from './hardware';
import { type Links, linkAsRealLibraries } from './links';
import { libraryEnvironment } from './mode';
import { ABSENT_FILE, mockLibraryPath } from './override';
import { createState } from './state';

export const scenarios = [
  'healthy',
  'no-driver',
  'stub-driver',
  'driver-mismatch',
  'no-device',
  'no-platform',
] as const;
const OPTIONS = ['scenario', 'cudaDevices', 'openclPlatforms'];
const CONFIG_VARIABLE = 'GPU_ERRORS_MOCK_CONFIG';

/** The state of the mocked machine. */
export type Scenario = (typeof scenarios)[number];

/** A function that the mock can be told to fail. */
export type MockCall = (typeof mockCalls)[Api][number];

/** Options of `mockGpu()`. */
export interface MockOptions {
  /** `'healthy'` by default. */
  scenario?: Scenario;
  cudaDevices?: readonly MockCudaDevice[];
  openclPlatforms?: readonly MockOpenclPlatform[];
}

/** Something that was created and not released. */
export interface Leak {
  library: Api;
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

function openMock() {
  const { library } = requireAddon();
  const path = mockLibraryPath() ?? '';
  const handle = library.open(path);
  if (typeof handle === 'string') throw backendErrors('gpu-errors').libraryNotFound('the mock', [handle]);
  return { path, control: (...commands: string[]) => library.controlMock(handle, commands.join(' ')) };
}

function rowsOf(answer: string): string[][] {
  return answer
    .split('\n')
    .filter(Boolean)
    .map((row) => row.split(' '));
}

/**
 * Puts this package's calls on a fresh mock of the CUDA driver, cuSPARSE and OpenCL, until `restore()`.
 * @example
 * const gpu = mockGpu({ cudaDevices: [{ name: 'Small GPU', totalMemory: 2 ** 20 }] });
 * gpu.fail('cuInit', 'CUDA_ERROR_NO_DEVICE');
 * expect(() => cuda.init()).toThrow(CudaException);
 * gpu.restore();
 */
export function mockGpu(options: MockOptions = {}): MockGpu {
  checkOptions('mockGpu', options, OPTIONS);
  const scenario = oneOf('scenario', options.scenario ?? 'healthy', scenarios);
  const config = [
    command('scenario', { name: scenario }),
    ...(options.cudaDevices === undefined ? [] : cudaCommands(options.cudaDevices)),
    ...(options.openclPlatforms === undefined ? [] : openclCommands(options.openclPlatforms)),
  ];
  const { path, control } = openMock();
  // The library is one per process, so a new mock ends the one before it.
  const state = createState();
  state.latest?.restore();
  control('reset', nodeModule('worker_threads').isMainThread ? 'activate' : '', ...config);

  const absent = scenario === 'no-driver';
  const libraryPath = absent ? join(path, '..', ABSENT_FILE) : path;
  for (const api of apis)
    state.overrides.set(api, { path: libraryPath, env: () => ({ [CONFIG_VARIABLE]: config.join(' ') }) });

  let links: Links | undefined;
  let last: Record<'calls' | 'leaks', string> | undefined;
  const requireActive = () => {
    if (last) throw new Error('This mock has been restored, or a later mockGpu() has replaced it');
  };
  const gpu: MockGpu = {
    libraryPath,
    fail(call, status, faultOptions = {}) {
      requireActive();
      const fault = faultCommand(call, status, faultOptions);
      config.push(fault);
      control(fault);
    },
    calls: () =>
      rowsOf(last?.calls ?? control('calls')).map(([call = '', status]) => ({ call, status: Number(status) })),
    leaks: () =>
      rowsOf(last?.leaks ?? control('leaks')).map(([library, kind = '', call = '', bytes]) => ({
        library: library as Api,
        kind,
        call,
        ...(bytes !== '0' && { bytes: Number(bytes) }),
      })),
    env() {
      requireActive();
      const env = libraryEnvironment('off');
      if (absent) return env;
      env.GPU_ERRORS_MOCK = 'always';
      if (process.platform !== 'linux') return env;
      links ??= linkAsRealLibraries(path);
      return { ...env, LD_LIBRARY_PATH: [links.folder, process.env.LD_LIBRARY_PATH].filter(Boolean).join(':') };
    },
    restore() {
      if (last) return;
      last = { calls: control('calls'), leaks: control('leaks') };
      // A process that was itself started on the mock goes back to how it was started.
      control('restore');
      for (const api of apis) state.overrides.delete(api);
      links?.remove();
    },
    // Inside jest on Node 20, Symbol.dispose is missing, and Node's own name for it is the one to use.
    [(Symbol.dispose ?? Symbol.for('nodejs.dispose')) as typeof Symbol.dispose]: () => gpu.restore(),
  } as MockGpu;
  state.latest = gpu;
  return gpu;
}
