// Tells what a file is by its first bytes, and reads what the scan needs of it.
import { basename } from 'node:path';
import { type BinaryFile, DamagedFile, withFile } from '../../native/binary-file';
import { elfSections, parseElf } from '../../native/elf';
import { parsePe } from '../../native/pe';
import { isFatBinary, type ModuleGroup, readFatBinary } from './fat-binary';

/** The names that promise a native file. */
export const NATIVE_NAME = /\.(node|dll|exe|fatbin|so(\.\d+)*)$/i;

const MACH_O = /^(c[ef]faedfe|feedfac[ef]|cafebab[ef])/;
const LINKER_SCRIPT = /\b(INPUT|GROUP|OUTPUT_FORMAT)\s*\(/;
const LFS_POINTER = 'version https://git-lfs';

export interface NativeFile {
  path: string;
  /** In the words of `process.platform` and `process.arch`. A bare fat binary has neither. */
  platform?: 'linux' | 'win32' | 'darwin';
  arch?: string;
  /** The libraries that it names. */
  needed: string[];
  modules: ModuleGroup[];
  /** Why its GPU code could not be listed. The rest of the file was read. */
  damage?: string;
}

function gpuCode(read: () => ModuleGroup[]): Pick<NativeFile, 'modules' | 'damage'> {
  try {
    return { modules: read() };
  } catch (error) {
    if (error instanceof DamagedFile) return { modules: [], damage: error.message };
    throw error;
  }
}

function parse(path: string, file: BinaryFile, expected: boolean): NativeFile | undefined {
  const inSection = (name: string, sections: { name: string; offset: number; size: number }[]) => {
    const section = sections.find((candidate) => candidate.name === name);
    return section ? readFatBinary(file, section) : [];
  };
  const elf = parseElf(file);
  if (elf?.damage) throw new DamagedFile(elf.damage);
  if (elf) {
    const code = gpuCode(() => inSection('.nv_fatbin', elfSections(file)));
    return { path, platform: 'linux', arch: elf.arch, needed: elf.needed, ...code };
  }
  const pe = parsePe(file);
  if (pe) {
    const code = gpuCode(() => inSection('.nv_fatb', pe.sections));
    return { path, platform: 'win32', arch: pe.arch, needed: [...pe.needed, ...pe.delayed], ...code };
  }
  const start = file.readUpTo(0, 1024);
  if (isFatBinary(start)) return { path, needed: [], modules: readFatBinary(file, { offset: 0, size: file.size }) };
  if (!expected) return undefined;
  if (MACH_O.test(start.toString('hex', 0, 4))) return { path, platform: 'darwin', needed: [], modules: [] };

  const text = start.toString('latin1');
  if (basename(path).endsWith('.so') && LINKER_SCRIPT.test(text)) return undefined;
  if (text.startsWith(LFS_POINTER)) throw new DamagedFile('a Git LFS pointer');
  if (text.startsWith('MZ')) throw new DamagedFile('damaged: it has no PE header');
  throw new DamagedFile(file.size === 0 ? 'empty' : 'not a native file');
}

/**
 * Undefined for a file that is not native. Throws for one that is unreadable or damaged, or that is `expected` to be
 * native and is not.
 */
export function readNativeFile(path: string, expected: boolean): NativeFile | undefined {
  const read = withFile(path, (file) => ({ native: parse(path, file, expected) }));
  if (!read && expected) throw new DamagedFile('not a regular file');
  return read?.native;
}
