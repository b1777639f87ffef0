import { shown } from '../arguments/options';
import { oneOf } from '../arguments/suggest';
import { withCause } from '../errors/gpu-error';
import type { DeviceLimits } from '../native/bindings';
import type { VendorLibrary } from '../native/vendor-library';
import { errorsOf, withLibrary } from './access';
import { because } from './reason';

/** The kind of an OpenCL device. */
export type OpenclDeviceType = 'gpu' | 'cpu' | 'accelerator' | 'custom';

/** A device, as its OpenCL platform describes it. */
export interface OpenclDevice {
  /** Its place on its platform. */
  index: number;
  platformIndex: number;
  name: string;
  type: OpenclDeviceType;
  vendor: string;
  version: string;
  driverVersion: string;
  /** In bytes. */
  totalMemory: number;
  /** The largest single buffer, in bytes. */
  maxAllocation: number;
  limits: DeviceLimits;
  mock: boolean;
}

/** One installed OpenCL implementation. */
export interface OpenclPlatform {
  index: number;
  name: string;
  vendor: string;
  version: string;
  profile: string;
  extensions: string[];
  mock: boolean;
  devices: OpenclDevice[];
}

export const TEXT_PARAMS = {
  CL_PLATFORM_PROFILE: 0x0900,
  CL_PLATFORM_VERSION: 0x0901,
  CL_PLATFORM_NAME: 0x0902,
  CL_PLATFORM_VENDOR: 0x0903,
  CL_PLATFORM_EXTENSIONS: 0x0904,
  CL_PLATFORM_ICD_SUFFIX_KHR: 0x0920,
};
export const NUMBER_PARAMS = { CL_PLATFORM_HOST_TIMER_RESOLUTION: 0x0905, CL_PLATFORM_NUMERIC_VERSION: 0x0906 };
export const DEVICE_PARAMS = {
  CL_DEVICE_TYPE: 0x1000,
  CL_DEVICE_MAX_WORK_GROUP_SIZE: 0x1004,
  CL_DEVICE_MAX_WORK_ITEM_SIZES: 0x1005,
  CL_DEVICE_MAX_MEM_ALLOC_SIZE: 0x1010,
  CL_DEVICE_GLOBAL_MEM_SIZE: 0x101f,
  CL_DEVICE_NAME: 0x102b,
  CL_DEVICE_VENDOR: 0x102c,
  CL_DRIVER_VERSION: 0x102d,
  CL_DEVICE_VERSION: 0x102f,
  CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT: 0x1065,
};

/** CL_DEVICE_TYPE's bits. CPU is tested first, because a simulator such as Oclgrind claims every type. */
export const TYPE_BITS: Record<OpenclDeviceType, number> = { cpu: 2, gpu: 4, accelerator: 8, custom: 16 };

const text = (bytes: Buffer) => bytes.toString().replace(/\0+$/, '');

function wrongSize(param: string, bytes: Buffer): Error {
  return withCause(
    errorsOf('opencl').initializationFailed(
      `the driver returned ${bytes.length} byte(s) for ${param}, which is no valid size for it`,
    ),
    undefined,
    'Update or remove that OpenCL driver: its answer breaks the specification. `npx gpu-errors doctor` lists the installed ones.',
  );
}

function integer(param: string, bytes: Buffer): number {
  if (bytes.length < 4) throw wrongSize(param, bytes);
  return bytes.length === 8 ? Number(bytes.readBigUInt64LE()) : bytes.readUInt32LE();
}

function integers(param: string, bytes: Buffer, width: number): number[] {
  if (bytes.length === 0 || bytes.length % width !== 0) throw wrongSize(param, bytes);
  return Array.from({ length: bytes.length / width }, (_, index) =>
    integer(param, bytes.subarray(index * width, (index + 1) * width)),
  );
}

