// Reads the cause of a death or of a plain error out of what a child wrote.
import { printable } from '../errors/format';
import { defineHidden, type GpuError, isGpuError } from '../errors/gpu-error';
import { isError } from '../errors/plain';
import { ProblemError } from '../errors/problem-error';
import type { Diagnosis } from '../explain/diagnose';
import { diagnoseError, errorFor } from '../explain/from-error';
import { LogReader } from '../explain/log-reader';
import { knownProblems } from '../explain/problems';
import { RANKS, type Rank } from '../explain/rules/rule';
import type { Ending } from '../process/child-process';
import { exitedByChoice, OUTSIDE_HINT, wasKilledFromOutside } from '../process/ending';
import { Output } from '../process/output';
import type { Category } from '../status/types';
import { isProgrammingError } from './thrown';

const START_UP_CATEGORIES: readonly Category[] = ['no-device', 'installation'];
const START_UP_RANKS: readonly Rank[] = ['missing-file', 'unnamed-file', 'failed-start'];

const MAYBE_SURVIVED = 'The process may also have survived this failure, and ended for another reason.';

const ranksBefore = (limit: Rank, { rank }: Diagnosis) => RANKS.indexOf(rank) < RANKS.indexOf(limit);
const categoryOf = ({ finding }: Diagnosis) => ('category' in finding ? finding.category : 'installation');
const isFatal = ({ finding }: Diagnosis) => 'fatal' in finding && finding.fatal;
/** Whether it says why something failed, and not only that it did. */
const isSpecific = (diagnosis: Diagnosis) => ranksBefore('consequence', diagnosis);

/** Whether it is a lack of memory, a fatal failure or a failed start, after which a call can hardly succeed. */
const isDecisive = (diagnosis: Diagnosis) =>
  isFatal(diagnosis) ||
  START_UP_RANKS.includes(diagnosis.rank) ||
  ['out-of-memory', ...START_UP_CATEGORIES].includes(categoryOf(diagnosis));

export const isStartUpFailure = (error: unknown): error is GpuError =>
  isGpuError(error) && START_UP_CATEGORIES.includes(error.category);

/** The findings that can be a cause, the likeliest first. `stack` shows the tool, whose advice the hints then get. */
function causesIn(written: string, stack?: string): Diagnosis[] {
  const reader = new LogReader({ mayBeNumber: false, background: stack });
  reader.write(written);
  const all = reader.end().filter((one) => ranksBefore('fallback', one) && categoryOf(one) !== 'not-ready');
  const sure = all.filter(({ doubtful }) => doubtful).length > 1 ? all.filter(({ doubtful }) => !doubtful) : all;
  // The driver also logs the failures that a program handles, and no program handles a fatal one.
  const specific = sure.filter(isSpecific);
  return [...specific.filter(isFatal), ...specific.filter(isDecisive), ...sure];
}

/** The cause of a death. A failure in the driver's log that another follows was survived, unless it is fatal. */
function lastCauseIn(written: string): Diagnosis | undefined {
  const logged = [...written.matchAll(/\[CUDA\]\[E\] Returning (\d+) /g)].map(([, code]) => Number(code));
  const survived = (diagnosis: Diagnosis) => {
    const { finding } = diagnosis;
    if (finding.type !== 'status' || !['cuda', 'cudart'].includes(finding.library) || isFatal(diagnosis)) return false;
    return logged.includes(finding.code) && finding.code !== logged.at(-1);
  };
  const causes = causesIn(written);
  return causes.find((diagnosis) => !survived(diagnosis)) ?? causes[0];
}

export function withLog(error: GpuError, written: string): GpuError {
  const output = new Output();
  output.add(printable(written).trim());
  return written ? Object.assign(error, { log: String(output) }) : error;
}

/** What a call threw, as a `GpuError` where its own words or the call's output give the cause. */
export function typedError(thrown: unknown, written: string): unknown {
  if (isGpuError(thrown) || isProgrammingError(thrown)) return thrown;
  const error = typeof thrown === 'string' ? { message: thrown, stack: '' } : thrown;
  if (typeof thrown !== 'string' && !isError(thrown)) return thrown;
  const { message, stack } = error as Error;

  const own = diagnoseError(error as Error);
  // A missing file is no GPU's fault, whatever the GPU did before.
  const isSystemError = typeof thrown !== 'string' && 'syscall' in thrown;
  const shown = written && !isSystemError ? causesIn(written, String(stack)).find(isDecisive) : undefined;
  const saysMore = own && shown && (isFatal(shown) === isFatal(own) ? !isSpecific(own) : isFatal(shown));
  const diagnosis = saysMore ? shown : (own ?? shown);
  if (!diagnosis) return thrown;
  const typed = withLog(errorFor(diagnosis, message, thrown), written);
  // It takes the frames of the original, which are the module's.
  defineHidden(typed, 'stack', [String(typed), ...(String(stack).match(/^ +at .*/gm) ?? [])].join('\n'));
  return typed;
}

/** The error for a process that has died or hung. `what` says how. */
export function deathError(what: string, ending: Ending, written: string): GpuError {
  const id = ending.type === 'timeout' ? 'process/timeout' : 'process/crashed';
  const known = knownProblems().find((problem) => problem.id === id);
  const diagnosis = lastCauseIn(written);
  const outside = wasKilledFromOutside(ending) ? `${OUTSIDE_HINT} ` : '';
  if (diagnosis) {
    const error = errorFor(diagnosis, what, undefined);
    Error.captureStackTrace(error);
    // A program that gives up on a failure aborts or exits.
    const gaveUp = ending.type === 'exit' || (ending.type === 'signal' && ending.signal === 'SIGABRT');
    const doubt = gaveUp || isFatal(diagnosis) ? '' : ` ${MAYBE_SURVIVED}`;
    return Object.assign(withLog(error, written), howItEnded(ending), { hint: outside + error.hint + doubt });
  }
  const hint = outside + (written ? known?.hint : silentHint(ending));
  const error = new ProblemError(id, { ...known, message: what, hint });
  return Object.assign(withLog(error, written), howItEnded(ending));
}

function howItEnded(ending: Ending): object {
  if (ending.type === 'signal') return { signal: ending.signal };
  return ending.type === 'exit' ? { exitCode: ending.status } : {};
}

function silentHint(ending: Ending): string {
  const silent = 'It wrote nothing meanwhile, so the fault may lie in any code of that process.';
  if (ending.type === 'timeout')
    return `Raise \`timeoutMs\` if the work can take that long, and allow for loading a model. ${silent}`;
  return exitedByChoice(ending) ? `Look for a call of process.exit(), or of exit() in a library. ${silent}` : silent;
}
