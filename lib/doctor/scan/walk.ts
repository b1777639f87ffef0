// Finds the native files under a folder. Links are followed, as pnpm needs, and each place is visited once.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DamagedFile } from '../../native/binary-file';
import { decodePath, encodePath } from '../../native/file-names';
import { NATIVE_NAME, type NativeFile, readNativeFile } from './native-file';

/** A program can have any name, so every other file is opened. Object files and debug symbols are never loaded. */
const NEVER_LOADED = /\.([cm]?[jt]sx?|map|json|md|txt|ya?ml|s?css|html|svg|png|py|[ch](pp)?|cc|o|obj|debug|cubin)$/i;
/** CMake leaves the programs there with which it tried the compiler. */
const COMPILER_TESTS = 'CMakeFiles';
/** What a byte that is not UTF-8 turns into. */
const LOST_BYTE = '\ufffd';

export interface Contents {
  /** By their real paths. */
  files: NativeFile[];
  unreadable: { path: string; why: string }[];
  /** How many files and folders a pattern left out. */
  ignored: number;
}

export const realPath = (path: string) =>
  decodePath(Buffer.from(realpathSync.native(encodePath(path), { encoding: 'buffer' })));

/** `linked` is for an entry whose kind is not known until its real path is looked up. */
function entriesIn(folder: string): { name: string; linked: boolean }[] {
  const entries = readdirSync(encodePath(folder), { withFileTypes: true });
  // A name that is not UTF-8 has to be read as bytes, and Bun does not give those together with the kinds.
  if (entries.some(({ name }) => name.includes(LOST_BYTE)))
    return readdirSync(encodePath(folder), 'buffer').map((name) => ({
      name: decodePath(Buffer.from(name)),
      linked: true,
    }));
  return entries
    .filter((entry) => !entry.isFile() || !NEVER_LOADED.test(entry.name))
    .map((entry) => ({ name: entry.name, linked: !entry.isFile() && !entry.isDirectory() }));
}

const isNeverLoaded = (path: string, real: string) =>
  NEVER_LOADED.test(path) && !statSync(encodePath(real)).isDirectory();

export function walk(root: string, isIgnored: (path: string) => boolean): Contents {
  const contents: Contents = { files: [], unreadable: [], ignored: 0 };
  const visited = new Set<string>();
  const pending = [{ path: root, linked: false }];

  function visit(path: string, real: string): void {
    if (statSync(encodePath(real)).isDirectory()) {
      for (const { name, linked } of entriesIn(real))
        if (name !== COMPILER_TESTS) pending.push({ path: join(real, name), linked });
      return;
    }
    const file = readNativeFile(real, path === root || NATIVE_NAME.test(path) || NATIVE_NAME.test(real));
    if (file) contents.files.push(file);
    if (file?.damage) contents.unreadable.push({ path: real, why: file.damage });
  }

  for (const { path, linked } of pending) {
    try {
      if (path !== root && isIgnored(path)) {
        contents.ignored++;
        continue;
      }
      const real = linked ? realPath(path) : path;
      if (visited.has(real) || (linked && (isIgnored(real) || isNeverLoaded(path, real)))) continue;
      visited.add(real);
      visit(path, real);
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (!code && !(error instanceof DamagedFile)) throw error;
      // A link that leads nowhere hides nothing, unless it was meant to be a library. Bun gives the same error
      // for a name that is not UTF-8.
      const leadsNowhere = (code === 'ENOENT' || code === 'ELOOP') && !path.includes(LOST_BYTE);
      if (!leadsNowhere || NATIVE_NAME.test(path)) contents.unreadable.push({ path, why: code ?? message });
    }
  }
  const byPath = (a: { path: string }, b: { path: string }) => (a.path < b.path ? -1 : 1);
  contents.files.sort(byPath);
  contents.unreadable.sort(byPath);
  return contents;
}
