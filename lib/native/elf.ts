// Reads what a Linux program or shared library says about itself, without loading it.
import { type BinaryFile, DamagedFile, peekFile, type Region, uint64 } from './binary-file';
import { decodePath } from './file-names';

const MACHINES: Record<number, string> = {
  3: 'ia32',
  21: 'ppc64',
  22: 's390x',
  40: 'arm',
  62: 'x64',
  183: 'arm64',
  243: 'riscv64',
};
const SEGMENT = { load: 1, dynamic: 2, interpreter: 3 };
const TAG = { end: 0, needed: 1, strings: 5, rpath: 15, runpath: 29, defines: 0x6ffffffc, needs: 0x6ffffffe };
const WEAK_VERSION = 2;
// Real files stay far below these limits.
const MAX_DYNAMIC_ENTRIES = 4096;
const MAX_VERSIONS = 1024;
const MAX_NAME_LENGTH = 4096;

/** A symbol version, such as GLIBC_2.34, that a file needs from a library. */
export interface NeededVersion {
  library: string;
  version: string;
  /** The number by which the file's symbols refer to it. */
  index: number;
}

export interface ElfFile {
  /** In the words of `process.arch`. */
  arch: string;
  /** What is wrong with the file. Loading one that is `truncated` kills the process with SIGBUS. */
  damage?: string;
  /** It is started as a process of its own. */
  program: boolean;
  needed: string[];
  rpath: string[];
  runpath: string[];
  neededVersions: NeededVersion[];
  definedVersions: string[];
}

export interface ElfSection extends Region {
  name: string;
  type: number;
  /** The index of a related section, such as the strings of a symbol table. */
  link: number;
}

/** NVIDIA builds for 64-bit little-endian machines only, so of other files the architecture says it all. */
const isReadable = (header: Buffer) => header[4] === 2 && header[5] === 1;

/** Follows a list in which each record has the distance to the next at `nextAt`. */
function* linkedRecords(file: BinaryFile, first: number | undefined, width: number, nextAt: number) {
  for (let offset = first; offset !== undefined; ) {
    const record = file.read(offset, width);
    yield { offset, record };
    const next = record.readUInt32LE(nextAt);
    offset = next === 0 ? undefined : offset + next;
  }
}

function readLinking(file: BinaryFile, header: Buffer): Partial<ElfFile> {
  const segments = file.rows(uint64(header, 32), header.readUInt16LE(56), 56).map((row) => ({
    type: row.readUInt32LE(0),
    offset: uint64(row, 8),
    address: uint64(row, 16),
    size: uint64(row, 32),
  }));
  if (segments.some(({ offset, size }) => size > 0 && offset + size > file.size)) throw new DamagedFile('truncated');
  const dynamic = segments.find(({ type, size }) => type === SEGMENT.dynamic && size > 0);
  if (!dynamic) return {};

  const entries = file
    .rows(dynamic.offset, Math.min(Math.floor(dynamic.size / 16), MAX_DYNAMIC_ENTRIES), 16)
    .map((row) => ({ tag: uint64(row, 0), value: uint64(row, 8) }));
  const end = entries.findIndex(({ tag }) => tag === TAG.end);
  if (end < 0) throw new DamagedFile('damaged: its dynamic section has no end');
  const values = (wanted: number) => entries.slice(0, end).flatMap(({ tag, value }) => (tag === wanted ? [value] : []));
  const offsetOf = (tag: number) => {
    const [address] = values(tag);
    if (address === undefined) return undefined;
    const segment = segments.find(
      (s) => s.type === SEGMENT.load && address >= s.address && address < s.address + s.size,
    );
    if (!segment) throw new DamagedFile('damaged: a table lies outside its segments');
    return address - segment.address + segment.offset;
  };
  const strings = offsetOf(TAG.strings);
  if (strings === undefined) throw new DamagedFile('damaged: it has no string table');
  const text = (at: number) => decodePath(file.string(strings + at));
  const name = (at: number) => {
    const found = text(at);
    if (!found || found.length > MAX_NAME_LENGTH) throw new DamagedFile('damaged: a name is empty or too long');
    return found;
  };
  const folders = (tag: number) => [
    ...new Set(
      values(tag)
        .slice(-1)
        .flatMap((at) => text(at).split(':')),
    ),
  ];

  let versionCount = 0;
  const versionName = (at: number) => {
    if (++versionCount > MAX_VERSIONS) throw new DamagedFile('damaged: it has too many symbol versions');
    return name(at);
  };
  const neededVersions: NeededVersion[] = [];
  for (const need of linkedRecords(file, offsetOf(TAG.needs), 16, 12)) {
    const library = name(need.record.readUInt32LE(4));
    for (const { record } of linkedRecords(file, need.offset + need.record.readUInt32LE(8), 16, 12)) {
      const version = versionName(record.readUInt32LE(8));
      if (!(record.readUInt16LE(4) & WEAK_VERSION))
        neededVersions.push({ library, version, index: record.readUInt16LE(6) });
    }
  }
  return {
    program: segments.some(({ type }) => type === SEGMENT.interpreter),
    needed: values(TAG.needed).map(name),
    rpath: folders(TAG.rpath),
    runpath: folders(TAG.runpath),
    neededVersions,
    definedVersions: Array.from(linkedRecords(file, offsetOf(TAG.defines), 20, 16), ({ offset, record }) =>
      versionName(file.read(offset + record.readUInt32LE(12), 4).readUInt32LE()),
    ),
  };
}

/** Undefined for what is no ELF file. */
export function parseElf(file: BinaryFile): ElfFile | undefined {
  if (file.readUpTo(0, 4).toString('latin1') !== '\x7fELF') return undefined;
  const elf: ElfFile = {
    arch: process.arch,
    program: false,
    needed: [],
    rpath: [],
    runpath: [],
    neededVersions: [],
    definedVersions: [],
  };
  try {
    const header = file.read(0, 64);
    if (![header[4], header[5]].every((byte) => byte === 1 || byte === 2))
      throw new DamagedFile('damaged: its header is invalid');
    const machine = header[5] === 1 ? header.readUInt16LE(18) : header.readUInt16BE(18);
    elf.arch = MACHINES[machine] ?? `ELF machine ${machine}`;
    return isReadable(header) ? { ...elf, ...readLinking(file, header) } : elf;
  } catch (error) {
    if (error instanceof DamagedFile) return { ...elf, damage: error.message };
    throw error;
  }
}

/** Undefined for a file that is missing, unreadable or no ELF file. */
export const peekElf = (path: string) => peekFile(path, parseElf);

/** The sections of an ELF file. The loader does not read their table, so a file can work without one. */
export function elfSections(file: BinaryFile): ElfSection[] {
  const header = file.read(0, 64);
  const count = isReadable(header) ? header.readUInt16LE(60) : 0;
  if (count === 0) return [];
  const rows = file.rows(uint64(header, 40), count, 64);
  const names = rows[header.readUInt16LE(62)];
  if (!names) throw new DamagedFile('damaged: its sections have no names');
  return rows.map((row) => ({
    // No name that matters here is longer.
    name: file
      .readUpTo(uint64(names, 24) + row.readUInt32LE(0), 32)
      .toString('latin1')
      .replace(/\0.*/s, ''),
    type: row.readUInt32LE(4),
    offset: uint64(row, 24),
    size: uint64(row, 32),
    link: row.readUInt32LE(40),
  }));
}
