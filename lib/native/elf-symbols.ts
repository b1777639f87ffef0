// The dynamic symbols of an ELF file.
import type { BinaryFile } from './binary-file';
import { elfSections } from './elf';

const SECTION = { symbols: 11, versions: 0x6fffffff };
const SYMBOL_BYTES = 24;
const GLOBAL = 1;
const MAX_TABLE_BYTES = 2 ** 24;
/** Longer names are those of C++ templates, which no GPU library's interface has. */
const MAX_NAME_BYTES = 128;

export interface ElfSymbols {
  defined: Set<string>;
  /** What the file cannot do without. `version` is the `index` of one of its needed versions, or below 2 for none. */
  wanted: { name: string; version: number }[];
}

/** Undefined where the file does not list its symbols in a section, or the table is beyond reason. */
export function elfSymbols(file: BinaryFile): ElfSymbols | undefined {
  const sections = elfSections(file);
  const symbolSection = sections.find(({ type }) => type === SECTION.symbols);
  const [table, names, versions] = [
    symbolSection,
    sections[symbolSection?.link ?? -1],
    sections.find(({ type }) => type === SECTION.versions),
  ].map((section) =>
    section && section.size <= MAX_TABLE_BYTES ? file.read(section.offset, section.size) : undefined,
  );
  if (!table || !names) return undefined;

  const symbols: ElfSymbols = { defined: new Set(), wanted: [] };
  for (let index = 1; (index + 1) * SYMBOL_BYTES <= table.length; index++) {
    const at = index * SYMBOL_BYTES;
    const start = table.readUInt32LE(at);
    const length = names.subarray(start, start + MAX_NAME_BYTES).indexOf(0);
    if (length <= 0) continue;
    const name = names.toString('latin1', start, start + length);
    const version = versions && 2 * index + 2 <= versions.length ? versions.readUInt16LE(2 * index) & 0x7fff : 0;
    if (table.readUInt16LE(at + 6) !== 0) symbols.defined.add(name);
    else if (table.readUInt8(at + 4) >> 4 === GLOBAL) symbols.wanted.push({ name, version });
  }
  return symbols;
}
