import { requireFrom } from './package-root';

interface Modules {
  child_process: typeof import('node:child_process');
  os: typeof import('node:os');
  sea: { isSea(): boolean };
  worker_threads: typeof import('node:worker_threads');
}

/** Loads one of Node's modules on first use. Together these would take half as long again as the whole package. */
export const nodeModule = <Id extends keyof Modules>(id: Id): Modules[Id] =>
  requireFrom(process.execPath)(`node:${id}`);
