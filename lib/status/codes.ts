import { catalogue, type LibraryId } from './catalogue';
import { type Codes, codesAsJson } from './generated/codes';

const tables: { -readonly [Id in LibraryId]?: Codes[Id] } = {};

/** A library's statuses by name. Each table is parsed on first use. */
export function codesOf<Id extends LibraryId>(id: Id): Codes[Id] {
  const table: Codes[Id] = tables[id] ?? Object.freeze(JSON.parse(codesAsJson[id]));
  tables[id] = table;
  return table;
}

/** A 32-bit status as a signed number, or undefined for anything else. 4294967260 is -36 read as unsigned. */
export function asStatus(library: LibraryId, value: unknown): number | undefined {
  if (typeof value !== 'number') return undefined;
  return (value | 0) === value || (catalogue[library].negativeCodes && value >>> 0 === value) ? value | 0 : undefined;
}

/** Whether a value is a status that is no failure in this library. */
export function isSuccess(library: LibraryId, value: unknown): boolean {
  const code = asStatus(library, value);
  return code === 0 || (code !== undefined && code > 0 && catalogue[library].failure === 'negative');
}
