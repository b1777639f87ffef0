// Chooses the program that a child process runs on. In a single executable, process.execPath is the application.

import { existsSync, realpathSync } from 'node:fs';
import { backendErrors } from '../errors/backend-error';
import { withCause } from '../errors/gpu-error';
import { fileSetting } from '../native/settings';
import { nodeModule } from '../node-modules';

export const NODE_VARIABLE = 'GPU_ERRORS_NODE';
/** Set in every child, so that an application which is started in the place of Node cannot start another. */
export const CHILD_VARIABLE = 'GPU_ERRORS_CHILD';

export interface Runtime {
  program: string;
  /** What comes before the script. */
  args: string[];
  env: Record<string, string | undefined>;
  /** The likeliest reason for a child on this runtime not to start. */
  startHint: string;
}

const { Bun, Deno } = globalThis as {
  Bun?: { main: string; semver: { satisfies(version: string, range: string): boolean } };
  Deno?: { build: { standalone?: boolean } };
};

const ENVIRONMENT = {
  [CHILD_VARIABLE]: '1',
  // The application's preloads, debugger and agents must not run a second time, and may not resolve from here.
  NODE_OPTIONS: undefined,
  BUN_OPTIONS: undefined,
  // The child opens no connection, and reading these would double the time that Node takes to start.
  NODE_EXTRA_CA_CERTS: undefined,
};

function refuse(reason: string, hint: string): never {
  throw withCause(backendErrors('gpu-errors').initializationFailed(reason), undefined, hint);
}

function isNodeSingleExecutable(): boolean {
  try {
    return nodeModule('sea').isSea();
  } catch {
    // Node before 20.12 lacks that module.
    return false;
  }
}

/** Whether this executable runs its application whatever it is told. Bun has had a switch for that since 1.2.16. */
function runsOnlyItsApplication(): boolean {
  if (Bun) return /^(\/\$bunfs|B:.~BUN)/.test(Bun.main) && Bun.semver.satisfies(process.versions.bun ?? '', '<1.2.16');
  return Deno ? Boolean(Deno.build.standalone) : isNodeSingleExecutable();
}

const isThisExecutable = (path: string) => existsSync(path) && realpathSync(path) === realpathSync(process.execPath);

/**
 * The runtime for a child. Throws where there is none, or where this process is itself such a child. `clones` is for a
 * child that exchanges structured clones, which Bun writes in a format that Node cannot read.
 */
export function childRuntime({ clones = false } = {}): Runtime {
  if (process.env[CHILD_VARIABLE]) {
    refuse(
      'this process was started to test a driver, and does not start another',
      `Set ${NODE_VARIABLE} to the path of a Node executable: the application was started in the place of one.`,
    );
  }
  const named = fileSetting(NODE_VARIABLE);
  const staysOnBun = clones && Bun && !runsOnlyItsApplication();
  if (named && !isThisExecutable(named) && !staysOnBun) {
    const startHint = `Check that ${NODE_VARIABLE} (${named}) is Node 20 or later, for this machine.`;
    return { program: named, args: [], env: ENVIRONMENT, startHint };
  }
  if (runsOnlyItsApplication()) {
    refuse(
      'this is a single executable, and starting it as a child would start the application again',
      `Set ${NODE_VARIABLE} to the path of a Node executable, which can be shipped beside this one.`,
    );
  }
  const own = { program: process.execPath, args: [], env: ENVIRONMENT };
  const startHint = `Check the limits on processes and memory, and the timeout. If ${process.execPath} is not Node, set ${NODE_VARIABLE} to the path of one.`;
  // The configuration in the working folder is the application's, and may name preloads.
  if (Bun)
    return {
      ...own,
      args: [`--config=${nodeModule('os').devNull}`],
      env: { ...ENVIRONMENT, BUN_BE_BUN: '1' },
      startHint,
    };
  if (Deno) return { ...own, args: ['run', '--allow-all', '--no-config', '--unstable-detect-cjs'], startHint };
  if (!process.versions.electron) return { ...own, startHint };
  return {
    ...own,
    env: { ...ENVIRONMENT, ELECTRON_RUN_AS_NODE: '1' },
    startHint: `If Electron's RunAsNode fuse is off, set ${NODE_VARIABLE} to the path of a Node executable.`,
  };
}
