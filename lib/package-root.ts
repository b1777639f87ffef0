// Where this package's own files are. A bundler moves the code away from them, so the answer is always verified.
import { readFileSync, realpathSync } from 'node:fs';
import { Module } from 'node:module';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { name, version } from '../package.json';

export const packageVersion: string = version;

/** The code of the error for a package that was bundled, and is not installed where the bundle runs. */
export const BUNDLED = 'ERR_GPU_ERRORS_BUNDLED';

function locateThisFile(): string {
  try {
    return typeof __filename === 'string' ? __filename : fileURLToPath(import.meta.url);
  } catch {
    // webpack writes in the address that the file had when it was bundled, which may be no path on this system.
    return process.execPath;
  }
}

const thisFile = locateThisFile();

/** The package's folder unless it was bundled. This file sits directly in lib/, and its build directly in dist/. */
export const unbundledRoot = dirname(dirname(thisFile));

/** A `require` that an ES module has too. webpack would replace a plain mention of createRequire with `undefined`. */
export const requireFrom = (file: string): NodeJS.Require => Reflect.get(Module, 'createRequire')(resolve(file));

/** The working folder is left out on purpose: whoever controls it must not choose the code that runs. */
function* candidates(): Generator<string> {
  yield unbundledRoot;
  for (const file of [thisFile, process.argv[1], process.execPath]) {
    if (!file || !isAbsolute(file)) continue;
    for (const folder of requireFrom(file).resolve.paths(name) ?? []) yield join(folder, name);
  }
}

/** File tracers such as @vercel/nft and Turbopack copy the files that they see named like this. */
function nameFilesForTracers(): void {
  if (typeof __dirname !== 'string') return;
  join(__dirname, '../dist/child.js');
  join(__dirname, '../prebuilds');
  join(__dirname, '../build/Release/gpu_errors.node');
  join(__dirname, '../build/Release/gpu_errors_mock.so');
  join(__dirname, '../build/Release/gpu_errors_mock.dll');
  join(__dirname, '../build/Release/gpu_errors_mock.dylib');
}

let found: string | undefined;

/** The folder of an installed copy of this version. Throws where there is none. */
export function packageRoot(): string {
  if (found) return found;
  nameFilesForTracers();
  let unreadable: unknown;
  let other = '';
  for (const folder of candidates()) {
    try {
      const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
      if (manifest.name !== name) continue;
      if (manifest.version === version) {
        found = realpathSync(folder);
        return found;
      }
      other ||= ` (${folder} is version ${manifest.version})`;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (!(error instanceof SyntaxError) && code !== 'ENOENT' && code !== 'ENOTDIR') unreadable ??= error;
    }
  }
  const message = `${name} ${version} was bundled into the application, and is not installed beside it${other}`;
  throw unreadable ?? Object.assign(new Error(message), { code: BUNDLED });
}
