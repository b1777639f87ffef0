// Finds libraries as Linux's dynamic loader would, without loading them.

import { dirname, join, resolve } from 'node:path';
import { type ElfFile, peekElf } from '../native/elf';
import { fallbackFolders, pathList } from '../native/search-path';
import { nodeModule } from '../node-modules';

const MULTIARCH = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-linux-gnu`;
const DEFAULT_FOLDERS = [`/lib/${MULTIARCH}`, `/usr/lib/${MULTIARCH}`, '/lib64', '/usr/lib64', '/lib', '/usr/lib'];

function cachedPaths(): string[] {
  const { spawnSync } = nodeModule('child_process');
  const env = { PATH: `/sbin:/usr/sbin:${process.env.PATH}` };
  const { stdout } = spawnSync('ldconfig', ['-p'], { env, encoding: 'utf8', timeout: 10_000, maxBuffer: 2 ** 26 });
  return [...(stdout ?? '').matchAll(/ => (.+)/g)].map(([, path = '']) => path);
}

export class Loader {
  private readonly files = new Map<string, ElfFile | undefined>();
  private readonly cache = cachedPaths();
  private readonly libraryPath = pathList('LD_LIBRARY_PATH');
  private readonly fallbacks = fallbackFolders();

  /** The files that `name` can mean, the one that the loader takes first. */
  findAll(name: string, rpath: string[] = [], runpath: string[] = []): string[] {
    const inside = (folders: string[]) => folders.map((folder) => resolve(folder, name));
    const cached = this.cache.filter((path) => path.endsWith(`/${name}`));
    const paths = [...inside([...rpath, ...this.libraryPath, ...runpath]), ...cached, ...inside(DEFAULT_FOLDERS)];
    return paths.filter((path) => this.read(path)?.arch === process.arch);
  }

  /** Copies of `name` in the fallback folders, which this package finds and the loader may not. */
  findInFallbackFolders(name: string): string[] {
    return this.fallbacks.map((folder) => join(folder, name)).filter((path) => this.read(path)?.arch === process.arch);
  }

  /** What a file needs, directly or through other libraries, and the loader cannot find. */
  missingFor(path: string): string[] {
    const missing: string[] = [];
    // Breadth first and each name once, as the loader does it. An RPATH is inherited, and a RUNPATH is not.
    const seen = new Set<string>();
    const queue = [{ path, inherited: [] as string[] }];
    for (const next of queue) {
      const file = this.read(next.path);
      if (!file) continue;
      const expand = (folders: string[]) =>
        folders.map((folder) => folder.replace(/\$ORIGIN|\$\{ORIGIN\}/g, () => dirname(next.path)));
      const ignoresRpath = file.runpath.length > 0;
      const inherited = [...(ignoresRpath ? [] : expand(file.rpath)), ...next.inherited];
      for (const name of file.needed.filter((needed) => !seen.has(needed))) {
        seen.add(name);
        const [found] = this.findAll(name, ignoresRpath ? [] : inherited, expand(file.runpath));
        if (found) queue.push({ path: found, inherited });
        else missing.push(name);
      }
    }
    return missing;
  }

  read(path: string): ElfFile | undefined {
    if (!this.files.has(path)) this.files.set(path, peekElf(path));
    return this.files.get(path);
  }
}
