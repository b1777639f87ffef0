// Finds the addon's file by node-gyp-build's rules. That package is used by the install script only, because it cannot
// be bundled into an ES module, and a file tracer does not follow a dependency that is loaded in any other way.
import { accessSync, existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { packageRoot } from '../package-root';
import { unpacked } from './asar';
import { errorFrom } from './file-errors';
import { setting } from './settings';

function addonIn(folder: string): string | undefined {
  if (!existsSync(folder)) return undefined;
  const fits = (name: string) => !name.includes('.glibc.') || !isMusl();
  const name = readdirSync(folder).find((file) => file.endsWith('.node') && fits(file));
  return name && join(folder, name);
}

const isMusl = () => errorFrom(() => accessSync('/etc/alpine-release')) === undefined;

/** The addon that was compiled here, or else the prebuild for this machine. Throws where there is neither. */
export function findAddonFile(): string {
  const root = setting('GPU_ERRORS_PREBUILD') ?? packageRoot();
  const target = `${process.platform}-${process.arch}`;
  const compiled = setting('PREBUILDS_ONLY') ? [] : ['build/Release', 'build/Debug'];
  for (const folder of [...compiled, `prebuilds/${target}`]) {
    const file = addonIn(unpacked(resolve(root, folder)));
    if (file) return file;
  }
  throw new Error(`No native build was found for ${target} in ${root}`);
}
