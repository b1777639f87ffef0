// The error for a child that ended before its job did. The driver is blamed only where the ending points at it.
import { errorsOf } from '../device/access';
import type { Job } from '../device/job';
import type { Reason } from '../device/reason';
import { type GpuError, withCause } from '../errors/gpu-error';
import { processError } from '../errors/process-error';
import type { Ending } from '../process/child-process';
import { describeEnding, wasKilledFromOutside } from '../process/ending';

export interface Failure {
  error: GpuError;
  reason: Reason;
}

/** The step of a child that has not yet reported one, and so has loaded no driver. */
export const START = 'start';

const LOADING_STEPS = [START, 'load', 'init', 'platform-info', 'load-cusparse'];

function hintFor(ending: Ending): string {
  if (ending.type === 'timeout')
    return 'The driver hangs, or is very slow to start. Look for errors in `dmesg` and `nvidia-smi`, or allow a longer timeout. Many GPUs start faster in persistence mode.';
  if (ending.type === 'signal' && ending.signal === 'SIGBUS')
    return 'A library file is probably truncated, by a full disk or an interrupted download. Reinstall the driver.';
  if (!wasKilledFromOutside(ending))
    return 'The driver took its process down, and would do the same to an application. Unless the log names a cause, reinstall or update it.';
  return "That signal comes from outside the driver. Check the memory limit and `dmesg` for the kernel's out-of-memory killer, and any sandbox, resource limit or supervisor.";
}

export function lostChild(
  api: Job['api'],
  step: string,
  ending: Ending,
  timeoutMs: number,
  startHint: string,
): Failure {
  const errors = errorsOf(api);
  if (ending.type === 'not-started') {
    const create = (reason: string) => errors.initializationFailed(`the test process could not be started (${reason})`);
    return { reason: 'error', error: processError(create, ending.error, startHint) };
  }
  const what = `the test process ${describeEnding(ending, timeoutMs)}`;
  const error = LOADING_STEPS.includes(step)
    ? errors.initializationFailed(`${what} in step ${step}`)
    : errors.contextError(`step ${step}`, what);
  const hint = step === START ? `${startHint} The test process did not get as far as the driver.` : hintFor(ending);
  const reason = ending.type === 'timeout' ? 'timeout' : step === START ? 'error' : 'crashed';
  return { reason, error: withCause(error, undefined, hint) };
}
