import { basename } from 'node:path';
import type { GpuError } from '../errors/gpu-error';
import { StatusError } from '../errors/status-error';
import { mockLibraryPath } from '../mock/override';
import { overridden } from '../mock/state';
import { libraryVariables } from '../native/settings';
import { catalogue } from '../status/catalogue';
import type { Environment } from './types';

/** Labels a status that was read from a child's output by that child's libraries, and not by this process's. */
export function labelled(error: GpuError, env: Environment = {}): GpuError {
  if (!(error instanceof StatusError)) return error;
  // NVIDIA's other libraries run on the driver.
  const id = catalogue[error.library].errorClass === 'CudaException' ? 'cuda' : error.library;
  const always = env.GPU_ERRORS_MOCK?.trim().toLowerCase() === 'always' && overridden.includes(id);
  const file = env[libraryVariables[id]];
  const mock = always || Boolean(file && basename(file) === basename(mockLibraryPath() ?? ''));
  return Object.assign(error, { mock });
}
