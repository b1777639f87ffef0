const { join } = require('node:path');
const { version } = require('../package.json');
const { scratch } = require('./support/files');
const { needs } = require('./support/machine');
const { CLI, cli, run } = require('./support/processes');

const COMMANDS = ['smoke', 'doctor', 'health', 'explain', 'run', 'list', 'mock', 'inject'];
const json = (args, options) => JSON.parse(cli([...args, '--json'], {}, options).stdout);

test('--version and --help answer on standard output', () => {
  expect(cli(['--version'])).toMatchObject({ status: 0, stdout: `${version}\n` });
  expect(cli(['--help']).stdout.match(/(?<=^ {2})[a-z]+(?= {2})/gm)).toEqual(COMMANDS);
});

test.each(COMMANDS)('%s --help has options, exit statuses and examples', (command) => {
  const { status, stdout } = cli([command, '--help']);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    new RegExp(`^Usage: gpu-errors ${command}.*Options:.*Exit status.*Examples:\n  gpu-errors ${command}`, 's'),
  );
});

test.each([
  [[], /^Usage/],
  [['smok'], /Did you mean smoke\?/],
  [['smoke', '--fault'], /Did you mean --faults\?/],
  [['smoke', 'cuda'], /Unexpected argument "cuda"/],
  [['smoke', '--require'], /--require needs a value/],
  [['smoke', '--require', 'cuda,vulkan'], /Unknown API "vulkan"/],
  [['smoke', '--mock=yes'], /off, auto, always/],
  [['smoke', '--timeout', '5s'], /milliseconds, not "5s"/],
  [['smoke', '--json=1'], /takes no value/],
  [['list', 'cublass'], /Did you mean cublas\?/],
  [['explain', '--file', 'no such.log'], /Cannot read no such.log: no such file or directory/],
  [['explain', '--file', '.'], /Cannot read \./],
  [['explain', 'text', '--file', 'a.log'], /either some text or one --file/],
])('%j is bad usage, and says why', (args, message) => {
  expect(cli(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('list gives every failure of a library, or of all', () => {
  expect(cli(['list', 'OpenCL']).stdout).toMatch(/^-54 +CL_INVALID_WORK_GROUP_SIZE +invalid-usage /m);
  expect(new Set(json(['list']).map(({ library }) => library)).size).toBe(14);
});

describe('explain', () => {
  test('takes a bare number, a negative one too, and lists each library that has it', () => {
    expect(
      json(['explain', '700'])
        .map(({ library }) => library)
        .sort(),
    ).toEqual(['cuda', 'cudart']);
    expect(cli(['explain', '-54']).stdout).toMatch(/^CL_INVALID_WORK_GROUP_SIZE \(opencl -54\)/);
    expect(json(['explain', '2', '--library', 'cufft'])).toMatchObject([
      { name: 'CUFFT_ALLOC_FAILED', ambiguous: false },
    ]);
  });

  test('reads words, standard input and a UTF-16 file with an odd name alike', () => {
    const text = 'cuMemAlloc failed: out of memory';
    const name = "it's $(a) log;.txt";
    const file = join(scratch({ [name]: Buffer.from(`\ufeff\x1b[31m${text}\x1b[0m\r\n`, 'utf16le') }), name);
    const expected = json(['explain', ...text.split(' ')]);
    expect(expected).toMatchObject([{ library: 'cuda', code: 2 }]);
    expect([json(['explain'], { input: text }), json(['explain', '--file', file])]).toEqual([expected, expected]);
  });

  test.each([
    [' \n', /the input is empty/],
    ['HTTP 404 at line 700', /no GPU status or missing library was found/],
  ])('exits 1 for %j, and says why', (input, message) => {
    expect(cli(['explain'], {}, { input })).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });
});

describe('the terminal', () => {
  const node = `'${process.execPath}' '${CLI}'`;
  const onTerminal = (env) => {
    const shell = { TERM: 'xterm', NO_COLOR: '', ...env };
    return run('script', ['--quiet', '--command', `${node} smoke --mock=always`, '/dev/null'], { env: shell }).stdout;
  };

  needs('script')('gets colour and progress, and under NO_COLOR no colour', () => {
    expect(onTerminal()).toContain('\x1b[32mpassed');
    const plain = onTerminal({ NO_COLOR: '1' });
    expect(plain).toContain('cuda gpu-errors mock GPU: launch…');
    expect(plain).not.toContain('\x1b[32m');
  });

  test('is the only place for either', () => {
    const { stdout, stderr } = cli(['smoke', '--mock=always']);
    expect([stdout.includes('\x1b'), stderr]).toEqual([false, '']);
  });

  needs('linux')('may close its pipe quietly, but a full disk is an error', () => {
    const bash = (line) => run('bash', ['-o', 'pipefail', '-c', `${node} list --json ${line}`]);
    expect(bash('| head -c 1')).toMatchObject({ status: 0, stdout: '[', stderr: '' });
    expect(bash('> /dev/full')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('cannot write the output'),
    });
  });
});
