// One run of steps against one API, and what it tells its parent as it goes.
import { withDefault } from '../check/result';
import type { SerializedError } from '../errors/plain';
import { serializeError } from '../errors/serialize';
import { calling, errorsOf } from './access';
import type { Api, ProbeApi } from './api';
import { cudaPlan } from './plans/cuda';
import { cusparsePlan } from './plans/cusparse';
import { openclPlan } from './plans/opencl';
import { type Device, type Facts, type Plan, SKIPPED, type Steps } from './plans/plan';
import { vulkanSurvey } from './plans/vulkan';
import { type Reason, reasonOf } from './reason';
import { stopwatch } from './stopwatch';

const PLANS: Record<Api, Plan> = { cuda: cudaPlan, cusparse: cusparsePlan, opencl: openclPlan };

/** Without a device, only the survey runs. */
export interface Job {
  api: Api | ProbeApi;
  /** Its place among the devices that the survey lists. */
  device?: number;
  faults?: boolean;
}

/** One step of a smoke test. */
export interface SmokeStep {
  name: string;
  status: 'passed' | 'failed' | 'skipped';
  ms: number;
}

export type Message =
  | { type: 'start'; name: string }
  | { type: 'step'; step: SmokeStep }
  | { type: 'facts'; facts: Facts }
  | { type: 'failure'; error: SerializedError; reason: Reason }
  | { type: 'done' };

export function runJob({ api, device, faults }: Job, send: (message: Message) => void): void {
  const run = (steps: Steps) => {
    for (const [name, step] of Object.entries(steps)) {
      send({ type: 'start', name });
      const elapsed = stopwatch();
      let status: SmokeStep['status'] = 'failed';
      try {
        status = calling(api, step) === SKIPPED ? 'skipped' : 'passed';
      } finally {
        send({ type: 'step', step: { name, status, ms: elapsed() } });
      }
    }
  };
  let devices: Required<Facts>['devices'] = [];
  const note = (facts: Facts) => {
    devices = facts.devices ?? devices;
    send({ type: 'facts', facts });
  };

  let release = () => {};
  try {
    run(api === 'vulkan' ? vulkanSurvey(note) : PLANS[api].survey(note));
    if (api !== 'vulkan' && device !== undefined) {
      const found = devices[device];
      if (!found) throw errorsOf(api).deviceNotFound(device, devices.length);
      const test = PLANS[api].test(found as Device);
      release = test.release;
      run(test.steps);
      if (faults) run(test.faults);
    }
  } catch (error) {
    send({ type: 'failure', error: serializeError(error as Error), reason: reasonOf(error) });
  }
  // What is still held was left by a failure, real or provoked. A second one here must not take its place.
  withDefault(undefined, () => calling(api, release));
  send({ type: 'done' });
}
