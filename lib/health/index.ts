import { checkOptions, checkTimeout } from '../arguments/options';
import { addonError, errorsOf } from '../device/access';
import { printable } from '../errors/format';
import { type GpuError, isGpuError, withCause } from '../errors/gpu-error';
import { processError } from '../errors/process-error';
import { reviveError } from '../errors/serialize';
import { libraryEnvironment, mockMode } from '../mock/mode';
import { addonPath } from '../native/addon';
import { childScript, type Ending, type Launch, runChild } from '../process/child-process';
import { describeEnding, OUTSIDE_HINT, wasKilledFromOutside } from '../process/ending';
import { childRuntime } from '../process/runtime';
import type { HealthJob, HealthMessage } from './survey';
import type { DeviceHealth, HealthReason } from './types';

/** Without persistence mode NVML starts each GPU, at up to three seconds for one. */
const DEFAULT_TIMEOUT_MS = 30_000;

/** What `health()` found. */
export interface HealthReport {
  /** True where NVML answered, and no GPU has a problem. */
  ok: boolean;
  /** Whether NVML answered, and has a GPU. */
  available: boolean;
  reason?: HealthReason;
  /** The error behind `reason`. */
  error?: GpuError;
  mock: boolean;
  devices: DeviceHealth[];
}

/** Options of `health()`. */
export interface HealthOptions {
  /** How long NVML may take. 30 seconds by default. */
  timeoutMs?: number | undefined;
}

type Failure = { reason: HealthReason; error: GpuError };

const failed = (reason: string) => errorsOf('nvml').initializationFailed(reason);

const notAsked = (cause: unknown, hint: string): Failure => ({
  reason: 'error',
  error: isGpuError(cause) ? cause : processError(failed, cause, hint),
});

function launch(): Launch {
  const env = libraryEnvironment(mockMode() === 'always' ? 'always' : 'off');
  const runtime = childRuntime();
  try {
    return { runtime, env, args: [childScript(), addonPath(), JSON.stringify({ health: true } satisfies HealthJob)] };
  } catch (error) {
    throw addonError(error);
  }
}

/** `step` is undefined for a child that did not get as far as NVML. */
function lostChild(ending: Ending, step: string | undefined, timeoutMs: number, startHint: string): Failure {
  if (ending.type === 'not-started') return notAsked(ending.error, startHint);
  const error = failed(`the process ${describeEnding(ending, timeoutMs)} while ${step ?? 'starting'}`);
  const late = ending.type === 'timeout';
  let hint = late
    ? 'The driver hangs, or is very slow to start. Allow a longer timeout. On Linux, `dmesg | npx gpu-errors explain` names a fault of the card.'
    : 'NVML took its process down. Unless the log names a cause, reinstall or update the driver.';
  if (wasKilledFromOutside(ending)) hint = OUTSIDE_HINT;
  const reason = late ? 'timeout' : step ? 'crashed' : 'error';
  return { reason, error: withCause(error, undefined, step ? hint : startHint) };
}

/**
 * Asks NVML who holds the memory of each NVIDIA GPU, and whether the card is at fault. It runs in a child process with
 * a timeout, and never rejects.
 * @example
 * const { devices } = await health();
 * for (const { hint } of devices.flatMap((device) => device.problems)) console.warn(hint);
 */
export async function health(options: HealthOptions = {}): Promise<HealthReport> {
  let mock = false;
  const unavailable = (failure: Failure) => ({ ok: false, available: false, ...failure, mock, devices: [] });
  let timeoutMs: number;
  let child: Launch;
  try {
    checkOptions('health', options, ['timeoutMs']);
    timeoutMs = checkTimeout(options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    child = launch();
  } catch (error) {
    return unavailable(notAsked(error, 'Correct that option or variable. NVML was not asked.'));
  }

  let step: string | undefined;
  let devices: DeviceHealth[] | undefined;
  let failure: Failure | undefined;
  function onMessage(message: HealthMessage) {
    if (message.type === 'step') step = message.step;
    else if (message.type === 'loaded') mock = message.mock;
    else if (message.type === 'done') devices = message.devices;
    else failure = { ...notAsked(reviveError(message.error), 'Read the cause.'), reason: message.reason };
    return devices || failure ? 'stop' : undefined;
  }
  const { ending, output } = await runChild({ ...child, timeoutMs, onMessage });
  if (devices) return { ok: devices.every(({ problems }) => problems.length === 0), available: true, mock, devices };

  failure ??= lostChild(ending, step, timeoutMs, child.runtime.startHint);
  const printed = printable(output).trim();
  if (printed) failure.error.log ??= printed;
  return unavailable(failure);
}
