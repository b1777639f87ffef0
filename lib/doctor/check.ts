/** The outcome of one of the doctor's checks. */
export interface DoctorCheck {
  id: string;
  status: 'ok' | 'warn' | 'fail' | 'skip';
  summary: string;
  /** What to do about it. */
  fix?: string;
}

export type Verdict = Omit<DoctorCheck, 'id'>;

export const ok = (summary: string): Verdict => ({ status: 'ok', summary });
export const skip = (summary: string): Verdict => ({ status: 'skip', summary });
export const warn = (summary: string, fix: string): Verdict => ({ status: 'warn', summary, fix });
export const fail = (summary: string, fix: string): Verdict => ({ status: 'fail', summary, fix });

const SEVERITY: readonly Verdict['status'][] = ['fail', 'warn', 'ok', 'skip'];

/** One verdict for several: all of their summaries, with the status and the fix of the worst. */
export function worst(verdicts: Verdict[]): Verdict {
  const sorted = verdicts.toSorted((a, b) => SEVERITY.indexOf(a.status) - SEVERITY.indexOf(b.status));
  return { status: 'skip', ...sorted[0], summary: [...new Set(sorted.map(({ summary }) => summary))].join('\n') };
}

const MAX_NAMED = 5;

/** The first few of a list that may be long. */
export const some = (names: string[]) =>
  names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '');
