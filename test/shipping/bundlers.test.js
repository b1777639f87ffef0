const { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const { basename, join } = require('node:path');
const { application, BUNDLED, launch, tool, toolPackage, WORKS } = require('../support/applications');
const { scratch } = require('../support/files');
const { needs } = require('../support/machine');
const { run, succeed } = require('../support/processes');

const node = (file, options) => launch(process.execPath, [file], options);

function esbuild(cwd, entry, format, ...flags) {
  const output = format === 'esm' ? 'dist/app.mjs' : 'dist/app.js';
  const args = [
    entry,
    '--bundle',
    '--platform=node',
    `--format=${format}`,
    `--outfile=${output}`,
    '--log-level=warning',
  ];
  expect(run(tool('esbuild'), [...args, ...flags], { cwd })).toMatchObject({ status: 0, stderr: '' });
  return join(cwd, output);
}

function webpack(cwd, entry) {
  const config = { mode: 'production', target: 'node', entry: `./${entry}`, output: { filename: 'app.js' } };
  const script = `require(${JSON.stringify(toolPackage('webpack'))})(${JSON.stringify(config)}, (error, stats) =>
    process.stdout.write(String(error ?? stats.toString('errors-warnings'))))`;
  expect(succeed(process.execPath, ['-e', script], { cwd })).toBe('webpack compiled successfully');
  return join(cwd, 'dist/app.js');
}

/** A copy of a bundle in a folder with no node_modules, beside a child.js of the application's own. */
function deployed(bundle) {
  const folder = scratch({
    'package.json': '{ "name": "app" }',
    'dist/child.js': "require('node:fs').writeFileSync(__dirname + '/ran', '')",
  });
  cpSync(bundle, join(folder, 'dist', basename(bundle)));
  return join(folder, 'dist', basename(bundle));
}

needs('linux', 'runtimes').each([
  ['esbuild from CommonJS to CommonJS', (cwd) => esbuild(cwd, 'app.cjs', 'cjs')],
  ['esbuild from ESM to minified CommonJS', (cwd) => esbuild(cwd, 'app.mjs', 'cjs', '--minify')],
  ['esbuild from ESM to ESM', (cwd) => esbuild(cwd, 'app.mjs', 'esm')],
  ['esbuild from CommonJS to ESM', (cwd) => esbuild(cwd, 'app.cjs', 'esm')],
  ['esbuild with conditions of its own', (cwd) => esbuild(cwd, 'app.cjs', 'cjs', '--conditions=production')],
  ['webpack from CommonJS', (cwd) => webpack(cwd, 'app.cjs')],
  ['webpack from ESM', (cwd) => webpack(cwd, 'app.mjs')],
])('a bundle by %s works beside the package, and says what to do without it', (_, bundle) => {
  const folder = application();
  const file = bundle(folder);
  expect(node(file)).toEqual({ ...WORKS, starts: 1 });

  const alone = deployed(file);
  // The working folder still has a copy, which must not be taken. webpack remembers where it was built.
  const cwd = application();
  succeed('rm', ['-r', join(folder, 'node_modules')]);
  expect(node(alone, { cwd })).toEqual({ ...BUNDLED, starts: 1 });
  expect(existsSync(join(alone, '../ran'))).toBe(false);
});

needs('linux', 'runtimes')('a bundle does not use the files of another version', () => {
  const folder = application();
  const file = esbuild(folder, 'app.cjs', 'cjs');
  const manifest = join(folder, 'node_modules/gpu-errors/package.json');
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest)), version: '99.0.0' }));
  expect(node(file).probe).toMatch(/was bundled .* is version 99\.0\.0/);
});

needs('linux', 'runtimes')('a bundle keeps the default import, and its mock reaches its checks', () => {
  const source = `import gpu from 'gpu-errors'; import mock from 'gpu-errors/mock';
    mock.mockGpu().fail('cuInit', 803);
    const { code, mock: labelled } = gpu.toResult(gpu.cuda.init).error;
    console.log(code, labelled, (await gpu.probe()).cuda.reason);`;
  const file = esbuild(application({ 'default.mjs': source }), 'default.mjs', 'esm');
  expect(succeed(process.execPath, [file])).toBe('803 true driver-mismatch\n');
});

needs('linux', 'runtimes').each([
  ['a prebuild', false],
  ['a compiled addon', true],
])('the files that @vercel/nft traces are enough, with %s', (_, compiled) => {
  const [cwd, output] = [application({}, { compiled }), scratch()];
  const script = `require(${JSON.stringify(toolPackage('@vercel/nft'))}).nodeFileTrace(['app.cjs'])
    .then(({ fileList }) => console.log(JSON.stringify([...fileList])))`;
  for (const file of JSON.parse(succeed(process.execPath, ['-e', script], { cwd }))) {
    mkdirSync(join(output, file, '..'), { recursive: true });
    cpSync(join(cwd, file), join(output, file));
  }
  expect(node(join(output, 'app.cjs'))).toEqual({ ...WORKS, starts: 1 });
});
