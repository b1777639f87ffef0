import { checkOptions, checkTimeout } from '../arguments/options';
import { errorsOf } from '../device/access';
import type { CudaDevice } from '../device/cuda';
import type { OpenclDevice } from '../device/opencl';
import type { Reason } from '../device/reason';
import type { GpuError } from '../errors/gpu-error';
import { processError } from '../errors/process-error';
import { mockMode } from '../mock/mode';
import { type Isolation, runIsolated } from './isolate';

const DEFAULT_TIMEOUT_MS = 15_000;

/** Whether one API can be used, and if not, why. */
export interface Availability<Device> {
  available: boolean;
  mock: boolean;
  reason?: Reason;
  error?: GpuError;
  devices: Device[];
  /** The file that was loaded, if one was. */
  libraryPath?: string;
}

/** What `probe()` found. */
export interface ProbeReport {
  cuda: Availability<CudaDevice> & { driverVersion?: number };
  opencl: Availability<OpenclDevice>;
}

/** Options of `probe()`. */
export interface ProbeOptions {
  /** How long a driver may take. 15 seconds by default. */
  timeoutMs?: number | undefined;
}

async function probeApi<Device>(api: 'cuda' | 'opencl', options: ProbeOptions = {}): Promise<Availability<Device>> {
  let isolation: Isolation;
  try {
    checkOptions('probe', options, ['timeoutMs']);
    const timeoutMs = checkTimeout(options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    isolation = { mock: mockMode() === 'always' ? 'always' : 'off', timeoutMs };
  } catch (cause) {
    const hint = 'Correct that option or variable. No driver was asked.';
    const error = processError(errorsOf(api).initializationFailed, cause, hint);
    return { available: false, mock: false, reason: 'error', error, devices: [] };
  }
  const { facts, failure } = await runIsolated({ api }, isolation);
  return {
    available: !failure,
    mock: false,
    ...failure,
    ...facts,
    devices: (failure ? [] : facts.devices) as Device[],
  };
}

/**
 * Says whether CUDA and OpenCL can be used, and if not, why. No driver is loaded into this process, and it never rejects.
 * @example
 * const { cuda } = await probe();
 * if (!cuda.available) console.warn(`Using the CPU (${cuda.reason}): ${cuda.error.hint}`);
 */
export async function probe(options?: ProbeOptions): Promise<ProbeReport> {
  const [opencl, cuda] = await Promise.all([
    probeApi<OpenclDevice>('opencl', options),
    probeApi<CudaDevice>('cuda', options),
  ]);
  return { cuda, opencl };
}
