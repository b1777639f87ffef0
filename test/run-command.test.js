const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { scratch } = require('./support/files');
const { needs, vendor } = require('./support/machine');
const { CLI, cli, environment, run, until } = require('./support/processes');

const linux = needs('linux');
const node = (source, env, options) => cli(['run', '--', process.execPath, '-e', source], env, options);
/** Runs a line of bash in which `run` is the command. */
const bash = (line, env) =>
  run('bash', ['-c', `run() { "$NODE" "$CLI" run -- "$@"; }; ${line}`], {
    env: { NODE: process.execPath, CLI, ...env },
  });

describe('a program gets', () => {
  test('its input and arguments, and its output and status come through unchanged', () => {
    const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index * 7));
    const source = `process.stdin.pipe(process.stdout); console.error(process.argv.slice(1).join('|')); process.exitCode = 7`;
    const args = ['run', process.execPath, '-e', source, '--', '--help', '$(a) b', ''];
    const { status, stdout, stderr } = cli(args, {}, { input: bytes, encoding: 'buffer' });
    expect([status, stdout.equals(bytes), String(stderr)]).toEqual([7, true, '--help|$(a) b|\n']);
  });

  linux('pipes that it can open by name, and one pipe where both streams go to one place', () => {
    const script = 'for n in $(seq 200); do echo out > /dev/stdout; echo err > /dev/stderr; done';
    expect(bash(`run sh -c '${script}' 2>&1`).stdout).toBe('out\nerr\n'.repeat(200));
    expect(bash(`run sh -c '${script}'`)).toMatchObject({ stdout: 'out\n'.repeat(200), stderr: 'err\n'.repeat(200) });
  });

  linux('SIGPIPE when its reader leaves, and all the time that a slow one needs', () => {
    expect(bash('set -o pipefail; run yes | head -1; echo $?')).toMatchObject({ stdout: 'y\n141\n', stderr: '' });
    expect(bash('run seq 190000 | { sleep 3; tail -1; }').stdout).toBe('190000\n');
  });
});

describe('the findings', () => {
  needs('nvidia', 'no GPU')("name the status of a program that aborts in silence on NVIDIA's driver", () => {
    const TMPDIR = scratch();
    const CUDA_LOG_FILE = join(scratch(), 'own.log');
    const source = `require('koffi').load(${JSON.stringify(vendor.driver)}).func('int cuInit(uint)')(0);
      process.kill(process.pid, 'SIGABRT');`;
    const { status, stdout, stderr } = node(source, { TMPDIR, CUDA_LOG_FILE });
    expect([status, stdout, readdirSync(TMPDIR)]).toEqual([134, '', []]);
    expect(stderr).toMatch(/was killed by SIGABRT.*\n\nCUDA_ERROR_NO_DEVICE \(cuda 100\).*\n {2}no-device\n {2}Check/);
    expect(readFileSync(CUDA_LOG_FILE, 'utf8')).toMatch(/Returning 100/);
  });

  test('come from either stream, also from a last line without its end, and include problems', () => {
    const source = `console.log('CUDA error: out of memory');
      process.stderr.write('could not select device driver "" with capabilities: [[gpu]]');
      process.exitCode = 125;`;
    const { status, stdout, stderr } = node(source);
    expect([status, stdout]).toEqual([125, 'CUDA error: out of memory\n']);
    expect(stderr).toMatch(
      /\[\[gpu\]\]\ngpu-errors: .* exited with status 125.*container\/no-toolkit.*gpu-errors health/s,
    );
  });

  test.each([
    ["console.error('CUDA error: out of memory')", 0, 'CUDA error: out of memory\n'],
    ["console.error('no such user'); process.exitCode = 1", 1, 'no such user\n'],
  ])('are absent after %s', (source, status, stderr) => {
    expect(node(source)).toMatchObject({ status, stderr });
  });

  linux('do not wait for a process that the program left behind', () => {
    const { stdout, stderr } = bash("run sh -c 'sleep 600 & echo $!; echo cuInit failed: 100; exit 1'");
    process.kill(Number.parseInt(stdout, 10));
    expect(stderr).toContain('CUDA_ERROR_NO_DEVICE');
  });
});

test.each([
  [['run'], 2, /Name the command to run/],
  [['run', '--json', '--', 'node'], 2, /Unknown option "--json"/],
  [['run', '--', 'no-such-program'], 127, /cannot run no-such-program: no such program/],
  [['run', '--', './package.json'], 126, /cannot run \.\/package\.json/],
  [['run', '--', './package.json/program'], 126, /cannot run \.\/package\.json\/program/],
])('%j exits with %d', (args, status, message) => {
  expect(cli(args)).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(message) });
});

describe.each(['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2', 'SIGALRM'])('%s', (signal) => {
  async function start(source) {
    const program = `${source}; process.stdin.on('end', () => process.exit(5)).resume(); console.log('ready');`;
    const options = { env: environment(), detached: true, cwd: scratch() };
    const command = spawn(process.execPath, [CLI, 'run', '--', process.execPath, '-e', program], options);
    command.output = '';
    command.stdout.on('data', (text) => {
      command.output += text;
    });
    await until(() => command.output);
    return command;
  }

  linux('reaches the program once, whether it is sent to the command or to its group', async () => {
    const command = await start(`process.on('${signal}', () => console.log('got'))`);
    const targets = [1, -1, -1, 1].map((sign) => sign * command.pid);
    for (const [index, target] of targets.entries()) {
      process.kill(target, signal);
      await until(() => command.output.split('got').length > index + 1);
      await sleep(300);
    }
    command.stdin.end();
    expect([...(await once(command, 'close')), command.output]).toEqual([5, null, `ready\n${'got\n'.repeat(4)}`]);
  });

  linux('that kills the program gives the status that a shell would', async () => {
    // Node opens its debugger on SIGUSR1, until a listener has come and gone.
    const command = await start(`process.on('${signal}', isNaN).off('${signal}', isNaN)`);
    command.kill(signal);
    expect(await once(command, 'close')).toEqual([128 + require('node:os').constants.signals[signal], null]);
  });
});
