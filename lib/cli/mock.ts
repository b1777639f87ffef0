import { spawn } from 'node:child_process';
import { oneOf } from '../arguments/suggest';
import { type MockCall, mockGpu, scenarios } from '../mock/mock-gpu';
import type { Command } from './command';
import { exitStatusOf, PROGRAM_EXITS, PROGRAM_OPERANDS, programOf } from './program';
import { complain } from './terminal';

const runnable = scenarios.filter((scenario) => scenario !== 'no-driver');

export const mock: Command = {
  summary: 'Run an unchanged Linux program on the mock CUDA driver, cuSPARSE and OpenCL',
  operands: PROGRAM_OPERANDS,
  forwards: true,
  flags: {
    scenario: { value: 'NAME', help: runnable.join(', ') },
    fail: { value: 'CALL=STATUS', help: 'make every such call fail; may be given several times' },
  },
  exits: PROGRAM_EXITS,
  examples: ['mock -- clinfo -l', 'mock --fail cuMemAlloc=CUDA_ERROR_OUT_OF_MEMORY -- node app.js'],

  run(args) {
    const { program, rest } = programOf(args);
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
    return exitStatusOf(spawn(program, rest, { env, stdio: 'inherit' }));
  },
};
