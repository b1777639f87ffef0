// Opens one library file. Installed from separate wheels, cuSPARSE does not find nvJitLink unless that is loaded first.
import { isAbsolute, join } from 'node:path';
import type { Addon, LibraryHandle } from './bindings';
import { NO_SUCH_FILE } from './load-failure';
import { peekPe } from './pe';
import { fallbackFolders, pathList } from './search-path';

/** Linux's loader names the library that it misses. Windows does not, so there the file's imports are read. */
function suspects(path: string, reason: string): string[] {
  if (process.platform !== 'win32') return NO_SUCH_FILE.exec(reason)?.slice(1) ?? [];
  const places = isAbsolute(path) ? [path] : pathList('PATH').map((folder) => join(folder, path));
  return places.flatMap((place) => peekPe(place)?.needed ?? []);
}

/** The handle, or the loader's reason. */
export function openFile({ library }: Addon, path: string): LibraryHandle | string {
  const result = library.open(path);
  if (typeof result !== 'string') return result;
  const jitLink = suspects(path, result).find((name) => /^(lib)?nvJitLink/i.test(name));
  const found = jitLink && fallbackFolders().some((folder) => typeof library.open(join(folder, jitLink)) !== 'string');
  return found ? library.open(path) : result;
}
