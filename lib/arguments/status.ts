import type { LibraryId } from '../status/catalogue';
import { asStatus, codesOf } from '../status/codes';
import { readStatus } from '../status/describe';
import { unknownName } from './suggest';

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}

function whatCameInstead(value: unknown): string {
  if (value === undefined || value === null) {
    return `${value}. Is the function's return type missing or declared void, or is a return statement missing?`;
  }
  if (isThenable(value)) return 'a promise. Is an await missing?';
  switch (typeof value) {
    case 'number':
      return `${value}. Declare the function's return type as a signed 32-bit int.`;
    case 'bigint':
      return `the bigint ${value}n. Declare the function's return type as a 32-bit int, not a pointer or 64-bit type.`;
    case 'string':
      return `the string ${JSON.stringify(value.slice(0, 80))}. Pass the number; Status has it for each name.`;
    case 'boolean':
      return `${value}. Pass the status itself, not a comparison with it.`;
    case 'function':
      return 'a function. Call it and pass its result, or use wrap().';
    default:
      return `a value of type ${typeof value}. Does the function return a handle, and its status in another way?`;
  }
}

/** Like {@link asStatus}, but what is no status is a TypeError that names the likely cause. */
export function toStatus(library: LibraryId, value: unknown, call?: string): number {
  const status = asStatus(library, value);
  if (status !== undefined) return status;
  const subject = call ? `The status of ${call}` : 'A status';
  throw new TypeError(`${subject} must be a 32-bit integer, but got ${whatCameInstead(value)}`);
}

/** The code of a status in an option: a number, a numeral or a name. */
export function statusOption(library: LibraryId, status: string | number): number {
  const code = typeof status === 'string' ? readStatus(library, status) : toStatus(library, status);
  if (code === undefined) throw unknownName(`${library} status`, status, Object.keys(codesOf(library)));
  return code;
}
