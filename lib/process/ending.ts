import type { Ending } from './child-process';

/** Windows reports a crash as an exit status, which people know in hexadecimal. */
const shownStatus = (status: number | null) =>
  status !== null && status > 0xffff ? `0x${status.toString(16).toUpperCase()}` : status;

/** What a process did, as the predicate of a sentence. */
export function describeEnding(ending: Ending, timeoutMs: number | undefined): string {
  if (ending.type === 'signal') return `was killed by ${ending.signal}`;
  if (ending.type === 'exit') return `exited with status ${shownStatus(ending.status)}`;
  return ending.type === 'timeout' ? `timed out after ${timeoutMs} ms` : 'was stopped';
}

/** The signals that a process gets for its own faults. */
const FAULT_SIGNALS = ['SIGSEGV', 'SIGABRT', 'SIGILL', 'SIGFPE', 'SIGTRAP', 'SIGBUS'];

export const wasKilledFromOutside = (ending: Ending) =>
  ending.type === 'signal' && !FAULT_SIGNALS.includes(ending.signal);

export const OUTSIDE_HINT =
  "That signal usually comes from outside the process, so check the memory limit, the kernel's log for its " +
  'out-of-memory killer, and any sandbox or process manager.';
