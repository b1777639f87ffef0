import { inspect, types } from 'node:util';
import { isThenable } from '../arguments/status';
import { attempt, isError } from './plain';

/** A log as text, or as the bytes that a C function wrote. */
export type LogText = string | Uint8Array | null | undefined;

/** A log, or a function that fetches it. */
export type LogSource = LogText | (() => LogText);

/** The text of a log. Whatever goes wrong here is noted in it, and never takes the failure's place. */
export function readLog(source: LogSource): string | undefined {
  if (source === undefined) return undefined;
  try {
    const log: unknown = typeof source === 'function' ? source() : source;
    if (isThenable(log)) {
      log.then(undefined, () => {});
      return '(the log could not be read: the log function returned a promise, and must return the text)';
    }
    const text =
      ArrayBuffer.isView(log) || types.isAnyArrayBuffer(log)
        ? new TextDecoder().decode(log as Uint8Array)
        : String(log ?? '');
    // A C string leaves its terminator, and the unused rest of its buffer, behind the text.
    let end = text.length;
    while (text[end - 1] === '\0') end--;
    return text.slice(0, end);
  } catch (error) {
    return `(the log could not be read: ${attempt(() => (isError(error) ? String(error.message) : inspect(error)))})`;
  }
}
