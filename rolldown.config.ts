// Bundles lib/ into dist/, because Node takes longer to find a file than to run it.
import { defineConfig, type InputOptions, type OutputOptions } from 'rolldown';
import { rulesAsData } from './scripts/rules-as-data';

const common: InputOptions = { platform: 'node', transform: { target: 'node20' }, plugins: [rulesAsData] };

const output: OutputOptions = { dir: 'dist', comments: false, charset: 'ascii' };

// Node parses less, and the names of functions and the lines stay, for the sake of stack traces.
const minify = { compress: true, mangle: { toplevel: false }, codegen: { removeWhitespace: false } };

const entries = {
  index: 'lib/index.ts',
  mock: 'lib/mock/index.ts',
  'mock-tools': 'lib/mock/tools/main.ts',
  cli: 'lib/cli/main.ts',
  child: 'lib/child.ts',
};

export default defineConfig([
  // Bundlers take these, because CommonJS that is bundled into an ES module cannot require Node's own modules.
  {
    ...common,
    input: { index: 'lib/esm/index.ts', mock: 'lib/esm/mock.ts' },
    output: {
      ...output,
      format: 'esm',
      cleanDir: true,
      entryFileNames: '[name].mjs',
      chunkFileNames: 'shared-[hash].mjs',
    },
  },
  // Node takes these. Each is one file that needs no other, so that nothing can fail to load later.
  ...Object.entries(entries).map(([name, file]) =>
    defineConfig({
      ...common,
      input: { [name]: file },
      output: { ...output, format: 'cjs', strict: true, generatedCode: { symbols: false }, minify },
    }),
  ),
]);
