import { inspect } from 'node:util';
import { unknownName } from './suggest';

/** A wrong value for a message, in a form that tells `'5'` and `5n` from `5`. */
export const shown = (value: unknown) => inspect(value, { depth: 0, maxStringLength: 80, breakLength: Infinity });

/** Refuses what is no object, and a key that would otherwise be ignored. */
export function checkOptions(owner: string, options: unknown, valid: readonly string[]): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw new TypeError(
      `The options of ${owner} must be an object with any of ${valid.join(', ')}, but got ${shown(options)}`,
    );
  }
  for (const key of Object.keys(options)) if (!valid.includes(key)) throw unknownName(`${owner} option`, key, valid);
}

const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export function checkTimeout(timeoutMs: number): number {
  if (typeof timeoutMs === 'number' && timeoutMs >= 1 && timeoutMs <= MAX_TIMEOUT_MS) return timeoutMs;
  throw new RangeError(
    `The timeout must be a number of milliseconds from 1 to ${MAX_TIMEOUT_MS}, but got ${shown(timeoutMs)}`,
  );
}
