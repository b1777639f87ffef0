// How the mock takes the place of the real libraries. Every entry point hands this to the resolver, because a variable
// or another thread can put a process on the mock without an import of gpu-errors/mock.

import { dirname, join } from 'node:path';
import { loadAddon } from '../native/addon';
import type { LibraryHandle } from '../native/bindings';
import type { Override } from '../native/resolver';
import { setting } from '../native/settings';
import { nodeModule } from '../node-modules';
import { mockLibraries } from './generated/files';
import { currentState, isMocked, overridden } from './state';

const EXTENSIONS: Partial<Record<NodeJS.Platform, string>> = { win32: 'dll', darwin: 'dylib' };

/** The end of the path that stands for each library in the no-driver scenario. */
export const ABSENT_FILE = 'absent-in-the-mock-scenario-no-driver';

/** The mock library, which is built and shipped beside the addon. */
export function mockLibraryPath(): string | undefined {
  const loaded = loadAddon();
  if ('failure' in loaded) return undefined;
  return join(dirname(loaded.path), `gpu_errors_mock.${EXTENSIONS[process.platform] ?? 'so'}`);
}

let lookup: { handle: LibraryHandle | undefined; loadCount: number } | undefined;

export const mockOverride: Override = {
  pathOf(id) {
    if (!overridden.includes(id)) return undefined;
    const mocked = currentState()?.overrides.get(id);
    if (mocked) return mocked.path;
    return setting('GPU_ERRORS_MOCK')?.toLowerCase() === 'always' ? mockLibraryPath() : undefined;
  },

  isActive: isMocked,

  // A child process gets the no-driver scenario through the libraries' variables, which its user did not set.
  owns: (path) => path.endsWith(ABSENT_FILE),

  // The mock counts the statuses that it has returned and no check has taken. Any thread may have loaded it.
  sourceOf({ library }, id, code) {
    if (!(mockLibraries as readonly string[]).includes(id)) return undefined;
    if (!lookup?.handle) {
      const loadCount = library.loadCount();
      if (loadCount < 0 || loadCount !== lookup?.loadCount)
        lookup = { handle: library.findLoaded(mockLibraryPath() ?? ''), loadCount };
    }
    const { handle } = lookup;
    return handle && library.controlMock(handle, `take-status?library=${id}&status=${code}`) ? handle : undefined;
  },

  // An earlier jest file, whose realm has gone, may have left its faults in the mock.
  beforeUse({ addon, handle, mock }) {
    if (mock && !currentState()?.latest && nodeModule('worker_threads').isMainThread)
      addon.library.controlMock(handle, 'restore-if-active');
  },
};
