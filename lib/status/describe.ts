import type { LibraryId } from './catalogue';
import { asStatus, codesOf, isSuccess } from './codes';
import { adviceAsJson, adviceStrings } from './generated/advice';
import { texts } from './generated/texts';
import type { Advice, StatusInfo } from './types';

export const UNKNOWN_NAME = 'UNKNOWN_STATUS';

/** What a loaded library says about a code. */
export interface VendorStrings {
  readonly name?: string | undefined;
  readonly text?: string | undefined;
}

interface Index {
  readonly names: Map<number, string>;
  readonly codes: Map<string, number>;
  readonly advice: Record<number, Advice>;
}

const indexes = new Map<LibraryId, Index>();

function indexOf(library: LibraryId): Index {
  let index = indexes.get(library);
  if (!index) {
    // Reversed, so that the first of several names for a code is the one that stays.
    const entries = Object.entries<number>(codesOf(library)).reverse();
    index = {
      names: new Map(entries.map(([name, code]) => [code, name])),
      codes: new Map(entries.map(([name, code]) => [name.toLowerCase(), code])),
      advice: JSON.parse(adviceAsJson[library], (_, value) =>
        typeof value === 'number' ? adviceStrings[value] : value,
      ),
    };
    indexes.set(library, index);
  }
  return index;
}

/** The code of a status name in any letter case. */
export function codeOf(library: LibraryId, name: string): number | undefined {
  return indexOf(library).codes.get(name.trim().toLowerCase());
}

/** The code of a status as people give it: a number, a numeral or a name. */
export function readStatus(library: LibraryId, status: number | string): number | undefined {
  if (typeof status !== 'string') return asStatus(library, status);
  return /^\s*-?\d+\s*$/.test(status) ? asStatus(library, Number(status)) : codeOf(library, status);
}

/** The main name of a code, success included. */
export function nameOf(library: LibraryId, code: number): string | undefined {
  return indexOf(library).names.get(code);
}

/** The text that the vendor's library gave for a code when the tables were generated. */
export function vendorTextOf(library: LibraryId, code: number): string | undefined {
  return texts[library]?.[code];
}

/** A function's name without the suffixes of its ABI versions: `cuMemAlloc_v2` is `cuMemAlloc`. */
export function baseCallName(call: string): string {
  return call.includes('_') ? call.replace(/(_v\d+|_ptds|_ptsz)+$/, '') : call;
}

function adviceFor(library: LibraryId, code: number | undefined): Advice | undefined {
  return code === undefined ? undefined : indexOf(library).advice[code];
}

/** What any nonzero code means, known or not. The loaded library's strings come before the table's. */
export function interpret(library: LibraryId, code: number, call?: string, vendor?: VendorStrings): StatusInfo {
  // An older library may number a known name differently, as cuDNN 8 does.
  const advice =
    adviceFor(library, code) ?? adviceFor(library, vendor?.name ? codeOf(library, vendor.name) : undefined);
  const calls = advice?.calls;
  const base = calls && call && baseCallName(call);
  return {
    library,
    code,
    name: nameOf(library, code) ?? vendor?.name ?? UNKNOWN_NAME,
    description: vendor?.text ?? vendorTextOf(library, code) ?? advice?.description ?? 'unrecognized status code',
    category: advice?.category ?? 'unknown',
    fatal: advice?.fatal ?? false,
    hint:
      (base && Object.hasOwn(calls, base) ? calls[base] : advice?.hint) ??
      `gpu-errors has no advice for ${library} status ${code}. Check that the number is a status of this library ` +
        "and that the binding declares an int return type. If so, look it up in your version's header, and do not " +
        'assume that the context is still usable.',
  };
}

/** What the tables say about a failure, by code or name. Undefined for success and for what is unknown. */
export function describeStatus(library: LibraryId, status: number | string): StatusInfo | undefined {
  const code = typeof status === 'string' ? codeOf(library, status) : status;
  return code !== undefined && !isSuccess(library, code) && nameOf(library, code)
    ? interpret(library, code)
    : undefined;
}
