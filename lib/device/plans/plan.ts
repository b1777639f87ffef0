import { isGpuError, withCause } from '../../errors/gpu-error';
import type { CLError, CudaException } from '../../errors/status-error';
import { errorsOf } from '../access';
import type { Api } from '../api';
import type { CudaDevice } from '../cuda';
import type { OpenclDevice } from '../opencl';
import type { VulkanDevice } from '../vulkan';

export type Device = CudaDevice | OpenclDevice;

/** What a child has learnt. It is sent as it comes, so that a crash does not lose it. */
export interface Facts {
  mock?: boolean;
  libraryPath?: string;
  driverVersion?: number;
  devices?: (Device | VulkanDevice)[];
}

export const SKIPPED = 'skipped';

/** Steps by name, in order. A step fails by throwing, and returns SKIPPED where it cannot judge. */
export type Steps = Record<string, () => unknown>;

export interface DeviceTest {
  steps: Steps;
  /** Provoked failures, which run after `steps` has released everything. */
  faults: Steps;
  /** Releases whatever is still held. */
  release(): void;
}

/** How one API is found and tested. */
export interface Plan {
  /** Loads the libraries and lists the devices. */
  survey(note: (facts: Facts) => void): Steps;
  test(device: Device): DeviceTest;
}

/** Runs every release, and then throws the first failure. */
export function releaseAll(...sessions: { release(): void }[]): void {
  const failures = sessions.flatMap((session) => {
    try {
      session.release();
      return [];
    } catch (error) {
      return [error];
    }
  });
  if (failures.length > 0) throw failures[0];
}

/** The smoke kernels of both APIs turn each x into 2x + 1. */
export function kernelData() {
  const input = Uint32Array.from({ length: 1024 }, (_, index) => index);
  return { input, expected: input.map((x) => 2 * x + 1), output: new Uint32Array(input.length) };
}

/** No device has this many bytes. Oclgrind aborts on sizes that are merely far too large, and refuses this one. */
export const IMPOSSIBLE_BYTES = 2 ** 52;

export function compare(api: Api, device: Device, output: ArrayLike<number>, expected: ArrayLike<number>): unknown {
  if (device.mock) return SKIPPED;
  const at = Array.from(expected).findIndex((value, index) => value !== output[index]);
  if (at < 0) return undefined;
  throw withCause(
    errorsOf(api).kernelLaunchFailed(
      'smoke',
      `element ${at} of the result is ${output[at]}, and should be ${expected[at]}`,
    ),
    undefined,
    "Every call succeeded, yet the result is wrong. Update the driver, and test the device's memory and clocks.",
  );
}

export interface Expectation {
  names: string[];
  calls: string[];
  log?: true;
  fatal?: true;
}

/** Passes where `provoke` throws the expected error. */
export function expectFailure(api: Api, expected: Expectation, provoke: () => void): void {
  const wrong = (what: string, cause?: unknown) =>
    withCause(
      errorsOf(api).contextError(
        expected.calls.join(' or '),
        `a provoked failure should give ${expected.names.join(' or ')}, but ${what}`,
      ),
      cause,
      'This driver does not report that mistake as others do, so do not rely on it to. Please report this output to gpu-errors.',
    );
  try {
    provoke();
  } catch (thrown) {
    const error = thrown as CudaException | CLError;
    // A failure of some other call is the device's own, not a wrong answer to the provocation.
    if (!isGpuError(thrown) || !expected.calls.includes(error.call ?? '')) throw thrown;
    if (!expected.names.includes(error.name)) throw wrong(`gave ${error.name}`, error);
    if (expected.log && !error.log?.trim()) throw wrong('came with no log', error);
    if (error.fatal !== Boolean(expected.fatal)) throw wrong(`came with fatal: ${error.fatal}`, error);
    return;
  }
  throw wrong('nothing failed');
}
