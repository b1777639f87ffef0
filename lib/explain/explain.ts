import { types } from 'node:util';
import { unknownName } from '../arguments/suggest';
import type { GpuError } from '../errors/gpu-error';
import { isLibraryId, type LibraryId, libraryIds } from '../status/catalogue';
import { identifyLibraryFile } from '../status/library-files';
import type { Clue } from './clue';
import { asUtf8, decode } from './decoder';
import { isErrorLike, partsOf } from './error-chain';
import { LogReader } from './log-reader';
import type { Sighting } from './tally';
import type { ExplainOptions, Finding } from './types';

const kindOf = (value: unknown) =>
  value === null || value === undefined || typeof value === 'number'
    ? String(value)
    : `a value of type ${typeof value}`;

function libraryIn(options: ExplainOptions | undefined): LibraryId | undefined {
  if (options !== undefined && (typeof options !== 'object' || options === null)) {
    throw new TypeError(
      `The options of explain must be an object such as { library: 'cuda' }, but got ${kindOf(options)}`,
    );
  }
  const library: unknown = options?.library;
  if (library === undefined || isLibraryId(library)) return library;
  throw unknownName('library', library, libraryIds);
}

function partsOfInput(input: unknown): (string | GpuError)[] {
  if (typeof input === 'string') return [input];
  if (Number.isInteger(input)) return [String(input)];
  if (types.isAnyArrayBuffer(input)) return [decode(new Uint8Array(input))];
  if (types.isUint8Array(input)) return [decode(input)];
  if (isErrorLike(input)) return partsOf(input);
  throw new TypeError(`explain takes text, bytes, an integer status or an error, but got ${kindOf(input)}`);
}

/** What one of our own errors says in its fields, which beats reading its message. */
function clueOf(error: GpuError): Clue | undefined {
  const { library, code, call, kind, details } = error as GpuError & Record<string, unknown>;
  if (isLibraryId(library) && typeof code === 'number') {
    return { type: 'status', library, code, call: typeof call === 'string' ? call : undefined };
  }
  if (kind !== 'library_not_found') return undefined;
  const file = /[\w.+-]*$/.exec(String((details as { library: string }).library).slice(-255))?.[0] ?? '';
  return { type: 'missing-library', file: identifyLibraryFile(file) ? file : null, hint: error.hint };
}

/** The findings of `explain`, each with its call. */
export function sightingsIn(input: unknown, options?: ExplainOptions): Sighting[] {
  const reader = new LogReader(libraryIn(options), !isErrorLike(input));
  for (const [index, part] of partsOfInput(input).entries()) {
    if (index > 0) reader.write('\n');
    const clue = typeof part === 'string' ? undefined : clueOf(part);
    if (clue) reader.report(clue);
    else reader.write(typeof part === 'string' ? part : part.message);
  }
  return reader.end();
}

/**
 * Finds the GPU statuses and missing libraries in another tool's message, in a whole log, or in an error with its
 * causes and its `stderr`. The likeliest root cause comes first, and each finding comes once. A bare number gives
 * each library that has it.
 *
 * @throws TypeError for input that is no string, integer, bytes or error, and RangeError for an unknown library.
 * @example
 * const [finding] = explain('CUDA error: an illegal memory access was encountered');
 * // { type: 'status', name: 'cudaErrorIllegalAddress', code: 700, fatal: true, hint: '…', line: 1, count: 1, … }
 */
export function explain(textOrError: unknown, options?: ExplainOptions): Finding[] {
  return sightingsIn(textOrError, options).map(({ finding }) => finding);
}

/** `explain` for a stream of any length. `empty` is true where it held nothing but white space. */
export async function explainStream(
  chunks: AsyncIterable<Uint8Array>,
  options?: ExplainOptions,
): Promise<{ findings: Finding[]; empty: boolean }> {
  const reader = new LogReader(libraryIn(options), true);
  const start = new TextDecoder();
  let empty = true;
  for await (const bytes of asUtf8(chunks)) {
    empty &&= !/\S/.test(start.decode(bytes, { stream: true }));
    reader.write(bytes);
  }
  return { findings: reader.end().map(({ finding }) => finding), empty };
}
