import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { oneOf } from '../arguments/suggest';
import { type MockCall, mockGpu, scenarios } from '../mock/mock-gpu';
import type { Command } from './command';
import { complain } from './terminal';

/** The shell's statuses for a command that cannot be run, is not found, or dies of a signal. */
const SHELL_EXIT = { cannotRun: 126, notFound: 127, signalBase: 128 };
const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const runnable = scenarios.filter((scenario) => scenario !== 'no-driver');

function execute(program: string, args: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const child = spawn(program, args, { env, stdio: 'inherit' });
  for (const signal of FORWARDED_SIGNALS) {
    // A terminal sends Ctrl-C to the child itself, and many programs take a second one as "quit now".
    process.on(signal, () => (signal === 'SIGINT' && process.stdin.isTTY) || child.kill(signal));
  }
  return new Promise((resolve) => {
    child.on('error', ({ code }: NodeJS.ErrnoException) => {
      complain(`cannot run ${program}: ${code === 'ENOENT' ? 'no such program' : code}`);
      resolve(code === 'ENOENT' ? SHELL_EXIT.notFound : SHELL_EXIT.cannotRun);
    });
    child.on('exit', (code, signal) =>
      resolve(signal ? SHELL_EXIT.signalBase + constants.signals[signal] : (code ?? 0)),
    );
  });
}

export const mock: Command = {
  summary: 'Run an unchanged Linux program on the mock CUDA driver, cuSPARSE and OpenCL',
  operands: '-- COMMAND [ARGS...]',
  forwards: true,
  flags: {
    scenario: { value: 'NAME', help: runnable.join(', ') },
    fail: { value: 'CALL=STATUS', help: 'make every such call fail; may be given several times' },
  },
  exits: "the command's own, 126 it cannot be run, 127 it was not found",
  examples: ['mock -- clinfo -l', 'mock --fail cuMemAlloc=CUDA_ERROR_OUT_OF_MEMORY -- node app.js'],

  run(args) {
    const [program, ...rest] = args.positionals;
    if (!program) throw new RangeError('Name the command to run, after --');
    if (process.platform !== 'linux')
      throw new RangeError("This command is for Linux. Elsewhere, use mockGpu() from 'gpu-errors/mock'.");
    if (args.value('scenario') === 'no-driver') {
      throw new RangeError(
        `This command has no no-driver scenario, because it cannot hide an installed library. Use one of ${runnable.join(', ')}.`,
      );
    }
    const scenario = oneOf('scenario', args.value('scenario') ?? 'healthy', runnable);
    const gpu = mockGpu({ scenario });
    for (const fault of args.values('fail')) {
      const [, call, status] = /^([^=]+)=(.+)$/.exec(fault) ?? [];
      if (!call || !status)
        throw new RangeError(
          `--fail takes CALL=STATUS, such as cuInit=CUDA_ERROR_NO_DEVICE, not ${JSON.stringify(fault)}`,
        );
      gpu.fail(call as MockCall, status);
    }
    // The program has not asked for a mock, so a `smoke --require` in it must not be satisfied by this one.
    const env = { ...process.env, ...gpu.env(), GPU_ERRORS_MOCK: process.env.GPU_ERRORS_MOCK };
    complain(`running ${program} on the mock (${scenario}); no kernel will run`);
    return execute(program, rest, env);
  },
};
