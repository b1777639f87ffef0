const { existsSync, readdirSync, readFileSync } = require('node:fs');
const { dirname, join, sep } = require('node:path');
const { llamaApplication } = require('./support/llama-application');
const { needs, vendor } = require('./support/machine');
const { cli, root, run, SEARCH } = require('./support/processes');

const readme = readFileSync(join(root, 'README.md'), 'utf8');
const blocks = (language, page = readme) =>
  [...page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, text]) => text);
const [supervising, wrapping, ...examples] = blocks('js');

const partsOf = (shown) => shown.split(/\n| ?…'?,? ?/);

needs('clients')('the node-llama-cpp example prints the error that is shown, on the mock', () => {
  const gpu = require('gpu-errors/mock').mockGpu({ cudaDevices: [{ model: 'H100' }] });
  gpu.fail('cudaLaunchKernel', 700);
  const cwd = llamaApplication({ 'model.mjs': readFileSync(join(root, 'test/fixtures/supervise/llama.mjs')) });
  const { status, stderr } = run(process.execPath, ['-e', supervising], { cwd, env: gpu.env() });
  gpu.restore();
  expect(status).toBe(0);
  for (const part of partsOf(blocks('text')[0])) expect(stderr).toContain(part);
});

needs('nvidia', 'no GPU')('the koffi example throws the error that is shown', () => {
  const { stderr } = run(process.execPath, ['-e', wrapping], {
    env: { ...SEARCH, LD_LIBRARY_PATH: dirname(vendor.driver) },
  });
  for (const part of partsOf(blocks('text')[1])) expect(stderr).toContain(part);
});

test.each(examples)('example %# prints what it says', (source) => {
  const { status, stdout } = run(process.execPath, ['-e', source]);
  const promised = /console\.log.*\/\/ (.*)/.exec(source)?.[1] ?? 'CPU only: no-library';
  expect({ status, stdout }).toEqual({ status: 0, stdout: `${promised}\n` });
});

test.each(readme.match(/(?<=^npx gpu-errors ).*?(?= +#)/gm))('gpu-errors %s succeeds', (line) => {
  const env = /^(doctor|health)/.test(line) ? { GPU_ERRORS_MOCK: 'always' } : {};
  expect(cli(line.split(' '), env)).toMatchObject({ status: 0, stderr: '' });
});

test('the code of the production page is that of its examples, which are run', () => {
  const flat = (text) => text.replace(/\s+/g, ' ').trim();
  const read = (path) => readFileSync(join(root, path), 'utf8');
  const examples = flat(
    ['server.js', 'model.mjs', 'telemetry.js'].map((name) => read(`examples/production/${name}`)).join(),
  );
  const shown = blocks('js', read('docs/production.md')).map(flat);
  expect([shown.length > 4, shown.filter((code) => !examples.includes(code))]).toEqual([true, []]);
});

test('every relative link in the shipped manual leads to a shipped file', () => {
  const shipped = ['README.md', 'LICENSE', ...require('../package.json').files].map((part) => join(root, part));
  const pages = readdirSync(join(root, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'));
  const links = ['README.md', 'prebuilds/README.md', ...pages.map((name) => `docs/${name}`)].flatMap((page) =>
    (readFileSync(join(root, page), 'utf8').match(/(?<=\]\()(?!https:)[^)#]+/g) ?? []).map((link) =>
      join(root, dirname(page), link),
    ),
  );
  const isShipped = (link) => existsSync(link) && shipped.some((part) => `${link}${sep}`.startsWith(`${part}${sep}`));
  expect(links.length).toBeGreaterThan(30);
  expect(links.filter((link) => !isShipped(link))).toEqual([]);
});
