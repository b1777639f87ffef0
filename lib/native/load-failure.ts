// Why a library did not load. The loader says "no such file" for several things that are not that.
import { accessSync, constants, lstatSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { peekElf } from './elf';
import { errorFrom } from './file-errors';
import { pathList } from './search-path';

/** One place that was tried in vain. `broken` means that a file is there and cannot be used. */
export interface Attempt {
  path: string;
  reason: string;
  broken: boolean;
}

/** Gives the file that the loader missed, which may be one that the library needs. */
export const NO_SUCH_FILE =
  /^(?:Error loading shared library )?(.+?): (?:cannot open shared object file: )?No such file/;

function whatIsWrongWith(file: string): string | undefined {
  const code = errorFrom(() => accessSync(file, constants.R_OK));
  if (code) return code === 'EACCES' ? 'this user may not read it' : 'it is a link that leads nowhere';
  const arch = peekElf(file)?.arch ?? process.arch;
  if (arch === process.arch) return undefined;
  return `it is built for another architecture (${arch}; this process is ${process.arch})`;
}

export function explainFailure(path: string, said: string): Attempt {
  const folders = pathList(process.platform === 'win32' ? 'PATH' : 'LD_LIBRARY_PATH');
  // A closed folder on the search path says nothing of what is in it, but one that was named is the cause.
  const isThere = (place: string) =>
    [undefined, place === path && 'EACCES'].includes(errorFrom(() => lstatSync(place)));
  const file = (isAbsolute(path) ? [path] : folders.map((folder) => join(folder, path))).find(isThere);
  const own = `${file ?? path}: `;
  const reason = (file && whatIsWrongWith(file)) ?? (said.startsWith(own) ? said.slice(own.length) : said);
  const foundByLoader = process.platform === 'linux' && !isAbsolute(path) && !said.includes('No such file');
  const lacksDependency = (NO_SUCH_FILE.exec(said)?.[1] ?? path) !== path;
  return { path: file ?? path, reason, broken: file !== undefined || foundByLoader || lacksDependency };
}
