import { checkOptions, shown } from '../arguments/options';
import { isGpuError } from '../errors/gpu-error';
import { diagnoseInput } from '../explain/explain';
import { fromError } from '../explain/from-error';

/** Options of `retryOnOutOfMemory()`. */
export interface RetryOptions {
  /** The first size: a batch size, a context length or a number of layers. */
  start: number;
  /** The last size. 1 by default. */
  min?: number | undefined;
  /** What each size is multiplied by for the next. 0.5 by default. */
  factor?: number | undefined;
}

function checkRetry(run: unknown, options: RetryOptions) {
  if (typeof run !== 'function')
    throw new TypeError(`retryOnOutOfMemory needs a function that takes the size, but got ${shown(run)}`);
  checkOptions('retryOnOutOfMemory', options, ['start', 'min', 'factor']);
  const { start, min = Math.min(1, start), factor = 0.5 } = options;
  for (const [name, size] of Object.entries({ start, min })) {
    if (!Number.isSafeInteger(size) || size < 0)
      throw new RangeError(`${name} must be a whole number, 0 or more, but got ${shown(size)}`);
  }
  if (min > start) throw new RangeError(`min (${min}) must not be above start (${start})`);
  if (typeof factor !== 'number' || !(factor > 0 && factor < 1))
    throw new RangeError(`factor must be a number above 0 and below 1, but got ${shown(factor)}`);
  return { start, min, factor };
}

function mayFitSmaller(error: unknown): boolean {
  const known = fromError(error);
  if (known?.category !== 'out-of-memory' || known.fatal) return false;
  // A lack of memory outranks the fault that it led to, and the context is lost all the same.
  return isGpuError(error) || !diagnoseInput(error).some(({ finding }) => finding.type === 'status' && finding.fatal);
}

/**
 * Runs a function with ever smaller sizes until it does not run out of memory, and gives its result. It rounds down,
 * tries `min` last, and then rethrows the last error. Any other error, and any fatal one, is rethrown at once.
 * @example const context = await retryOnOutOfMemory((contextSize) => model.createContext({ contextSize }), { start: 4096, min: 256 });
 */
export async function retryOnOutOfMemory<T>(run: (size: number) => T, options: RetryOptions): Promise<Awaited<T>> {
  const { start, min, factor } = checkRetry(run, options);
  for (let size = start; ; size = Math.max(min, Math.floor(size * factor))) {
    try {
      return await run(size);
    } catch (error) {
      if (size === min || !mayFitSmaller(error)) throw error;
    }
  }
}
