import { isThenable } from '../arguments/status';
import { type GpuError, isGpuError } from '../errors/gpu-error';

/** A value, or the GPU error that came instead. */
export type Result<T, E = GpuError> = { ok: true; value: T } | { ok: false; error: E };

function attempt(fn: () => unknown, onValue: (value: unknown) => unknown, onError: (error: GpuError) => unknown) {
  if (typeof fn !== 'function') {
    throw new TypeError('Pass a function that does the work, not its result: () => work()');
  }
  const recover = (error: unknown) => {
    if (!isGpuError(error)) throw error;
    return onError(error);
  };
  try {
    const value = fn();
    return isThenable(value) ? Promise.resolve(value).then(onValue, recover) : onValue(value);
  } catch (error) {
    return recover(error);
  }
}

/**
 * Runs a function, sync or async, and returns its value or its `GpuError`. Any other error goes through.
 * @example
 * const devices = toResult(() => cuda.devices());
 * if (!devices.ok) console.log(devices.error.hint);
 */
export function toResult<T>(fn: () => PromiseLike<T>): Promise<Result<T>>;
export function toResult<T>(fn: () => T): Result<T>;
export function toResult(fn: () => unknown): unknown {
  return attempt(
    fn,
    (value) => ({ ok: true, value }),
    (error) => ({ ok: false, error }),
  );
}

/**
 * Runs a function, sync or async, and returns `fallback` in place of a `GpuError`. Any other error goes through.
 * @example const devices = withDefault([], () => cuda.devices());
 */
export function withDefault<T, F>(fallback: F, fn: () => PromiseLike<T>): Promise<T | F>;
export function withDefault<T, F>(fallback: F, fn: () => T): T | F;
export function withDefault(fallback: unknown, fn: () => unknown): unknown {
  return attempt(
    fn,
    (value) => value,
    () => fallback,
  );
}
