// Finds libraries as Linux's dynamic loader would, without loading them.

import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type ElfFile, peekElf } from '../native/elf';
import { encodePath } from '../native/file-names';
import { fallbackFolders, pathList } from '../native/search-path';
import { nodeModule } from '../node-modules';
import type { Loader, LoadProblems } from './loader';
import { type Linked, SymbolCheck } from './symbols';
import { textOf } from './text-file';

const MULTIARCH = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-linux-gnu`;
const DEFAULT_FOLDERS = [`/lib/${MULTIARCH}`, `/usr/lib/${MULTIARCH}`, '/lib64', '/usr/lib64', '/lib', '/usr/lib'];

function cachedPaths(): string[] {
  const { spawnSync } = nodeModule('child_process');
  const env = { PATH: `/sbin:/usr/sbin:${process.env.PATH}` };
  const { stdout } = spawnSync('ldconfig', ['-p'], { env, encoding: 'utf8', timeout: 10_000, maxBuffer: 2 ** 26 });
  return [...(stdout ?? '').matchAll(/ => (.+)/g)].map(([, path = '']) => path);
}

/** The C and C++ runtimes that this process has. An addon gets these, whatever its own search path holds. */
function loadedRuntimes(): Map<string, string> {
  const maps = textOf('/proc/self/maps') ?? '';
  const paths = maps.match(/\/.*\/lib(c|m|stdc\+\+|gcc_s)\.so\.[\d.]+$/gm) ?? [];
  return new Map(paths.map((path) => [basename(path).replace(/(\.so\.\d+).*/, '$1'), path]));
}

export class LinuxLoader implements Loader {
  readonly pathVariable = 'LD_LIBRARY_PATH';
  private readonly files = new Map<string, ElfFile | undefined>();
  private readonly cache = cachedPaths();
  private readonly libraryPath = pathList('LD_LIBRARY_PATH');
  private readonly fallbacks = fallbackFolders();
  private readonly loaded = loadedRuntimes();
  private readonly symbols = new SymbolCheck();

  /** The files that `name` can mean, the one that the loader takes first. */
  findAll(name: string, rpath: string[] = [], runpath: string[] = []): string[] {
    const inside = (folders: string[]) => folders.map((folder) => resolve(folder, name));
    const cached = this.cache.filter((path) => path.endsWith(`/${name}`));
    const paths = [...inside([...rpath, ...this.libraryPath, ...runpath]), ...cached, ...inside(DEFAULT_FOLDERS)];
    return paths.filter((path) => this.read(path)?.arch === process.arch);
  }

  findInFallbackFolders(name: string): string[] {
    return this.fallbacks.map((folder) => join(folder, name)).filter((path) => this.read(path)?.arch === process.arch);
  }

  /** `inNode` is for a file that is known to be loaded into Node, as an addon or an OpenCL driver is. */
  problemsOf(path: string, inNode = path.endsWith('.node')): LoadProblems {
    const alone = this.problemsWith(path, inNode ? this.loaded : new Map());
    if (inNode || alone.outdated.length === 0 || this.read(path)?.program) return alone;
    // A library may be for a program beside it or for an addon, and one host in which it works is enough.
    const hosted = this.problemsWith(path, this.loaded);
    return hosted.outdated.length < alone.outdated.length ? hosted : alone;
  }

  private problemsWith(path: string, loaded: Map<string, string>): LoadProblems {
    // Breadth first and each name once, as the loader does it. An RPATH is inherited, and a RUNPATH is not.
    const found = new Map<string, Linked | undefined>();
    const file = this.read(path);
    const queue = file ? [{ path, file, inherited: [] as string[] }] : [];
    for (const next of queue) {
      const expand = (folders: string[]) =>
        folders
          .map((folder) => folder.replace(/\$ORIGIN|\$\{ORIGIN\}/g, () => dirname(next.path)))
          .filter((folder) => existsSync(encodePath(folder || '.')));
      const ignoresRpath = next.file.runpath.length > 0;
      const inherited = [...(ignoresRpath ? [] : expand(next.file.rpath)), ...next.inherited];
      const runpath = expand(next.file.runpath);
      for (const name of next.file.needed) {
        if (found.has(name)) continue;
        const place = loaded.get(name) ?? this.findAll(name, ignoresRpath ? [] : inherited, runpath)[0];
        const library = place === undefined ? undefined : this.read(place);
        const linked = place && library ? { path: place, file: library, inherited } : undefined;
        found.set(name, linked);
        if (linked) queue.push(linked);
      }
    }
    const names = [...found.keys()];
    const missing = names.filter((name) => !found.get(name));
    // A file for musl, Android or a BSD asks for another C library, and its symbol versions mean something else.
    const foreign = missing.some((name) => /^libc\.(so|musl)/.test(name));
    return { names, missing, missingLater: [], outdated: foreign ? [] : this.symbols.outdated(queue, found) };
  }

  read(path: string): ElfFile | undefined {
    if (!this.files.has(path)) this.files.set(path, peekElf(path));
    return this.files.get(path);
  }
}
