import { checkOptions, checkTimeout } from '../arguments/options';
import { oneOf } from '../arguments/suggest';
import { errorsOf } from '../device/access';
import type { ProbeApi } from '../device/api';
import type { CudaDevice } from '../device/cuda';
import type { OpenclDevice } from '../device/opencl';
import type { Reason } from '../device/reason';
import type { VulkanDevice } from '../device/vulkan';
import type { GpuError } from '../errors/gpu-error';
import { processError } from '../errors/process-error';
import { mockMode } from '../mock/mode';
import { type Isolation, runIsolated } from './isolate';

/** Without persistence mode the driver takes up to 3 seconds to start each GPU, and a machine can have sixteen. */
const DEFAULT_TIMEOUT_MS = 60_000;

const DEFAULT_APIS: readonly ProbeApi[] = ['cuda', 'opencl'];
export const probeApis: readonly ProbeApi[] = ['cuda', 'opencl', 'vulkan'];

/** Whether one API can be used, and if not, why. */
export interface Availability<Device> {
  available: boolean;
  mock: boolean;
  reason?: Reason;
  error?: GpuError;
  devices: Device[];
  /** The file that was loaded, if one was. */
  libraryPath?: string;
}

/** What `probe()` found. */
export interface ProbeReport {
  cuda: Availability<CudaDevice> & { driverVersion?: number };
  opencl: Availability<OpenclDevice>;
}

/** What `probe({ apis })` can find. It gives the keys that were asked for. */
export interface ProbeResults extends ProbeReport {
  vulkan: Availability<VulkanDevice> & {
    /** It is available, and every device is a software one that runs on the CPU. */
    softwareOnly: boolean;
  };
}

/** Options of `probe()`. */
export interface ProbeOptions {
  /** How long a driver may take. 60 seconds by default. */
  timeoutMs?: number | undefined;
}

type Answer = Availability<CudaDevice | OpenclDevice | VulkanDevice>;

async function ask(api: ProbeApi, isolation: Isolation): Promise<Answer> {
  const { facts, failure } = await runIsolated({ api }, isolation);
  return { available: !failure, mock: false, ...failure, ...facts, devices: failure ? [] : (facts.devices ?? []) };
}

function refusal(api: ProbeApi, cause: unknown): Answer {
  const hint = 'Correct that option or variable. No driver was asked.';
  const error = processError(errorsOf(api).initializationFailed, cause, hint);
  return { available: false, mock: false, reason: 'error', error, devices: [] };
}

const isSoftwareOnly = ({ available, devices }: Answer) =>
  available && devices.every((device) => 'type' in device && device.type === 'cpu');

/**
 * Says whether each of `apis` can be used, and if not, why. No driver is loaded into this process, and it never rejects.
 * @example
 * const { vulkan } = await probe({ apis: ['vulkan'] });
 * if (vulkan.softwareOnly) console.warn('Vulkan runs on the CPU here');
 */
export function probe<Chosen extends ProbeApi>(
  options: ProbeOptions & { apis: readonly Chosen[] },
): Promise<Pick<ProbeResults, Chosen>>;
/**
 * Says whether CUDA and OpenCL can be used, and if not, why. No driver is loaded into this process, and it never rejects.
 * @example
 * const { cuda } = await probe();
 * if (!cuda.available) console.warn(`Using the CPU (${cuda.reason}): ${cuda.error.hint}`);
 */
export function probe(options?: ProbeOptions): Promise<ProbeReport>;
export async function probe(options: ProbeOptions & { apis?: readonly ProbeApi[] } = {}): Promise<unknown> {
  let apis = DEFAULT_APIS;
  let answer: (api: ProbeApi) => Answer | Promise<Answer>;
  try {
    if (options?.apis !== undefined) {
      // Where a name is wrong, whichever key the caller reads has the error.
      apis = probeApis;
      const chosen = [options.apis].flat().map((api) => oneOf('API', api, probeApis));
      apis = probeApis.filter((api) => chosen.includes(api));
    }
    checkOptions('probe', options, ['apis', 'timeoutMs']);
    const timeoutMs = checkTimeout(options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    const mock = mockMode() === 'always' ? 'always' : 'off';
    answer = (api) => ask(api, { mock, timeoutMs });
  } catch (cause) {
    answer = (api) => refusal(api, cause);
  }
  // CUDA's child starts last, because a machine without it answers at once.
  const answers = await Promise.all(
    apis.toReversed().map(async (api) => {
      const found = await answer(api);
      return [api, api === 'vulkan' ? { ...found, softwareOnly: isSoftwareOnly(found) } : found] as const;
    }),
  );
  return Object.fromEntries(answers.reverse());
}
