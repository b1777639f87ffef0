// The machine that a scan answers for.
import { shown } from '../../arguments/options';
import type { ProbeReport } from '../../isolated/probe';
import { cudaVersion } from '../../status/versions';

export interface Gpu {
  /** 86 for compute capability 8.6. */
  sm: number;
  name?: string;
}

/** A user names a driver by its own version. One that is installed tells the CUDA version that it supports. */
export type Driver = { version: string } | { cuda: string };

export interface Target {
  /** One for each compute capability. Empty where the GPU is not known. */
  gpus: Gpu[];
  driver?: Driver;
  mock?: boolean;
}

export const isKnown = ({ gpus, driver }: Target) => gpus.length > 0 || driver !== undefined;

export const capabilityOf = (sm: number) => `${Math.floor(sm / 10)}.${sm % 10}`;

const textOf = (given: unknown) => (typeof given === 'string' || typeof given === 'number' ? String(given).trim() : '');

function parseCapability(given: unknown): Gpu {
  // The number 9.0 arrives as 9.
  const text = typeof given === 'number' && Number.isInteger(given) && given < 20 ? `${given}.0` : textOf(given);
  const digits = /^(?:[1-9]\d?\.\d|(?:sm_)?[1-9]\d{1,2})$/i.test(text) ? text.replace(/\D/g, '') : '';
  // CUDA's own versions and the series of cards, such as 12 or 580, must not pass for one.
  if (Number(digits) >= 30 && Number(digits) < 200) return { sm: Number(digits) };
  throw new RangeError(
    `The capability must be a GPU's compute capability, such as 7.5, 75 or sm_75, but got ${shown(given)}. ` +
      '`nvidia-smi --query-gpu=compute_cap --format=csv` shows it.',
  );
}

function parseDriver(given: unknown): Driver {
  // The number 525.60 has lost its last digit, and NVIDIA writes at least two.
  const version = typeof given === 'number' ? textOf(given).replace(/\.\d$/, '$&0') : textOf(given);
  if (/^[1-9]\d\d(\.\d{1,3}){0,2}$/.test(version)) return { version };
  throw new RangeError(
    `The driver must be the version of an NVIDIA driver, such as 580, 580.65.06 or 550.54, but got ${shown(given)}. ` +
      '`nvidia-smi --query-gpu=driver_version --format=csv` shows it.',
  );
}

/** Undefined where neither is given. */
export function namedTarget(capability: unknown, driver: unknown): Target | undefined {
  if (capability === undefined && driver === undefined) return undefined;
  return {
    gpus: capability === undefined ? [] : [parseCapability(capability)],
    ...(driver !== undefined && { driver: parseDriver(driver) }),
  };
}

/** A driver that does not start has no GPU to run anything on, and the check `cuda` says so. */
export function thisMachine({ available, devices, driverVersion, mock }: ProbeReport['cuda']): Target {
  if (!available || !driverVersion) return { gpus: [] };
  const gpus = devices.map(({ name, computeCapability }) => ({ name, sm: Number(computeCapability.replace('.', '')) }));
  return {
    gpus: gpus.filter(({ sm }, index) => gpus.findIndex((gpu) => gpu.sm === sm) === index),
    driver: { cuda: cudaVersion(driverVersion) },
    mock,
  };
}

export const describeGpu = ({ sm, name }: Gpu) =>
  name ? `${name} (compute capability ${capabilityOf(sm)})` : `compute capability ${capabilityOf(sm)}`;

export const describeDriver = (driver: Driver) =>
  'version' in driver ? `driver ${driver.version}` : `this driver, which supports CUDA ${driver.cuda}`;

export const describeTarget = ({ gpus, driver }: Target) =>
  [...gpus.map((gpu) => `a GPU of ${describeGpu(gpu)}`), ...(driver ? [describeDriver(driver)] : [])].join(' with ');
