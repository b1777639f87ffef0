// Generates everything that follows from lib/status/catalogue.ts and the vendors' files.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { catalogue, type LibraryId, libraryIds } from '../../lib/status/catalogue';
import { readStatuses } from './headers';
import { libraries as mocked } from './mock/traits';
import { emit, NOTICE, root } from './output';
import { readTexts } from './vendor-texts';

const libraries = libraryIds.map((id) => {
  const statuses = readStatuses(catalogue[id]);
  const texts = readTexts(
    catalogue[id],
    statuses.map(([, code]) => code),
  );
  return { id, statuses, texts };
});

const source = (...lines: string[]) => `// ${NOTICE}\n${lines.join('\n')}\n`;
const block = (id: LibraryId, rows: [string, unknown][]) =>
  [`  ${id}: {`, ...rows.map(([key, value]) => `    ${key}: ${JSON.stringify(value)},`), '  },'].join('\n');

emit(
  'lib/status/generated/codes.ts',
  source(
    'export interface Codes {',
    ...libraries.flatMap(({ id, statuses }) => [
      `  readonly ${id}: {`,
      ...statuses.map(([name, code]) => `    readonly ${name}: ${code};`),
      '  };',
    ]),
    '}',
    '',
    'export const codesAsJson = {',
    ...libraries.map(({ id, statuses }) => `  ${id}: '${JSON.stringify(Object.fromEntries(statuses))}',`),
    '};',
  ),
);

emit(
  'lib/status/generated/prose.ts',
  source(
    ...libraryIds.map((id) => `import { ${id} } from '../advice/${id}';`),
    '',
    `export const advice = { ${libraryIds.join(', ')} };`,
  ),
);

emit(
  'lib/status/generated/texts.ts',
  source(
    "import type { LibraryId } from '../catalogue';",
    '',
    'export const texts: Partial<Record<LibraryId, Record<number, string>>> = {',
    ...libraries.flatMap(({ id, texts }) => (texts ? [block(id, Object.entries(texts))] : [])),
    '};',
  ),
);

emit(
  'lib/generated/exports.ts',
  source(
    "import { library } from '../libraries';",
    ...libraryIds.flatMap((id) => [
      '',
      '/**',
      ` * ${catalogue[id].title}: its statuses, and the checks that turn them into errors.`,
      ` * @example ${id}.throwIfFailed(status, 'nameOfTheCall');`,
      ' */',
      `export const ${id} = library('${id}');`,
    ]),
  ),
);

emit(
  'native/mock/generated/status_strings.inc',
  source(
    ...libraries
      .filter(({ id }) => id in mocked)
      .flatMap(({ id, statuses, texts = {} }) => [
        `inline constexpr StatusStrings ${id}_strings[] = {`,
        ...statuses.map(([name, code]) => `    {${code}, "${name}", ${JSON.stringify(texts[code]) ?? 'nullptr'}},`),
        '};',
      ]),
  ),
);

const header = 'native/include/gpu_errors.h';
const onlyNegative = libraryIds.filter((id) => catalogue[id].failure === 'negative').map((id) => `library == "${id}"`);
emit(
  header,
  readFileSync(join(root, header), 'utf8')
    .replace(/enum class Library \{[^}]*\}/, `enum class Library {\n${libraryIds.map((id) => `  ${id},\n`).join('')}}`)
    .replace(/(FailsOnlyIfNegative\(std::string_view library\) \{\s*return )[^;]*/, `$1${onlyNegative.join(' || ')}`),
);
