// Which package a file belongs to, and which files are builds of the same thing.
import { basename, dirname, join, sep } from 'node:path';
import { peekFile } from '../../native/binary-file';

const MAX_MANIFEST_BYTES = 2 ** 22;

/** The words by which the names of a package's builds differ, as in linux-x64-cuda-ext or addon_cu12. */
const VARIANT =
  /^(linux|win(32|dows)?|x64|x86|amd64|arm64|aarch64|gnu|glibc|musl|msvc|gpu|ext|fallback|tensorrt|(cuda|cu|sm|v)?\d*)$/;

export interface Package {
  /** The folder stands in for the name of what has none. */
  name: string;
  version?: string;
}

export const labelOf = ({ name, version }: Package) => (version ? `${name}@${version}` : name);

function manifestIn(folder: string): Package | undefined {
  return peekFile(join(folder, 'package.json'), (file) => {
    const { name, version } = JSON.parse(file.readUpTo(0, MAX_MANIFEST_BYTES).toString().trim());
    return typeof name === 'string' ? { name, ...(typeof version === 'string' && { version }) } : undefined;
  });
}

export function packageOf(file: string): Package {
  for (
    let folder = dirname(file);
    folder !== dirname(folder) && basename(folder) !== 'node_modules';
    folder = dirname(folder)
  ) {
    const manifest = manifestIn(folder);
    if (manifest) return manifest;
  }
  return { name: /.*node_modules\/((?:@[^/]+\/)?[^/]+)\//.exec(file.replaceAll(sep, '/'))?.[1] ?? dirname(file) };
}

const withoutVariant = (name: string) =>
  name
    .toLowerCase()
    .split(/[-_./\\]/)
    .filter((word) => !VARIANT.test(word))
    .join('-');

/** Equal for two files that do the same job in one release of a package, though they may be installed separately. */
export const roleOf = (file: string, { name, version }: Package) =>
  [withoutVariant(name), version, withoutVariant(basename(file))].join(' ');
