// The machine that the mock is to play, as commands.

import { checkOptions, shown } from '../arguments/options';
import { oneOf } from '../arguments/suggest';
import { type OpenclDeviceType, TYPE_BITS } from '../device/opencl';
import type { DeviceLimits } from '../native/bindings';
import { driverFor, newestKnown } from '../status/versions';
import { command, wholeNumber } from './command';
import { type MockModel, modelOf } from './models';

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
  /** A real card, whose name, memory, capability and limits stand in for those that are left out. */
  model?: MockModel;
  /** Other programs on the card. NVML lists them, and their memory is not free. */
  processes?: readonly { pid: number; usedMemory: number }[];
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
const DEFAULT_MEMORY = 2 ** 33;
const MAX_DEVICES = 64;
const MAX_MEMORY = 2 ** 44;
const MAX_INT = 2 ** 31 - 1;

function listOf<T>(name: string, list: readonly T[], example = "{ name: 'GPU' }"): readonly T[] {
  if (Array.isArray(list) && list.length <= MAX_DEVICES && list.every((item) => typeof item === 'object' && item))
    return list;
  throw new TypeError(`${name} must be an array of at most ${MAX_DEVICES} objects, such as [${example}]`);
}

function axes(key: string, name: string, sizes: readonly number[] | undefined) {
  if (sizes === undefined) return {};
  if (!Array.isArray(sizes) || sizes.length !== 3) throw new RangeError(`${name} must be an array of three numbers`);
  return Object.fromEntries(sizes.map((size, axis) => [`${key}${axis}`, wholeNumber(name, size, 1, MAX_INT)]));
}

function deviceValues(device: MockDevice) {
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

function processCommands(device: number, processes: MockCudaDevice['processes'] = [], totalMemory = DEFAULT_MEMORY) {
  const commands = listOf('processes', processes, '{ pid: 4242, usedMemory: 2 ** 30 }').map((process) => {
    checkOptions('mock process', process, ['pid', 'usedMemory']);
    const pid = wholeNumber('pid', process.pid ?? null, 1, MAX_INT);
    return command('process', { device, pid, usedMemory: wholeNumber('usedMemory', process.usedMemory ?? null, 0) });
  });
  const used = processes.reduce((sum, { usedMemory }) => sum + usedMemory, 0);
  if (used > totalMemory)
    throw new RangeError(`The processes on device ${device} use ${used} bytes, and it has only ${totalMemory}`);
  return commands;
}

function cudaDeviceCommands(device: MockCudaDevice, index: number): string[] {
  checkOptions('mock device', device, [...DEVICE_KEYS, 'model', 'processes']);
  const model = device.model === undefined ? undefined : modelOf(device.model);
  const { name = model?.name, totalMemory = model?.totalMemory, computeCapability = model?.computeCapability } = device;
  const values = { ...deviceValues({ ...device, name, totalMemory }), ...capability(computeCapability) };
  return [
    command('cuda-device', { ...model?.figures, ...values }),
    ...processCommands(index, device.processes, totalMemory),
  ];
}

export function cudaCommands(devices: readonly MockCudaDevice[]): string[] {
  return [command('no-cuda-devices'), ...listOf('cudaDevices', devices).flatMap(cudaDeviceCommands)];
}

/** The driver for a CUDA version, which is given as cuDriverGetVersion gives it or as people write it. */
export function driverCommand(given: number | string): string {
  const [, major, minor = '0'] = /^\s*(\d\d)(?:(?:\.|0(?=\d0))(\d)0?)?\s*$/.exec(String(given)) ?? [];
  const version = major && driverFor(`${major}.${minor}`);
  if (!version)
    throw new RangeError(
      `driverVersion must be a CUDA version from 11.0 to ${newestKnown().cuda}, such as 12040 or '12.4', but got ${shown(given)}`,
    );
  return command('driver', { cuda: Number(major) * 1000 + Number(minor) * 10, version });
}

export function openclCommands(platforms: readonly MockOpenclPlatform[]): string[] {
  const types = Object.keys(TYPE_BITS) as OpenclDeviceType[];
  for (const platform of listOf('openclPlatforms', platforms)) checkOptions('mock platform', platform, PLATFORM_KEYS);
  const each = platforms.flatMap(({ name, vendor, devices = [{}] }) => [
    command('platform', { name, vendor }),
    ...listOf('devices', devices).map((device) => {
      checkOptions('mock device', device, DEVICE_KEYS);
      const type = TYPE_BITS[oneOf('device type', device.type ?? 'gpu', types)];
      return command('opencl-device', { ...deviceValues(device), type });
    }),
  ]);
  return [command('no-platforms'), ...each];
}
