import { oneOf } from '../arguments/suggest';
import { Configuration } from '../mock/configuration';
import { type MockCall, scenarios, startMock } from '../mock/mock-gpu';
import { type MockModel, models } from '../mock/models';
import type { Command } from './command';
import { FAULT_FLAGS, faultOf } from './fault-flags';
import { runIntercepted } from './intercepted';
import { PROGRAM_EXITS, PROGRAM_OPERANDS, programOf } from './program';

const runnable = scenarios.filter((scenario) => scenario !== 'no-driver');

export const mock: Command = {
  summary: 'Run an unchanged Linux program on a mock of CUDA, NVML and OpenCL',
  operands: PROGRAM_OPERANDS,
  forwards: true,
  flags: {
    gpu: { value: 'MODEL', help: `${models.join(', ')}; once for each card` },
    'driver-version': { value: 'CUDA', help: 'the newest CUDA that the driver supports, such as 12.4' },
    scenario: { value: 'NAME', help: runnable.join(', ') },
    ...FAULT_FLAGS,
  },
  exits: PROGRAM_EXITS,
  examples: [
    'mock -- clinfo -l',
    'mock --gpu H100 --fail cudaMalloc=cudaErrorMemoryAllocation,after=2 -- node app.js',
    'mock --trace --fail cuInit=crash,times=1,shared -- node server.js',
  ],

  run(args) {
    programOf(args);
    if (process.platform !== 'linux')
      throw new RangeError("This command is for Linux. Elsewhere, use mockGpu() from 'gpu-errors/mock'.");
    if (args.value('scenario')?.trim().toLowerCase() === 'no-driver') {
      throw new RangeError(
        `This command has no no-driver scenario, because it cannot hide an installed library. Use one of ${runnable.join(', ')}.`,
      );
    }
    const scenario = oneOf('scenario', args.value('scenario') ?? 'healthy', runnable);
    const cards = args.values('gpu').flatMap((list) => list.split(',').map((model) => ({ model: model as MockModel })));
    const configuration = new Configuration();
    const gpu = startMock(
      { scenario, cudaDevices: cards.length > 0 ? cards : undefined, driverVersion: args.value('driver-version') },
      configuration,
    );
    for (const { call, outcome, options } of args.values('fail').map(faultOf)) {
      if ('status' in outcome) gpu.fail(call as MockCall, outcome.status, options);
      else gpu['crash' in outcome ? 'crash' : 'hang'](call as MockCall, options);
    }
    return runIntercepted(args, {
      configuration,
      // The program has not asked for a mock, so a `smoke --require` in it must not be satisfied by this one.
      env: () => ({ ...process.env, ...gpu.env(), GPU_ERRORS_MOCK: process.env.GPU_ERRORS_MOCK }),
      setting: `on the mock (${scenario}); no kernel will run`,
      neverLoaded:
        'the mock was never loaded. The program used no GPU library, or opened a real one by its full path or under ' +
        'another name, or cleared its environment.',
    });
  },
};
