// Writes the advice in a compact form. Every error needs it, so it is in the file that `require` reads, and as source
// it would be the slowest part of that.
import { libraryIds } from '../../lib/status/catalogue';
import { codesOf } from '../../lib/status/codes';
import { advice } from '../../lib/status/generated/prose';
import { emit, NOTICE } from './output';

const strings: string[] = [];
const indexOf = (text: string) => (strings.includes(text) ? strings.indexOf(text) : strings.push(text) - 1);
const rows = libraryIds.map((id) => {
  const byCode = Object.fromEntries(
    Object.entries(advice[id]).map(([name, entry]) => [Reflect.get(codesOf(id), name), entry]),
  );
  return `  ${id}: '${JSON.stringify(byCode, (_, value) => (typeof value === 'string' ? indexOf(value) : value))}',`;
});

emit(
  'lib/status/generated/advice.ts',
  [
    `// ${NOTICE}`,
    '/** The advice by status code. Each number in it is an index into `adviceStrings`. */',
    ...['export const adviceAsJson = {', ...rows, '};', ''],
    ...['export const adviceStrings = [', ...strings.map((text) => `  ${JSON.stringify(text)},`), '];', ''],
  ].join('\n'),
);
