// Runs a job in a child process, and turns a crash or a hang into a result.
import { addonError, errorsOf } from '../device/access';
import type { Job, Message, SmokeStep } from '../device/job';
import type { Facts } from '../device/plans/plan';
import { stopwatch } from '../device/stopwatch';
import { printable } from '../errors/format';
import { type GpuError, isGpuError } from '../errors/gpu-error';
import { processError } from '../errors/process-error';
import { reviveError } from '../errors/serialize';
import { libraryEnvironment } from '../mock/mode';
import { addonPath } from '../native/addon';
import { childScript, runChild } from '../process/child-process';
import { childRuntime } from '../process/runtime';
import { type Failure, lostChild, START } from './lost-child';

export interface Outcome {
  steps: SmokeStep[];
  facts: Facts;
  failure?: Failure;
}

export interface Isolation {
  mock: 'off' | 'always';
  timeoutMs: number;
  onStep?: (name: string) => void;
}

function asGpuError(api: Job['api'], error: unknown): GpuError {
  if (isGpuError(error)) return error;
  const hint =
    'Nothing shows whether the driver is at fault. Read the cause, and report it to gpu-errors if it is unclear.';
  return processError(errorsOf(api).initializationFailed, error, hint);
}

/** The child's script and the addon for it. */
function childFiles(): string[] {
  try {
    return [childScript(), addonPath()];
  } catch (error) {
    throw addonError(error);
  }
}

/** With these, the driver answers a provoked fault with a core dump and an abort, or waits for a debugger. */
const ON_EXCEPTION = /^CUDA_(\w*COREDUMP\w*|DEVICE_WAITS_ON_EXCEPTION)$/i;

function prepare(job: Job, mock: Isolation['mock']) {
  const runtime = childRuntime();
  const unset = job.faults ? Object.keys(process.env).filter((name) => ON_EXCEPTION.test(name)) : [];
  const env = { ...runtime.env, ...Object.fromEntries(unset.map((name) => [name, undefined])) };
  return { runtime: { ...runtime, env }, args: [...childFiles(), JSON.stringify(job)], env: libraryEnvironment(mock) };
}

export async function runIsolated(job: Job, { mock, timeoutMs, onStep }: Isolation): Promise<Outcome> {
  const outcome: Outcome = { steps: [], facts: {} };
  let running = { name: START, elapsed: stopwatch() };
  let done = false;
  let callersError: { error: unknown } | undefined;

  function failWith(failure: Failure): Outcome {
    outcome.steps = outcome.steps.filter(({ name }) => name !== running.name);
    outcome.steps.push({ name: running.name, status: 'failed', ms: running.elapsed() });
    return Object.assign(outcome, { failure });
  }

  function onMessage(message: Message) {
    if (message.type === 'start') {
      running = { name: message.name, elapsed: stopwatch() };
      try {
        onStep?.(message.name);
      } catch (error) {
        callersError ??= { error };
        return 'stop';
      }
    } else if (message.type === 'step') outcome.steps.push(message.step);
    else if (message.type === 'facts') Object.assign(outcome.facts, message.facts);
    else if (message.type === 'failure')
      outcome.failure = { reason: message.reason, error: asGpuError(job.api, reviveError(message.error)) };
    else {
      done = true;
      // A driver's exit handlers are slow, and some hang, so the child is killed. After a failure its output is
      // wanted, and after a test its device should be free for the next.
      return outcome.failure || job.device !== undefined ? 'stop' : 'abandon';
    }
    return undefined;
  }

  let child: ReturnType<typeof prepare>;
  try {
    child = prepare(job, mock);
  } catch (error) {
    return failWith({ reason: 'error', error: asGpuError(job.api, error) });
  }
  const { ending, output } = await runChild({ ...child, timeoutMs, onMessage });
  if (callersError) throw callersError.error;
  if (!done && !outcome.failure) failWith(lostChild(job.api, running.name, ending, timeoutMs, child.runtime.startHint));
  // What a library prints as it fails is often the only word on why.
  const printed = printable(output).trim();
  if (outcome.failure && printed) outcome.failure.error.log ??= printed;
  return outcome;
}
