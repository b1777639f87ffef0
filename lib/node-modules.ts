import { requireFrom } from './package-root';

interface Modules {
  child_process: typeof import('node:child_process');
  diagnostics_channel: typeof import('node:diagnostics_channel');
  net: typeof import('node:net');
  os: typeof import('node:os');
  sea: { isSea(): boolean };
  v8: typeof import('node:v8');
  worker_threads: typeof import('node:worker_threads');
}

const loaded: Partial<Modules> = {};

/** Loads one of Node's modules on first use. Together these would take half as long again as the whole package. */
export function nodeModule<Id extends keyof Modules>(id: Id): Modules[Id] {
  loaded[id] ??= requireFrom(process.execPath)(`node:${id}`);
  return loaded[id] as Modules[Id];
}
