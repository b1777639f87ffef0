import { shown } from '../arguments/options';

/** One command for the mock library. native/mock/core/command.h has the other side. */
export function command(name: string, values: Record<string, string | number | boolean | undefined> = {}): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== null);
  return `${name}?${new URLSearchParams(given.map(([key, value]): [string, string] => [key, String(typeof value === 'boolean' ? Number(value) : value)]))}`;
}

export function wholeNumber(
  name: string,
  value: number | null | undefined,
  min: number,
  max = Number.MAX_SAFE_INTEGER,
): number | undefined {
  if (value === undefined || (value !== null && Number.isInteger(value) && value >= min && value <= max)) return value;
  throw new RangeError(`${name} must be a whole number from ${min} to ${max}, but got ${shown(value)}`);
}

export function flag(name: string, value: boolean | undefined): boolean | undefined {
  if (value === undefined || typeof value === 'boolean') return value;
  throw new TypeError(`${name} must be true or false, but got ${shown(value)}`);
}
