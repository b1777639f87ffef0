import { requireFrom } from '../package-root';
import { findAddonFile } from './addon-file';
import type { Addon, ErrorFactory } from './bindings';

const ATTACH = Symbol.for('gpu-errors.attach');

let knownPath: string | undefined;
let loaded: { addon: Addon; path: string } | { failure: unknown } | undefined;

/** Hands `factory` to an addon that called gpu_errors::Install. False for any other value. */
export function installFactory(addon: unknown, factory: ErrorFactory): boolean {
  const install = (addon as Record<symbol, unknown> | undefined)?.[ATTACH];
  if (typeof install !== 'function') return false;
  install(factory);
  return true;
}

/** The file of the addon for this machine. Throws where there is none. */
export function addonPath(): string {
  knownPath ??= findAddonFile();
  return knownPath;
}

/** For a child process, which takes the file that its parent found and so needs nothing else of the package. */
export function useAddonAt(path: string): void {
  knownPath = path;
}

/** Loads the addon once, or with `retry` until it works. A failure is returned, because most of the package goes on. */
export function loadAddon(retry = false) {
  if (!loaded || (retry && 'failure' in loaded)) {
    try {
      const path = addonPath();
      loaded = { addon: requireFrom(path)(path) as Addon, path };
    } catch (failure) {
      loaded = { failure };
    }
  }
  return loaded;
}

/** Undefined where the addon cannot be loaded, which none of their callers needs to fail for. */
export function processBindings(): Addon['process'] | undefined {
  const loaded = loadAddon();
  return 'addon' in loaded ? loaded.addon.process : undefined;
}
