// Picks, from the driver's process-wide log, the lines of one failure.
import { baseCallName } from '../status/describe';

const LINE = /^\[(\d+):(\d+):([\d.]+)\]\[(\w+)\]/;
const CLOSING_LINE = /Returning (\d+) \(\w*\) from (\w+)/;
const DRIVER_FUNCTION = /^cu[A-Z]\w*$/;
const MAX_UNCHECKED = 64;
const DAY = 86_400;
/** A line this much older than the one that closes a failure was left by an earlier call that succeeded. */
const MAX_SECONDS_APART = 1;

interface Failure {
  thread: string;
  code: number;
  call: string;
  /** In seconds of the day. */
  time: number;
  text: string;
}

/** The log's time zone is not known, but every zone is a whole number of quarter hours from UTC. */
function isRecent({ time }: Failure): boolean {
  return (Date.now() / 1000 - time + MAX_SECONDS_APART) % 900 <= 2 * MAX_SECONDS_APART;
}

function parse(text: string): Failure[] {
  const failures: Failure[] = [];
  const open = new Map<string, { time: number; line: string }[]>();
  let thread = '';
  let time = 0;
  for (const line of text.split('\n').filter(Boolean)) {
    // A line without a head continues the one before it.
    const head = LINE.exec(line);
    if (head) {
      time = Number(head[1]) * 3600 + Number(head[2]) * 60 + Number(head[3]);
      thread = head[4] ?? '';
    }
    const lines = open.get(thread) ?? [];
    lines.push({ time, line });
    open.set(thread, lines);
    const closing = CLOSING_LINE.exec(line);
    if (!closing) continue;
    open.delete(thread);
    const recent = lines.filter((entry) => (time - entry.time + DAY) % DAY <= MAX_SECONDS_APART);
    const call = baseCallName(closing[2] ?? '');
    failures.push({ thread, code: Number(closing[1]), call, time, text: recent.map((entry) => entry.line).join('\n') });
  }
  return failures;
}

export class DriverLog {
  /** Failures of other threads, whose checks may still come: an asynchronous call fails on a pool thread. */
  private unchecked: Failure[] = [];

  constructor(
    private readonly readNew: () => string | undefined,
    private readonly ownThread: readonly string[],
  ) {}

  /** The lines of the failure being checked, each given out once. */
  take(code: number, call: string | undefined): string | undefined {
    const text = this.readNew();
    if (!text && this.unchecked.length === 0) return undefined;
    const failures = [...this.unchecked, ...parse(text ?? '')];
    const isOwn = (failure: Failure) => this.ownThread.includes(failure.thread);
    const wanted = call && DRIVER_FUNCTION.test(call) ? baseCallName(call) : undefined;
    const fits = (failure: Failure) => failure.code === code && (wanted ? failure.call === wanted : isRecent(failure));

    // Only this thread's last failure can be the one in hand. Another thread's must match by name too.
    const own = failures.findLast((failure) => isOwn(failure) && !failure.call.startsWith('cuGetError'));
    const others = failures.filter((failure) => !isOwn(failure));
    const found = own && fits(own) ? own : wanted ? others.findLast(fits) : undefined;
    this.unchecked = others.filter((failure) => failure !== found).slice(-MAX_UNCHECKED);
    return found?.text;
  }
}
