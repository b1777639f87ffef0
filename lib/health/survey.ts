// The child's side of health(). A sick GPU can hang any of these calls.
import { calling, errorsOf, requireLibrary } from '../device/access';
import { type GpuError, isGpuError, withCause } from '../errors/gpu-error';
import type { SerializedError } from '../errors/plain';
import { serializeError } from '../errors/serialize';
import { StatusError } from '../errors/status-error';
import type { GpuProcess, NvmlReadings } from '../native/nvml-bindings';
import type { VendorLibrary } from '../native/vendor-library';
import { CLOCK_REASONS, problemsIn, type Readings, unreachable } from './problems';
import type { DeviceHealth, HealthReason } from './types';

export interface HealthJob {
  health: true;
}

export type HealthMessage =
  | { type: 'step'; step: string }
  | { type: 'loaded'; mock: boolean }
  | { type: 'done'; devices: DeviceHealth[] }
  | { type: 'failure'; error: SerializedError; reason: HealthReason };

const REASONS: Record<string, HealthReason> = {
  ERR_GPU_LIBRARY_NOT_FOUND: 'no-library',
  ERR_GPU_BACKEND_UNAVAILABLE: 'no-device',
  NVML_ERROR_LIBRARY_NOT_FOUND: 'no-library',
  NVML_ERROR_DRIVER_NOT_LOADED: 'no-driver',
  NVML_ERROR_GPU_NOT_FOUND: 'no-device',
  NVML_ERROR_LIB_RM_VERSION_MISMATCH: 'driver-mismatch',
};

/** A healthy GPU answers so where a job scheduler or a container has not granted it, or it lacks a feature. */
const WITHHELD = ['NVML_ERROR_NO_PERMISSION', 'NVML_ERROR_OPERATING_SYSTEM', 'NVML_ERROR_NOT_SUPPORTED'];
const CLOCK_CHANGE_MS = 200;

/** A process that both computes and draws is in both lists, with the same memory. */
function largestFirst(processes: GpuProcess[]): GpuProcess[] {
  const sorted = processes.toSorted((a, b) => (b.usedMemory ?? 0) - (a.usedMemory ?? 0));
  return sorted.filter(({ pid }, index) => sorted.findIndex((other) => other.pid === pid) === index);
}

/** Undefined for a GPU that this process may not use. */
function examine({ addon: { nvml }, handle }: VendorLibrary, index: number): DeviceHealth | undefined {
  const failures: StatusError[] = [];
  function ask<T>(question: () => T): T | undefined {
    try {
      return calling('nvml', question);
    } catch (error) {
      // Any other is that of a function which an older driver lacks.
      if (error instanceof StatusError) failures.push(error);
      else if (!isGpuError(error)) throw error;
      return undefined;
    }
  }
  const device = ask(() => nvml.device(handle, index));
  if (!device && failures.some(({ name }) => WITHHELD.includes(name))) return undefined;
  const read = <Name extends keyof NvmlReadings>(name: Name) =>
    device && ask(() => nvml[name](handle, device) as NvmlReadings[Name]);

  const memory = read('memory');
  const basicFailure = failures.find(({ name }) => !WITHHELD.includes(name));
  let clockReasons = read('clockReasons') ?? 0;
  if (clockReasons & CLOCK_REASONS.HwSlowdown) {
    // A healthy GPU sets this bit for a moment while it changes its clocks.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, CLOCK_CHANGE_MS);
    clockReasons = read('clockReasons') ?? clockReasons;
  }
  const identity = { index, uuid: read('uuid') ?? null, name: read('name') ?? null };
  const processes = largestFirst([...(read('computeProcesses') ?? []), ...(read('graphicsProcesses') ?? [])]);
  const readings: Readings = {
    clockReasons,
    uncorrectedErrors: read('uncorrectedErrors'),
    remapping: read('remapping'),
    recoveryAction: read('recoveryAction'),
    statuses: failures.map(({ name }) => name),
  };
  const problems = problemsIn(readings);
  if (basicFailure && problems.length === 0) problems.push(unreachable(basicFailure));
  return { ...identity, totalMemory: memory?.total ?? null, freeMemory: memory?.free ?? null, processes, problems };
}

function loadNvml(): VendorLibrary {
  try {
    return requireLibrary('nvml');
  } catch (error) {
    const { code, variable } = error as { code?: string; variable?: string };
    if (code !== 'ERR_GPU_LIBRARY_NOT_FOUND' || variable || process.platform === 'darwin') throw error;
    const hint =
      "NVML comes with NVIDIA's GPU driver. Install that, or start the container with --gpus all and with utility " +
      'among NVIDIA_DRIVER_CAPABILITIES. GPU_ERRORS_NVML_LIBRARY can name the file.';
    throw withCause(error as GpuError, undefined, hint);
  }
}

function survey(send: (message: HealthMessage) => void): DeviceHealth[] {
  send({ type: 'step', step: 'loading NVML' });
  const library = loadNvml();
  const { addon, handle, mock } = library;
  send({ type: 'loaded', mock });
  send({ type: 'step', step: 'starting NVML' });
  const count = calling('nvml', () => {
    addon.nvml.init(handle);
    return addon.nvml.deviceCount(handle);
  });
  const devices = Array.from({ length: count }, (_, index) => {
    send({ type: 'step', step: `asking GPU ${index}` });
    return examine(library, index) ?? [];
  }).flat();
  if (devices.length > 0) return devices;
  const reason = count > 0 ? `this process may use none of the ${count} GPU(s)` : 'the driver has no GPU';
  const hint = 'Check that the machine has an NVIDIA GPU, and that this container, job or user was given it.';
  throw withCause(errorsOf('nvml').backendUnavailable(reason), undefined, hint);
}

export function surveyHealth(send: (message: HealthMessage) => void): void {
  try {
    send({ type: 'done', devices: survey(send) });
  } catch (error) {
    const { name, code } = error as Error & { code?: string };
    const reason = REASONS[name] ?? REASONS[code ?? ''] ?? 'error';
    send({ type: 'failure', error: serializeError(error as Error), reason });
  }
}
