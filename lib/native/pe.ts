// Reads what a Windows program or DLL says about itself, without loading it.
import { type BinaryFile, DamagedFile, peekFile, type Region } from './binary-file';

const MACHINES: Record<number, string> = { 332: 'ia32', 452: 'arm', 34404: 'x64', 43620: 'arm64' };
/** Where the data directories begin in the optional header, by its magic number: PE32 and PE32+. */
const DIRECTORIES_AT: Record<number, number> = { 267: 96, 523: 112 };
const IMPORTS = { directory: 1, width: 20, nameAt: 12 };
const DELAYED_IMPORTS = { directory: 13, width: 32, nameAt: 4 };
const MAX_IMPORTS = 1024;
const MAX_NAME_LENGTH = 260;

export interface PeFile {
  /** In the words of `process.arch`. */
  arch: string;
  /** The DLLs without which it does not load. */
  needed: string[];
  /** The DLLs that are loaded at their first call. */
  delayed: string[];
  /** Their names are cut to eight characters. */
  sections: (Region & { name: string })[];
}

/** Undefined for what is no PE file. Throws for a damaged one. */
export function parsePe(file: BinaryFile): PeFile | undefined {
  const dos = file.readUpTo(0, 64);
  if (dos.length < 64 || dos.toString('latin1', 0, 2) !== 'MZ') return undefined;
  const start = dos.readUInt32LE(60);
  if (file.readUpTo(start, 4).toString('latin1') !== 'PE\0\0') return undefined;
  const header = file.read(start, 24);
  const optional = file.read(start + 24, header.readUInt16LE(20));
  const directories = optional.length < 2 ? undefined : DIRECTORIES_AT[optional.readUInt16LE()];
  if (!directories || optional.length < directories) throw new DamagedFile('damaged: its header is invalid');

  const sections = file.rows(start + 24 + optional.length, header.readUInt16LE(6), 40).map((row) => ({
    name: row.toString('latin1', 0, 8).replace(/\0.*/s, ''),
    address: row.readUInt32LE(12),
    offset: row.readUInt32LE(20),
    // The size in the file is rounded up, and the size in memory may include zeros that the file leaves out.
    size: Math.min(row.readUInt32LE(16), row.readUInt32LE(8) || Infinity),
  }));
  if (sections.some(({ offset, size }) => size > 0 && offset + size > file.size)) throw new DamagedFile('truncated');
  const offsetOf = (address: number) => {
    const section = sections.find((s) => address >= s.address && address < s.address + s.size);
    if (!section) throw new DamagedFile('damaged: an import lies outside its sections');
    return address - section.address + section.offset;
  };

  const imports = ({ directory, width, nameAt }: typeof IMPORTS) => {
    const at = directories + 8 * directory;
    const listed = directory < optional.readUInt32LE(directories - 4) && at + 8 <= optional.length;
    const table = listed ? optional.readUInt32LE(at) : 0;
    const names: string[] = [];
    while (table !== 0) {
      const address = file.read(offsetOf(table) + names.length * width, width).readUInt32LE(nameAt);
      if (address === 0) break;
      const name = file.string(offsetOf(address)).toString('latin1');
      if (!name || name.length > MAX_NAME_LENGTH || names.push(name) > MAX_IMPORTS)
        throw new DamagedFile('damaged: its imports are invalid');
    }
    return names;
  };
  const machine = header.readUInt16LE(4);
  return {
    arch: MACHINES[machine] ?? `PE machine ${machine}`,
    needed: imports(IMPORTS),
    delayed: imports(DELAYED_IMPORTS),
    sections,
  };
}

/** Undefined for a file that is missing, unreadable, damaged or no PE file. */
export const peekPe = (path: string) => peekFile(path, parsePe);
