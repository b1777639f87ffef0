// Errors of this process and its runtime, for which no driver is to blame.
import { BUNDLED } from '../package-root';
import { type GpuError, withCause } from './gpu-error';
import { attempt } from './plain';

const PERMISSION_FLAGS: Record<string, string> = {
  ChildProcess: '--allow-child-process',
  FileSystemRead: '--allow-fs-read',
  FileSystemWrite: '--allow-fs-write',
};

const NO_DESCRIPTORS = 'Close some files, or raise `ulimit -n`: this process has no file descriptor left.';

type Thrown = NodeJS.ErrnoException & { permission?: string; resource?: string };

/** Node's permission model, where it is switched on. */
export const permission = () => (process as { permission?: { has(scope: string, path?: string): boolean } }).permission;

const FIXES: Record<string, (error: Thrown) => string> = {
  [BUNDLED]: () =>
    'Mark gpu-errors as external, and ship node_modules/gpu-errors with the application: `--external:gpu-errors` in ' +
    'esbuild, `externals` in webpack, `serverExternalPackages` in Next.js. A single executable needs that ' +
    'node_modules beside it. The error classes, the checks and explain() work as they are.',
  ERR_ACCESS_DENIED: ({ permission: scope = '', resource }) =>
    `Start Node with ${PERMISSION_FLAGS[scope] ?? 'the matching --allow flag'}` +
    `${resource && scope !== 'ChildProcess' ? ` for ${resource}` : ''}. Its permission model refused this.`,
  ERR_DLOPEN_DISABLED: () =>
    permission()
      ? 'Start Node with --allow-addons. Its permission model refused the native addon.'
      : 'Start Node without --no-addons.',
  // Deno's message names the flag.
  NotCapable: ({ message }) =>
    `Start Deno with ${/--allow-[\w-]+/.exec(message)?.[0] ?? '--allow-all'}. Its permissions refused this.`,
  EMFILE: () => NO_DESCRIPTORS,
  ENFILE: () => 'Close some files, or raise fs.file-max: the system has no file descriptor left.',
  E2BIG: () => 'Unset or shorten the largest environment variables: they are too large to start a process with.',
  EAGAIN: () => "Raise `ulimit -u` or the container's limit on processes, or end some: no more can be started.",
  ENOMEM: () => 'Free some memory: the system has too little left.',
};

/** What to do about an error of the runtime or the system, where its code says. */
export function fixFor(error: unknown): string | undefined {
  const { code, name } = Object(error) as Thrown;
  const key = [code, name].find((candidate) => Object.hasOwn(FIXES, String(candidate)));
  return key && FIXES[key]?.(error as Thrown);
}

/** Wraps an error that is not a driver's. `otherwise` is the hint where the error's code gives none. */
export function processError(create: (reason: string) => GpuError, cause: unknown, otherwise: string): GpuError {
  const reason = String(attempt(() => (cause as Error).message ?? cause));
  return withCause(create(reason.trim().split('\n', 1)[0] ?? ''), cause, fixFor(cause) ?? otherwise);
}
