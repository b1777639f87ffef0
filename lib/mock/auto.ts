// GPU_ERRORS_MOCK=auto, for calls in this process.
import type { Api } from '../device/api';
import * as cuda from '../device/cuda';
import * as cusparse from '../device/cusparse';
import * as opencl from '../device/opencl';
import { isAbsent, reasonOf } from '../device/reason';
import { mockMode } from './mode';
import { mockLibraryPath } from './override';
import { createState, isMocked } from './state';

const TRIALS: Record<Api, () => unknown> = {
  cuda: cuda.requireDevices,
  cusparse: cusparse.version,
  opencl: opencl.requireDevices,
};

function isMissing(api: Api): boolean {
  try {
    TRIALS[api]();
    return false;
  } catch (error) {
    return isAbsent(reasonOf(error));
  }
}

/**
 * Runs calls on the mock where `auto` is set and the API is absent. The switch lasts for these calls only, so that a
 * status which the caller's own bindings got from a real library is never labelled as mocked.
 */
export function withFallback<T>(api: Api, calls: () => T): T {
  // A mistyped GPU_ERRORS_MOCK throws here, because it must not quietly mean the real driver.
  const path = mockMode() === 'auto' && !isMocked(api) && isMissing(api) && mockLibraryPath();
  if (!path) return calls();
  const { overrides } = createState();
  overrides.set(api, { path });
  try {
    return calls();
  } finally {
    overrides.delete(api);
  }
}
