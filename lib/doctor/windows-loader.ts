// Finds DLLs as Windows does for an addon, without loading them. Node asks for the altered search path, in which the
// folder of the file that is loaded takes the place of the program's.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type PeFile, peekPe } from '../native/pe';
import { fallbackFolders, pathList } from '../native/search-path';
import { setting } from '../native/settings';
import type { Loader, LoadProblems } from './loader';

/** Windows maps the API sets to its own DLLs, and an addon's `node.exe` is the program that loads it. */
const BUILT_IN = /^(api|ext)-ms-|\.exe$/i;

export class WindowsLoader implements Loader {
  readonly pathVariable = 'PATH';
  private readonly files = new Map<string, PeFile | undefined>();
  private readonly windows = setting('SystemRoot') ?? 'C:\\Windows';
  private readonly system = join(this.windows, 'System32');
  private readonly fallbacks = fallbackFolders();
  private readonly searchPath = [
    this.system,
    join(this.windows, 'System'),
    this.windows,
    '.',
    ...pathList('PATH').map((folder) => folder.replaceAll('"', '')),
  ];

  findInFallbackFolders(name: string): string[] {
    return this.fallbacks.map((folder) => join(folder, name)).filter((path) => this.read(path)?.arch === process.arch);
  }

  problemsOf(path: string): LoadProblems {
    const problems: LoadProblems = { missing: [], missingLater: [], outdated: [], names: [] };
    const seen = new Set<string>();
    const folders = [dirname(path), ...this.searchPath];
    const isNew = (name: string) => !BUILT_IN.test(name) && !seen.has(name.toLowerCase());
    const queue = [path];
    for (const next of queue) {
      for (const name of this.read(next)?.needed ?? []) {
        if (!isNew(name)) continue;
        seen.add(name.toLowerCase());
        problems.names.push(name);
        const found = this.find(name, folders);
        if (!found) problems.missing.push(name);
        // The system's own DLLs import much that is optional or redirected.
        else if (dirname(found) !== this.system) queue.push(found);
      }
    }
    const delayed = [...new Set(queue.flatMap((file) => this.read(file)?.delayed ?? []))].filter(isNew);
    problems.names.push(...delayed);
    problems.missingLater = delayed.filter((name) => !this.find(name, folders));
    return problems;
  }

  /** On Windows for Arm, the system's DLLs serve x64 programs too. */
  private find(name: string, folders: string[]): string | undefined {
    const fits = (folder: string) =>
      folder === this.system ? existsSync(join(folder, name)) : this.read(resolve(folder, name))?.arch === process.arch;
    const folder = folders.find(fits);
    return folder && resolve(folder, name);
  }

  private read(path: string): PeFile | undefined {
    if (!this.files.has(path)) this.files.set(path, peekPe(path));
    return this.files.get(path);
  }
}
