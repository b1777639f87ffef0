// How a supervised child is started: on which runtime, and with which variables.
import { backendErrors } from '../errors/backend-error';
import { type GpuError, isGpuError, withCause } from '../errors/gpu-error';
import { attempt } from '../errors/plain';
import { processError } from '../errors/process-error';
import { libraryEnvironment } from '../mock/mode';
import { currentState } from '../mock/state';
import { addonPath } from '../native/addon';
import { childScript, type Launch } from '../process/child-process';
import { LOG_VARIABLE } from '../process/log-file';
import { childRuntime } from '../process/runtime';
import type { ModuleJob } from './host';
import type { Environment } from './types';

/** How many supervised processes lie above this one. */
const DEPTH_VARIABLE = 'GPU_ERRORS_SUPERVISED';
const MAX_DEPTH = 3;
/** A driver can take seconds to free a large model, and the next process needs that memory. */
const PATIENCE_MS = 10_000;

export function notStarted(cause: unknown, hint: string): GpuError {
  if (isGpuError(cause)) return cause;
  const errors = backendErrors('gpu-errors');
  const create = (reason: string) => errors.initializationFailed(`the supervised process did not start (${reason})`);
  return processError(create, cause, hint);
}

/** The addon's file, or nothing. Without the addon, only a child that hangs can outlive a parent that was killed. */
function optionalAddon(): string {
  let path = '';
  attempt(() => (path = addonPath()));
  return path;
}

/** Throws where there is no runtime or no script. */
export function launchOf(job: ModuleJob, overlay: Environment): Launch {
  const depth = Number(process.env[DEPTH_VARIABLE]) || 0;
  if (depth >= MAX_DEPTH) {
    const error = backendErrors('gpu-errors').initializationFailed(`supervised processes are nested ${depth} deep`);
    throw withCause(error, undefined, 'Call supervise() from another file than the module that it runs.');
  }
  const runtime = childRuntime({ clones: true });
  // Unlike a probe, a module may open connections, and may need options that its supervisor gives it.
  const { NODE_EXTRA_CA_CERTS: _, ...own } = runtime.env;
  const { NODE_OPTIONS, BUN_OPTIONS } = overlay;
  return {
    runtime: { ...runtime, env: { ...own, NODE_OPTIONS, BUN_OPTIONS } },
    args: [childScript(), optionalAddon(), JSON.stringify(job)],
    env: {
      ...(currentState()?.overrides.size ? libraryEnvironment('off') : {}),
      ...overlay,
      ...(job.temporaryFile && { [LOG_VARIABLE]: job.temporaryFile }),
      [DEPTH_VARIABLE]: String(depth + 1),
    },
    channel: true,
    temporaryFile: job.temporaryFile,
    patienceMs: PATIENCE_MS,
  };
}
