const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { existsSync, readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { driverThat, scratch } = require('./support/files');
const { needs, vendor } = require('./support/machine');
const { CLI, cli, environment, succeed, until } = require('./support/processes');

const onLinux = needs('linux');
const node = process.execPath;

needs('clinfo')('clinfo runs unchanged, and no query of it fails', () => {
  const { status, stdout, stderr } = cli(['mock', '--', 'clinfo']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/Device Name +gpu-errors mock GPU/);
  expect(stdout).not.toMatch(/: error -\d+>|size mismatch/);
  expect(stderr).toMatch(/^gpu-errors: running clinfo on the mock[^\n]*\n$/);
});

needs('nvidia', 'compiler')("a C program built against NVIDIA's cuda.h runs unchanged", () => {
  const program = join(scratch(), 'client');
  const includes = vendor.includeDirs.map((dir) => `-I${dir}`);
  succeed('cc', ['test/fixtures/native/client.c', ...includes, `-L${vendor.stubs}`, '-lcuda', '-o', program]);
  const outcome = (...flags) => {
    const { status, stdout } = cli(['mock', ...flags, '--', program]);
    return [status, stdout];
  };
  expect(outcome()).toEqual([0, 'round trip!\n']);
  expect(outcome('--fail', 'cuMemAlloc=CUDA_ERROR_OUT_OF_MEMORY')).toEqual([42, 'CUDA_ERROR_OUT_OF_MEMORY\n']);
  expect(outcome('--scenario=no-device')).toEqual([42, 'CUDA_ERROR_NO_DEVICE\n']);
});

onLinux('arguments and standard input reach the command as they are', () => {
  const args = ['a b', '$(echo x)', '*', '--help', '--fail', '-54', '', '--'];
  const script = "console.log(JSON.stringify([...process.argv.slice(1), require('fs').readFileSync(0, 'utf8')]))";
  const { stdout } = cli(['mock', '--', node, '-e', script, '--', ...args], {}, { input: 'piped' });
  expect(JSON.parse(stdout)).toEqual([...args, 'piped']);
});

onLinux.each([
  [[node, '-e', 'process.exit(7)'], 7],
  [[node, '-e', "process.kill(process.pid, 'SIGKILL')"], 137],
  [['no-such-program'], 127],
  [[__filename], 126],
  [[`${__filename}/file`], 126],
])("the exit status is the command's, or the shell's for it (%#)", (command, expected) => {
  expect(cli(['mock', '--', ...command])).toMatchObject({ status: expected, stdout: '' });
});

onLinux('this package, run on it, labels its results, and a required GPU is still missing', () => {
  const { status, stdout } = cli(['mock', '--', node, CLI, 'smoke', '--json', '--require', 'cuda']);
  expect([status, ...JSON.parse(stdout).targets.map(({ mock }) => mock)]).toEqual([3, true, true, true]);
});

onLinux.each([
  [[], /Name the command/],
  [['--scenario', 'no-driver', '--', 'true'], /no no-driver scenario/],
  [['--scenario', 'helthy', '--', 'true'], /Did you mean healthy/],
  [['--fail', 'cuInit', '--', 'true'], /CALL=STATUS/],
  [['--fail', 'cuInit=1,afer=2', '--', 'true'], /Did you mean after/],
  [['--fail', 'cuInit=1,after=two', '--', 'true'], /whole number, such as after=2/],
  [['--gpu', 'H10', '--', 'true'], /Did you mean H100/],
  [['--driver-version', '550', '--', 'true'], /such as 12040/],
  [['--fail', 'cuInt=1', '--', 'true'], /nearest are cuInit/],
])('%j is bad usage', (args, message) => {
  expect(cli(['mock', ...args])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

needs('clinfo')('a relative TMPDIR still works after a change of folder, and one with a colon is refused', () => {
  const cwd = scratch({ 'rel/file': '', 'a:b/file': '' });
  const list = (TMPDIR) => cli(['mock', '--', 'sh', '-c', 'cd /; clinfo -l'], { TMPDIR }, { cwd });
  expect(list('rel').stdout).toContain('gpu-errors mock GPU');
  expect(list('a:b')).toMatchObject({ status: 2, stdout: '' });
});

/** A program that makes calls of the driver, and prints their statuses. */
const calling = (...calls) => [
  node,
  '-p',
  `const driver = require('koffi').load('libcuda.so.1');
   ${JSON.stringify(calls)}.map((name) => driver.func(name, 'int', ['size_t'])(0)).join()`,
];

onLinux('after and times count the calls, and --trace shows them', () => {
  const flags = ['--trace', '--fail', 'cuInit=CUDA_ERROR_UNKNOWN, after=1, times=1'];
  const { stdout, stderr } = cli(['mock', ...flags, '--', ...calling('cuInit', 'cuInit', 'cuInit')]);
  expect(stdout).toBe('0,999,0\n');
  expect(stderr.split('\n').slice(1, 3)).toEqual([
    'gpu-errors mock: cuInit = 0 CUDA_SUCCESS',
    'gpu-errors mock: cuInit = 999 CUDA_ERROR_UNKNOWN (injected)',
  ]);
});

onLinux('a call can crash or hang', () => {
  expect(cli(['mock', '--fail', 'cuInit=crash', '--', ...calling('cuInit')]).status).toBe(139);
  expect(cli(['mock', '--fail', 'cuInit=hang', '--', 'timeout', '3', ...calling('cuInit')]).status).toBe(124);
});

onLinux('it names the calls that are not simulated, and says where the mock was never loaded', () => {
  expect(
    cli(['mock', '--', ...calling('cuInit', 'cuArrayDestroy', 'cuProfilerStart', 'cuArrayDestroy')]),
  ).toMatchObject({
    stdout: '0,801,801,801\n',
    stderr: expect.stringMatching(/"not supported": cuArrayDestroy, cuProfilerStart\n$/),
  });
  expect(cli(['mock', '--', 'true']).stderr).toMatch(/the mock was never loaded/);
});

/** A C program that prints what cuInit returns, beside a driver that returns 7. */
function programBesideDriver(...flags) {
  const folder = scratch();
  driverThat('return 7;', folder);
  const input = '#include <stdio.h>\nint cuInit(unsigned); int main() { printf("%d\\n", cuInit(0)); }';
  const path = join(folder, 'program');
  succeed('cc', ['-x', 'c', '-', `-L${folder}`, '-l:libcuda.so.1', ...flags, '-o', path], { input });
  return { folder, path };
}

needs('compiler')('a program with its own run path gets the mock', () => {
  const { path } = programBesideDriver('-Wl,--disable-new-dtags,-rpath,$ORIGIN');
  expect([succeed(path, []), cli(['mock', '--', path]).stdout]).toEqual(['7\n', '0\n']);
});

needs('compiler')('a program that outlives the command stays on the mock, with its faults', async () => {
  const { folder, path } = programBesideDriver();
  const script = '(until [ -e go ]; do sleep 0.05; done; "$0" >part; mv part status) >/dev/null 2>&1 &';
  cli(['mock', '--fail', 'cuInit=803', '--', 'sh', '-c', script, path], { LD_LIBRARY_PATH: folder }, { cwd: folder });
  succeed('touch', [join(folder, 'go')]);
  await until(() => existsSync(join(folder, 'status')));
  expect(readFileSync(join(folder, 'status'), 'utf8')).toBe('803\n');
});

needs('compiler')("a fork during another thread's call does not hang the child", () => {
  const folder = scratch();
  const gpu = require('gpu-errors/mock').mockGpu();
  gpu.restore();
  const source = 'test/fixtures/native/mock_threads.cc';
  succeed('c++', [
    '-pthread',
    source,
    gpu.libraryPath,
    `-Wl,-rpath,${join(gpu.libraryPath, '..')}`,
    '-o',
    join(folder, 'forks'),
  ]);
  expect(succeed(join(folder, 'forks'), ['fork'])).toBe('passed\n');
});

/** The command in a process group of its own, once its program counts signals. That ends after a quiet second. */
async function startCounting(env) {
  const script = `let count = 0;
    const end = () => { console.log(count); process.exit(); };
    for (const signal of ['SIGINT', 'SIGQUIT']) process.on(signal, () => { count++; setTimeout(end, 1000); });
    process.stdin.on('end', () => process.exit()).resume();
    console.log('ready');`;
  const command = spawn(node, [CLI, 'mock', '--', node, '-e', script], { env: environment(env), detached: true });
  await once(command.stdout, 'data');
  return command;
}

onLinux.each([
  ['SIGINT', 'its process group', -1],
  ['SIGINT', 'the command alone', 1],
  ['SIGQUIT', 'the command alone', 1],
])('%s to %s reaches the program once', async (signal, _, sign) => {
  const command = await startCounting();
  process.kill(sign * command.pid, signal);
  expect(String((await once(command.stdout, 'data'))[0])).toBe('1\n');
});

onLinux('no temporary folder stays behind, even where the command is killed', async () => {
  const TMPDIR = scratch();
  cli(['mock', '--fail', 'cuInit=1,shared', '--', 'true'], { TMPDIR });
  expect(readdirSync(TMPDIR)).toEqual([]);
  const command = await startCounting({ TMPDIR });
  expect(readdirSync(TMPDIR)).toHaveLength(1);
  process.kill(-command.pid, 'SIGKILL');
  await until(() => readdirSync(TMPDIR).length === 0);
});
