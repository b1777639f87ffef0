import { BackendError } from '../errors/backend-error';
import type { GpuError } from '../errors/gpu-error';
import { StatusError } from '../errors/status-error';

/** Why an API cannot be used. */
export type Reason =
  'no-library' | 'stub-library' | 'driver-mismatch' | 'no-device' | 'no-platform' | 'crashed' | 'timeout' | 'error';

const BY_STATUS: Record<string, Reason> = {
  CUDA_ERROR_STUB_LIBRARY: 'stub-library',
  CUDA_ERROR_NO_DEVICE: 'no-device',
  CUDA_ERROR_SYSTEM_DRIVER_MISMATCH: 'driver-mismatch',
  CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE: 'driver-mismatch',
  CL_DEVICE_NOT_FOUND: 'no-device',
  CL_PLATFORM_NOT_FOUND_KHR: 'no-platform',
  VK_ERROR_INCOMPATIBLE_DRIVER: 'no-platform',
};

const ABSENT: readonly Reason[] = ['no-library', 'stub-library', 'no-device', 'no-platform'];

const known = new WeakMap<object, Reason>();

/** Records the reason of an error that has no status to tell it by. */
export function because<T extends Error>(reason: Reason, error: T): T {
  known.set(error, reason);
  return error;
}

export function reasonOf(error: unknown): Reason {
  // This is the Vulkan loader's answer where drivers are installed and none of them finds its hardware.
  if (error instanceof StatusError && error.name === 'VK_ERROR_INITIALIZATION_FAILED')
    return error.call === 'vkEnumeratePhysicalDevices' ? 'no-device' : 'error';
  if (error instanceof StatusError) return BY_STATUS[error.name] ?? 'error';
  if (error instanceof BackendError && error.kind === 'library_not_found') return 'no-library';
  return known.get(error as object) ?? 'error';
}

/** Whether the API is simply not there, as opposed to broken. */
export function isAbsent(reason: Reason): boolean {
  return ABSENT.includes(reason);
}

/** A message without its tag and the places that the search tried, which the error has. A named file stays. */
export function briefly(error: GpuError): string {
  if (error instanceof BackendError && error.kind === 'library_not_found' && !error.variable)
    return `Library ${error.details.library} was not found`;
  return error.message.replace(/^\[.*?\] /, '');
}
