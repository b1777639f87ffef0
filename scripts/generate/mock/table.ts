// The one table of the mock's functions: the vendors' exports and prototypes, joined with the written traits.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { baseCallName } from '../../../lib/status/describe';
import vendor from '../../vendor';
import { Declarations, preprocess } from './declarations';
import { type LibraryTraits, libraries, type Release, STRUCTS, words } from './traits';

export interface Signature {
  /** `status` where the result is one, and `errcode` where the last parameter receives it. */
  fails: 'status' | 'errcode' | undefined;
  result: string;
  types: string[];
  /** The parameters that give an allocation's size, and the one that names a device, by position. */
  size: number[];
  device?: { position: number; type: string };
}

export interface Export {
  symbol: string;
  /** The name of its function. */
  name: string;
  /** Absent where no header here declares it. */
  signature?: Signature;
  /** The symbol whose simulator serves this one. */
  simulator?: string;
  /** The first CUDA version for which cuGetProcAddress gives this symbol. */
  since?: number;
  release: Release;
}

export interface MockFunction {
  name: string;
  canFail: boolean;
  traits: string[];
}

export interface Library {
  id: keyof typeof libraries;
  files: string[];
  functions: MockFunction[];
  exports: Export[];
}

/** The structs that the signatures name, with their bodies. */
export const structs = new Map<string, string>();

const unthreaded = (symbol: string) => symbol.replace(/_pt(ds|sz)$/, '');

function exportsOf(file: string): string[] {
  const listing = execFileSync('nm', ['--dynamic', '--defined-only', file], { encoding: 'utf8', maxBuffer: 2 ** 26 });
  return [...listing.matchAll(/ T (\w+)/g)].map(([, symbol = '']) => symbol);
}

function signatureOf(symbol: string, traits: LibraryTraits, declared: Declarations, { suffix = '' }: Release) {
  const prototype = declared.prototypes.get(symbol) ?? declared.prototypes.get(unthreaded(symbol));
  if (!prototype) return undefined;
  const structName = (name: string) => {
    if (!words(STRUCTS).includes(name)) return undefined;
    const layout = declared.layout(name);
    const unique = (structs.get(name) ?? layout) === layout ? name : name + suffix;
    if (!structs.has(unique)) structs.set(unique, layout);
    return unique;
  };
  const { parameters } = prototype;
  const position = parameters.findIndex(({ text }) => traits.device?.test(text));
  const hasErrcode = parameters.at(-1)?.name === 'errcode_ret';
  return {
    fails: prototype.result === traits.status ? 'status' : hasErrcode ? 'errcode' : undefined,
    result: declared.reduce(prototype.result, structName),
    types: parameters.map(({ type }) => declared.reduce(type, structName)),
    size: words(traits.allocates?.[baseCallName(symbol)]).map((size) =>
      parameters.findIndex(({ name }) => name === size),
    ),
    device: position < 0 ? undefined : { position, type: parameters[position]?.type.trim() ?? '' },
  } satisfies Signature;
}

/** The headers of function pointer types have one for each version of a function, in the order of its symbols. */
function addVersions(exports: Export[]): void {
  const [folder = ''] = vendor.includeDirs;
  const files = readdirSync(folder).filter((file) => file.endsWith('Typedefs.h'));
  const header = files.map((file) => readFileSync(join(folder, file), 'utf8')).join('\n');
  const versions = new Map<string, Set<number>>();
  for (const [, name = '', version] of header.matchAll(/\*PFN_(\w+?)_v(\d+)\)/g))
    versions.set(name, (versions.get(name) ?? new Set()).add(Number(version)));
  for (const name of new Set(exports.map((entry) => entry.name))) {
    const ascending = [...(versions.get(name) ?? [])].sort((a, b) => a - b);
    const symbols = exports.filter((entry) => entry.name === name && entry.symbol === unthreaded(entry.symbol));
    for (const entry of symbols.reverse()) entry.since = ascending.pop();
  }
}

function checkTraits(traits: LibraryTraits, exports: Export[]): void {
  const known = new Set(['*', ...exports.flatMap(({ name, symbol }) => [name, symbol])]);
  const lists = [
    traits.simulated,
    traits.asynchronous,
    traits.waits,
    traits.contextFree,
    traits.unrecorded,
    traits.keepsLog,
  ];
  const unknown = [...lists.flatMap(words), ...Object.keys(traits.allocates ?? {})].filter((name) => !known.has(name));
  const unsized = exports.filter(({ simulator, signature }) => simulator && signature?.size.includes(-1));
  const wrong = [...unknown, ...unsized.map(({ symbol }) => symbol)];
  if (wrong.length > 0) throw new Error(`traits.ts does not fit the vendors' files: ${wrong.join(', ')}`);
}

function functionOf(name: string, exports: Export[], traits: LibraryTraits): MockFunction {
  const signatures = exports.filter((entry) => entry.name === name).map(({ signature }) => signature);
  const listed = (list?: string) => list === '*' || words(list).includes(name);
  const flags = {
    allocates: traits.allocates?.[name] !== undefined,
    asynchronous: listed(traits.asynchronous),
    waits: listed(traits.waits),
    contextFree: listed(traits.contextFree),
    unrecorded: listed(traits.unrecorded),
    keepsLog: listed(traits.keepsLog),
    deviceless: listed(traits.contextFree) && !signatures.some((signature) => signature?.device),
  };
  return {
    name,
    canFail: !name.startsWith('__') && signatures.some((signature) => !signature || signature.fails),
    traits: Object.entries(flags).flatMap(([trait, has]) => (has ? [trait] : [])),
  };
}

function readLibrary(id: Library['id']): Library {
  const traits = libraries[id];
  const found = new Map<string, Export>();
  for (const release of traits.releases) {
    const source = preprocess(release.headers, release.includeDirs);
    const declared = new Declarations(source + (traits.declarations ?? ''));
    for (const symbol of exportsOf(release.file).filter((name) => traits.exports.test(name) && !found.has(name))) {
      const signature = signatureOf(symbol, traits, declared, release);
      const name = traits.aliases?.[baseCallName(symbol)] ?? baseCallName(symbol);
      if (signature || !traits.declaredOnly) found.set(symbol, { symbol, name, signature, release });
    }
  }
  const exports = [...found.values()].sort((a, b) => (a.symbol < b.symbol ? -1 : 1));
  const simulated = exports.filter(({ symbol }) => words(traits.simulated).includes(symbol));
  const shape = ({ name, signature }: Export) => `${name} ${signature?.result} ${signature?.types}`;
  for (const entry of exports) {
    const own = simulated.find(({ symbol }) => symbol === unthreaded(entry.symbol));
    entry.simulator = (own ?? simulated.find((other) => shape(other) === shape(entry)))?.symbol;
  }
  checkTraits(traits, exports);
  if (id === 'cuda') addVersions(exports);
  const names = [...new Set(exports.map(({ name }) => name))];
  return { id, files: traits.files, exports, functions: names.map((name) => functionOf(name, exports, traits)) };
}

export const table = (Object.keys(libraries) as Library['id'][]).map(readLibrary);
