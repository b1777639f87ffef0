import type { Ending } from './child-process';

/** Whether a process chose to end. Windows reports a crash as an exit too, with a status such as 0xC0000005. */
export const exitedByChoice = (ending: Ending) => ending.type === 'exit' && (ending.status ?? 0) <= 0xffff;

/** What a process did, as the predicate of a sentence. */
export function describeEnding(ending: Ending, timeoutMs: number | undefined): string {
  if (ending.type === 'signal') return `was killed by ${ending.signal}`;
  if (ending.type === 'exit')
    return `exited with status ${exitedByChoice(ending) ? ending.status : `0x${ending.status?.toString(16).toUpperCase()}`}`;
  return ending.type === 'timeout' ? `timed out after ${timeoutMs} ms` : 'was stopped';
}

/** The signals that a process gets for its own faults. */
const FAULT_SIGNALS = ['SIGSEGV', 'SIGABRT', 'SIGILL', 'SIGFPE', 'SIGTRAP', 'SIGBUS'];

export const wasKilledFromOutside = (ending: Ending) =>
  ending.type === 'signal' && !FAULT_SIGNALS.includes(ending.signal);

export const OUTSIDE_HINT =
  "That signal usually comes from outside the process, so check the memory limit, the kernel's log for its " +
  'out-of-memory killer, and any sandbox or process manager.';
