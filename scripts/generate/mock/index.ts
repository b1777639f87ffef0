// Writes what follows from the mock's table: its exports, their declarations, and the names that fail() takes.
import { emit, NOTICE } from '../output';
import { readConstants } from './constants';
import { preprocess } from './declarations';
import { type Export, type Library, type Signature, structs, table } from './table';

const write = (file: string, ...lines: string[]) => emit(file, `// ${NOTICE}\n${lines.join('\n')}\n`);
const native = (file: string, ...lines: string[]) => write(`native/mock/generated/${file}`, ...lines);
const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** A function that reports through `errcode_ret` is simulated without that parameter. */
const inputsOf = ({ fails, types }: Signature) => (fails === 'errcode' ? types.slice(0, -1) : types);
const parametersOf = (types: string[]) => `(${types.map((type, at) => `${type} a${at}`).join(', ')})`;
const argumentsOf = (types: string[]) => `(${types.map((_, at) => `a${at}`).join(', ')})`;

function callOf({ name, symbol }: Export, { size, device }: Signature): string {
  const bytes = size.length > 0 ? `Product(${size.map((at) => `a${at}`).join(', ')})` : '0';
  return `Call(Id::${name}, "${symbol}", ${bytes}${device ? `, Subject(a${device.position})` : ''})`;
}

function exportLine(library: Library, entry: Export): string {
  const { symbol, name, signature, simulator } = entry;
  if (!signature || (!simulator && signature.fails !== 'errcode')) {
    return `UNSIMULATED${signature?.result.endsWith('*') ? '_POINTER' : ''}(${symbol}, ${name})`;
  }
  const body = simulator ? `${library.id}::${simulator}${argumentsOf(inputsOf(signature))}` : 'Unsimulated()';
  const types = simulator ? signature.types : signature.types.map((type) => `[[maybe_unused]] ${type}`);
  const head = `${symbol}, ${parametersOf(types)}`;
  if (signature.fails === 'status') return `SIMULATED(${head}, ${callOf(entry, signature)}, ${body})`;
  if (!signature.fails) return `INFALLIBLE(${head}, ${signature.result}, ${body})`;
  return `WITH_ERRCODE(${head}, ${callOf(entry, signature)}, ${body}, a${signature.types.length - 1})`;
}

function simulatorsOf({ id, exports }: Library): string[] {
  const declarations = exports.flatMap(({ symbol, simulator, signature }) =>
    signature && simulator === symbol
      ? [`${signature.fails === 'status' ? 'void' : signature.result} ${symbol}(${inputsOf(signature).join(', ')});`]
      : [],
  );
  return [`namespace ${id} {`, ...declarations, '}'];
}

/** The libraries that others are built on, which call them through the interceptor. */
const calledWithin = table
  .filter(({ id }) => ['cuda', 'cudart', 'nvml'].includes(id))
  .flatMap(({ exports }) => exports)
  .flatMap(({ symbol, simulator, signature }) =>
    signature?.fails && simulator === symbol ? [`GPU_MOCK_API int ${symbol}(${signature.types.join(', ')});`] : [],
  );

/** The slots of the OpenCL loader's dispatch table, in order. */
function layerLines(): string[] {
  const exports = table.find(({ id }) => id === 'opencl')?.exports ?? [];
  const fields = /struct _cl_icd_dispatch \{([^}]*)\}/.exec(preprocess(['CL/cl_icd.h']))?.[1] ?? '';
  return [...fields.matchAll(/(\w+);/g)].flatMap(([, field], slot) => {
    const entry = exports.find(({ symbol }) => symbol === field);
    if (!entry?.signature?.fails) return [];
    const { fails, types, device } = entry.signature;
    const kind = `k${capitalised((device?.type ?? 'cl_nothing').replace(/^cl_|_id$|command_/g, ''))}`;
    const shared = `${slot}, ${field}, ${parametersOf(types)}, ${argumentsOf(types)}, ${callOf(entry, entry.signature)}, ${kind}`;
    return [fails === 'status' ? `LAYERED(${shared})` : `LAYERED_WITH_ERRCODE(${shared}, a${types.length - 1})`];
  });
}

const NATIVE_TRAITS = ['waits', 'contextFree', 'unrecorded', 'keepsLog'];

native(
  'functions.inc',
  ...table.flatMap(({ id, functions }) =>
    functions.map(({ name, traits }) => {
      const flags = traits.filter((trait) => NATIVE_TRAITS.includes(trait)).map((trait) => `k${capitalised(trait)}`);
      return `FUNCTION(${id}, ${name}, ${flags.join(' | ') || 0})`;
    }),
  ),
);
native('exports.inc', ...table.flatMap((library) => library.exports.map((entry) => exportLine(library, entry))));
native(
  'entry_points.inc',
  ...table
    .flatMap(({ exports }) => exports)
    .flatMap(({ symbol, name, since }) => (since === undefined ? [] : [`ENTRY_POINT(${name}, ${since}, ${symbol})`])),
);
native('layer.inc', ...layerLines());
native('files.inc', ...table.flatMap(({ files }) => files.map((file) => `"${file}",`)));
native(
  'declarations.inc',
  ...readConstants().map(([name, value]) => `constexpr ${value > 2 ** 31 ? 'uint64_t' : 'int'} ${name} = ${value};`),
  ...[...structs].map(([name, layout]) => `${layout.replace('{', `${name} {`)};`),
  'namespace exported {',
  ...calledWithin,
  '}',
  ...table.flatMap(simulatorsOf),
);

const list = (names: string[], indent: string) =>
  `[\n${names.map((name) => `${indent}  '${name}',\n`).join('')}${indent}]`;
const failing = (functions: Library['functions']) => functions.filter(({ canFail }) => canFail);
const having = (trait: string) =>
  table.flatMap(({ functions }) =>
    failing(functions).flatMap(({ name, traits }) => (traits.includes(trait) ? [name] : [])),
  );

write(
  'lib/mock/generated/calls.ts',
  'export const mockCalls = {',
  ...table.map(
    ({ id, functions }) =>
      `  ${id}: ${list(
        failing(functions).map(({ name }) => name),
        '  ',
      )},`,
  ),
  '} as const;',
  ...['allocates', 'asynchronous', 'deviceless'].map(
    (trait) => `export const ${trait}: readonly string[] = ${list(having(trait), '')};`,
  ),
);
write(
  'lib/mock/generated/files.ts',
  `export const mockLibraries = ${list(
    table.map(({ id }) => id),
    '',
  )} as const;`,
  `export const libraryFiles = ${list(
    table.flatMap(({ files }) => files),
    '',
  )};`,
);
