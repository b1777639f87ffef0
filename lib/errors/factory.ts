import { installFactory } from '../native/addon';
import type { ErrorFactory } from '../native/bindings';
import { isLibraryId } from '../status/catalogue';
import { checkedError } from './status-error';

export const errorFactory: ErrorFactory = (library, status, call, file, line, log, cause) => {
  // An addon built against a newer header may know more libraries. It then throws its own plain error.
  if (!isLibraryId(library)) throw new RangeError(`Unknown library ${library}`);
  const addPlace = (error: Error) => file && Object.assign(error, { file, line });
  return checkedError(library, status, { call, log, cause }, errorFactory, addPlace);
};

/**
 * Makes an addon that uses gpu_errors.h throw this package's error classes. Returns the same object.
 * @example const addon = attach(require('./build/Release/mine.node'));
 */
export function attach<T>(addon: T): T {
  if (!installFactory(addon, errorFactory)) {
    throw new TypeError('attach needs the exports of an addon whose init calls gpu_errors::Install(env, exports)');
  }
  return addon;
}
