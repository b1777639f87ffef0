import { checkOptions, checkTimeout, shown } from '../arguments/options';
import { oneOf } from '../arguments/suggest';
import { type Api, apis } from '../device/api';
import type { SmokeStep } from '../device/job';
import { isAbsent } from '../device/reason';
import type { GpuError } from '../errors/gpu-error';
import { type MockMode, mockMode, mockModes } from '../mock/mode';
import { isMocked } from '../mock/state';
import { type Isolation, type Outcome, runIsolated } from './isolate';

const DEFAULT_TIMEOUT_MS = 60_000;

/** Options of `smokeTest()`. */
export interface SmokeOptions {
  /** APIs that must be available. The others are tested too. */
  require?: Api | readonly Api[] | undefined;
  /** By default the value of `GPU_ERRORS_MOCK`, or `'off'`. */
  mock?: MockMode | undefined;
  /** Also provoke failures, and check that each arrives as the right error. */
  faults?: boolean | undefined;
  /** How long each child process may take. 60 seconds by default. */
  timeoutMs?: number | undefined;
  /** Called as each step starts. */
  onProgress?: ((progress: { api: Api; device: string | null; step: string }) => void) | undefined;
}

/** The test of one device through one API. */
export interface SmokeTarget {
  api: Api;
  /** Null where the API failed before it listed its devices. */
  device: string | null;
  mock: boolean;
  /** `unavailable` means no library, a stub, no device or no platform. What is there and broken is `failed`. */
  status: 'passed' | 'failed' | 'unavailable';
  steps: SmokeStep[];
  error?: GpuError;
  /** Under `auto`: why the mock stands in for the real library. */
  fallbackCause?: GpuError;
}

/** What `smokeTest()` found. */
export interface SmokeReport {
  /** Something passed, nothing failed, and every required API was available. */
  ok: boolean;
  targets: SmokeTarget[];
  /** The required APIs that were not available. */
  missing: Api[];
}

function toTarget(api: Api, device: string | null, { steps, facts, failure }: Outcome): SmokeTarget {
  const target = { api, device, mock: facts.mock ?? false };
  if (!failure) return { ...target, status: 'passed', steps };
  // A device that has been listed is there, so whatever goes wrong with it is a failure.
  const status = device === null && isAbsent(failure.reason) ? 'unavailable' : 'failed';
  return { ...target, status, steps, error: failure.error };
}

async function testApi(api: Api, isolation: Isolation, { faults, onProgress }: SmokeOptions): Promise<SmokeTarget[]> {
  const watching = (device: string | null) => ({
    ...isolation,
    onStep: (step: string) => onProgress?.({ api, device, step }),
  });
  const survey = await runIsolated({ api }, watching(null));
  if (survey.failure) return [toTarget(api, null, survey)];
  const targets: SmokeTarget[] = [];
  for (const [device, { name }] of (survey.facts.devices ?? []).entries()) {
    targets.push(toTarget(api, name, await runIsolated({ api, device, faults: Boolean(faults) }, watching(name))));
  }
  return targets;
}

/**
 * Runs a small computation on each device of each API, each in a child process with a timeout.
 * @example
 * const { ok, targets } = await smokeTest({ require: ['cuda'], faults: true });
 */
export async function smokeTest(options: SmokeOptions = {}): Promise<SmokeReport> {
  checkOptions('smokeTest', options, ['require', 'mock', 'faults', 'timeoutMs', 'onProgress']);
  if (options.onProgress != null && typeof options.onProgress !== 'function')
    throw new TypeError(`onProgress is not a function, but ${shown(options.onProgress)}`);
  const required = [options.require ?? []].flat().map((api) => oneOf('API', api, apis));
  const mode = options.mock === undefined ? mockMode() : oneOf('mock mode', options.mock, mockModes);
  const timeoutMs = checkTimeout(options.timeoutMs ?? DEFAULT_TIMEOUT_MS);

  const targets: SmokeTarget[] = [];
  for (const api of apis) {
    const found = await testApi(api, { mock: mode === 'always' ? 'always' : 'off', timeoutMs }, options);
    const fallbackCause = mode === 'auto' && !isMocked(api) && found[0]?.status === 'unavailable' && found[0].error;
    if (!fallbackCause) targets.push(...found);
    else
      targets.push(
        ...(await testApi(api, { mock: 'always', timeoutMs }, options)).map((target) => ({ ...target, fallbackCause })),
      );
  }

  // A mock that nobody asked for, such as one left on the library path, must not pass for a required GPU.
  const counts = (target: SmokeTarget) => target.status !== 'unavailable' && (!target.mock || mode !== 'off');
  const missing = apis.filter(
    (api) => required.includes(api) && !targets.some((target) => target.api === api && counts(target)),
  );
  const some = (status: SmokeTarget['status']) => targets.some((target) => target.status === status);
  return { ok: some('passed') && !some('failed') && missing.length === 0, targets, missing };
}
