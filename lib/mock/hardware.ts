// The machine that the mock is to play, as commands.

import { checkOptions } from '../arguments/options';
import { oneOf } from '../arguments/suggest';
import { type OpenclDeviceType, TYPE_BITS } from '../device/opencl';
import type { DeviceLimits } from '../native/bindings';
import { command, wholeNumber } from './command';

/** A mocked device. What is left out is that of a GPU with 8 GiB. The results of `cuda.devices()` fit as they are. */
export interface MockDevice {
  name?: string;
  /** In bytes. */
  totalMemory?: number;
  limits?: Partial<DeviceLimits>;
}

/** A mocked CUDA device. */
export interface MockCudaDevice extends MockDevice {
  /** Such as `'9.0'`. */
  computeCapability?: string;
}

/** A mocked OpenCL platform. By default it has one device. */
export interface MockOpenclPlatform {
  name?: string;
  vendor?: string;
  devices?: readonly (MockDevice & { type?: OpenclDeviceType })[];
}

// With the further keys of cuda.devices() and opencl.platforms(), so that a real machine's results fit as they are.
const PLATFORM_KEYS = ['name', 'vendor', 'devices', 'index', 'version', 'profile', 'extensions', 'mock'];
const DEVICE_KEYS = [
  ...['name', 'totalMemory', 'limits', 'computeCapability', 'type'],
  ...['index', 'platformIndex', 'vendor', 'version', 'driverVersion', 'maxAllocation', 'mock'],
];
const LIMIT_KEYS = ['maxGroupSize', 'maxLocalSizes', 'maxGroupCounts', 'nonUniformGroups'];
const MAX_DEVICES = 64;
const MAX_MEMORY = 2 ** 44;
const MAX_INT = 2 ** 31 - 1;

function listOf<T>(name: string, list: readonly T[]): readonly T[] {
  if (Array.isArray(list) && list.length <= MAX_DEVICES && list.every((item) => typeof item === 'object' && item))
    return list;
  throw new TypeError(`${name} must be an array of at most ${MAX_DEVICES} objects, such as [{ name: 'GPU' }]`);
}

function axes(key: string, name: string, sizes: readonly number[] | undefined) {
  if (sizes === undefined) return {};
  if (!Array.isArray(sizes) || sizes.length !== 3) throw new RangeError(`${name} must be an array of three numbers`);
  return Object.fromEntries(sizes.map((size, axis) => [`${key}${axis}`, wholeNumber(name, size, 1, MAX_INT)]));
}

function deviceValues(device: MockDevice) {
  checkOptions('mock device', device, DEVICE_KEYS);
  const { name, totalMemory, limits = {} } = device;
  checkOptions('limits', limits, LIMIT_KEYS);
  return {
    name,
    memory: wholeNumber('totalMemory', totalMemory, 1, MAX_MEMORY),
    group: wholeNumber('maxGroupSize', limits.maxGroupSize, 1, MAX_INT),
    ...axes('local', 'maxLocalSizes', limits.maxLocalSizes),
    ...axes('count', 'maxGroupCounts', limits.maxGroupCounts),
    nonUniform: limits.nonUniformGroups,
  };
}

function capability(given: string | undefined) {
  if (given === undefined) return {};
  const [, major, minor = '0'] = /^\s*(\d{1,3})(?:\.(\d))?\s*$/.exec(String(given)) ?? [];
  if (!major) throw new RangeError(`computeCapability must be like '9.0', but got ${JSON.stringify(given)}`);
  return { major, minor };
}

export function cudaCommands(devices: readonly MockCudaDevice[]): string[] {
  const each = listOf('cudaDevices', devices).map((device) =>
    command('cuda-device', { ...deviceValues(device), ...capability(device.computeCapability) }),
  );
  return [command('no-cuda-devices'), ...each];
}

export function openclCommands(platforms: readonly MockOpenclPlatform[]): string[] {
  const types = Object.keys(TYPE_BITS) as OpenclDeviceType[];
  for (const platform of listOf('openclPlatforms', platforms)) checkOptions('mock platform', platform, PLATFORM_KEYS);
  const each = platforms.flatMap(({ name, vendor, devices = [{}] }) => [
    command('platform', { name, vendor }),
    ...listOf('devices', devices).map((device) =>
      command('opencl-device', {
        ...deviceValues(device),
        type: TYPE_BITS[oneOf('device type', device.type ?? 'gpu', types)],
      }),
    ),
  ]);
  return [command('no-platforms'), ...each];
}