function describeDevice({ addon, handle, mock }: VendorLibrary, platformIndex: number, index: number): OpenclDevice {
  const info = (param: keyof typeof DEVICE_PARAMS) =>
    addon.opencl.deviceInfo(handle, platformIndex, index, DEVICE_PARAMS[param]);
  const number = (param: keyof typeof DEVICE_PARAMS) => integer(param, info(param));
  const version = text(info('CL_DEVICE_VERSION'));
  const major = Number(/\d+/.exec(version)?.[0]);
  const type = number('CL_DEVICE_TYPE');
  const groupSize = info('CL_DEVICE_MAX_WORK_GROUP_SIZE');
  return {
    index,
    platformIndex,
    name: text(info('CL_DEVICE_NAME')).trim(),
    type: (Object.keys(TYPE_BITS) as OpenclDeviceType[]).find((name) => type & TYPE_BITS[name]) ?? 'custom',
    vendor: text(info('CL_DEVICE_VENDOR')),
    version,
    driverVersion: text(info('CL_DRIVER_VERSION')),
    totalMemory: number('CL_DEVICE_GLOBAL_MEM_SIZE'),
    maxAllocation: number('CL_DEVICE_MAX_MEM_ALLOC_SIZE'),
    limits: {
      maxGroupSize: integer('CL_DEVICE_MAX_WORK_GROUP_SIZE', groupSize),
      maxLocalSizes: integers('CL_DEVICE_MAX_WORK_ITEM_SIZES', info('CL_DEVICE_MAX_WORK_ITEM_SIZES'), groupSize.length),
      // OpenCL 2 requires them, and OpenCL 3 made them optional.
      nonUniformGroups: major >= 3 ? number('CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT') !== 0 : major === 2,
    },
    mock,
  };
}

export function platforms(): OpenclPlatform[] {
  return withLibrary('opencl', (library) => {
    const { addon, handle, mock } = library;
    return Array.from({ length: addon.opencl.platformCount(handle) }, (_, index) => {
      const info = (param: keyof typeof TEXT_PARAMS) =>
        text(addon.opencl.platformInfo(handle, index, TEXT_PARAMS[param]));
      return {
        index,
        name: info('CL_PLATFORM_NAME'),
        vendor: info('CL_PLATFORM_VENDOR'),
        version: info('CL_PLATFORM_VERSION'),
        profile: info('CL_PLATFORM_PROFILE'),
        extensions: info('CL_PLATFORM_EXTENSIONS').split(' ').filter(Boolean),
        mock,
        devices: Array.from({ length: addon.opencl.deviceCount(handle, index) }, (_, device) =>
          describeDevice(library, index, device),
        ),
      };
    });
  });
}

export function getPlatformInfo(platformIndex: number, param: string | number): string | number | Uint8Array {
  if (!Number.isSafeInteger(platformIndex))
    throw new TypeError(`A platform index must be a whole number, but got ${shown(platformIndex)}`);
  const names: Record<string, number> = { ...TEXT_PARAMS, ...NUMBER_PARAMS };
  const code = typeof param === 'number' ? param : names[oneOf('platform parameter', param, Object.keys(names))];
  if (code === undefined || code >>> 0 !== code)
    throw new TypeError(`A platform parameter must be an unsigned 32-bit integer, but got ${param}`);
  const bytes = withLibrary('opencl', ({ addon, handle }) => {
    // The addon checks this too, but inside jest its RangeError would be of another realm.
    const count = addon.opencl.platformCount(handle);
    if (platformIndex >= 0 && platformIndex < count) return addon.opencl.platformInfo(handle, platformIndex, code);
    throw new RangeError(`OpenCL platform ${platformIndex} is out of range: there are ${count} platform(s)`);
  });
  if (Object.values(TEXT_PARAMS).includes(code)) return text(bytes);
  return Object.values(NUMBER_PARAMS).includes(code) ? integer(String(param), bytes) : bytes;
}

/** The devices of all platforms, where there is at least one. */
export function requireDevices(): OpenclDevice[] {
  const found = platforms();
  const devices = found.flatMap((platform) => platform.devices);
  if (devices.length > 0) return devices;
  const names = found.map(({ name }) => name).join(', ');
  const error = errorsOf('opencl').backendUnavailable(
    names ? `no device is on any platform (${names})` : 'there is no platform',
  );
  const hint =
    "Install your device's OpenCL driver, and check that you may open its files in /dev. `npx gpu-errors doctor` checks both. PoCL also needs a cache that it may write: set POCL_CACHE_DIR.";
  throw because(
    names ? 'no-device' : 'no-platform',
    withCause(Object.assign(error, { category: 'no-device' as const }), undefined, hint),
  );
}
