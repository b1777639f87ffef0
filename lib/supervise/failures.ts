// The ways in which a supervised process fails, and their errors.
import { basename } from 'node:path';
import { shown } from '../arguments/options';
import { type GpuError, isGpuError, withCause } from '../errors/gpu-error';
import { isError } from '../errors/plain';
import { ProblemError } from '../errors/problem-error';
import { reviveError, serializeError } from '../errors/serialize';
import type { Ending } from '../process/child-process';
import { describeEnding, exitedByChoice, wasKilledFromOutside } from '../process/ending';
import { deathError, withLog } from './causes';
import type { LoadFailure } from './host';
import { notStarted } from './launch';
import { labelled } from './mock-label';
import { isProgrammingError, prefixed, type Thrown } from './thrown';
import type { Environment } from './types';

const NAMES_SHOWN = 3;

export type Phase = 'starting' | 'loading' | 'serving';

export type Failure =
  /** A crash, a hang or a fatal error, which a new process may not repeat. */
  | { kind: 'fault'; error: GpuError }
  /** The module did not load, which only other variables are likely to change. */
  | { kind: 'load'; error: Error }
  /** A mistake in the program or its installation, which no fallback cures. */
  | { kind: 'setup'; error: Error };

export function loadFailure(module: string, failure: LoadFailure, unpack: (thrown: Thrown) => unknown): Failure {
  if (failure === 'missing') {
    const advice = 'A relative path starts in the working folder, and a bundler must leave the module as a file.';
    const error = new Error(`Cannot find the module ${module}. ${advice}`);
    return { kind: 'setup', error: Object.assign(error, { code: 'ERR_MODULE_NOT_FOUND' }) };
  }
  const thrown = unpack(failure);
  const error = prefixed(
    `Loading ${module} failed`,
    isError(thrown) ? thrown : new Error(`it threw ${shown(thrown)}`, { cause: thrown }),
  );
  if (isGpuError(error) && error.fatal) return { kind: 'fault', error };
  return { kind: isProgrammingError(error) ? 'setup' : 'load', error };
}

interface Death {
  module: string;
  phase: Phase;
  ending: Ending;
  timeoutMs: number | undefined;
  /** The calls that it interrupted. */
  names: string[];
  /** What the process wrote since the oldest of them began. */
  written: string;
  startHint: string;
  env: Environment;
}

/** The failure of a process that has died or hung. */
export function death({ module, phase, ending, timeoutMs, names, written, startHint, env }: Death): Failure {
  if (ending.type === 'not-started') return { kind: 'setup', error: notStarted(ending.error, startHint) };
  const how = describeEnding(ending, timeoutMs);
  if (phase === 'starting' && !wasKilledFromOutside(ending)) {
    const hint = written ? `Read its output, which is the error's \`log\`. ${startHint}` : startHint;
    return { kind: 'load', error: withLog(notStarted(`it ${how}`, hint), written) };
  }

  const calls = [...new Set(names)].slice(0, NAMES_SHOWN).join(', ');
  const when = phase !== 'serving' ? 'while loading it' : calls ? `during ${calls}` : 'while idle';
  const error = labelled(deathError(`The process of ${basename(module)} ${how} ${when}`, ending, written), env);
  return { kind: phase === 'loading' && exitedByChoice(ending) ? 'load' : 'fault', error };
}

/** The error of a call that was in flight when another one's error retired the process. */
export function bystanderError(module: string, cause: GpuError): GpuError {
  const copy = reviveError(serializeError(cause)) as GpuError;
  return withCause(prefixed(`The process of ${basename(module)} was retired during this call`, copy), cause);
}

export function unreadable(module: string): GpuError {
  return new ProblemError('process/crashed', {
    description: `The process of ${basename(module)} wrote to descriptor 3, which is its channel to the supervisor`,
    fatal: true,
    hint: 'Look for code in that process that writes to a descriptor which it did not open.',
  });
}

/** `onRestart` always gets a `GpuError`, also for a module that threw a plain one while it loaded. */
export function asGpuError(error: Error): GpuError {
  if (isGpuError(error)) return error;
  const hint = 'Read the cause, which names no known GPU failure.';
  return new ProblemError('process/crashed', { description: error.message, fatal: true, hint, cause: error });
}
