import { Configuration } from '../mock/configuration';
import { callNamed, faultCommand, libraryOf } from '../mock/fault';
import { openMock } from '../mock/library';
import type { Command } from './command';
import { FAULT_FLAGS, faultOf } from './fault-flags';
import { runIntercepted } from './intercepted';
import { PROGRAM_EXITS, PROGRAM_OPERANDS, programOf } from './program';

export const inject: Command = {
  summary: "Run an unchanged Linux program on the machine's real OpenCL driver, with injected faults",
  operands: PROGRAM_OPERANDS,
  forwards: true,
  flags: FAULT_FLAGS,
  exits: PROGRAM_EXITS,
  examples: [
    'inject --trace -- clinfo -l',
    'inject --fail clCreateBuffer=CL_MEM_OBJECT_ALLOCATION_FAILURE,after=2,times=1 -- node app.js',
  ],

  run(args) {
    programOf(args);
    if (process.platform !== 'linux') throw new RangeError('This command is for Linux.');
    const configuration = new Configuration();
    const target = { deviceCount: () => undefined, sharedCounter: configuration.sharedCounter };
    for (const { call, outcome, options } of args.values('fail').map(faultOf)) {
      if (libraryOf(callNamed(call)) !== 'opencl')
        throw new RangeError(`inject takes only OpenCL calls, and ${callNamed(call)} is none. Use gpu-errors mock.`);
      if (options.deferred) throw new RangeError('inject cannot defer a fault, because the driver runs the command.');
      configuration.add(faultCommand(call, outcome, options, target));
    }
    // The mock's file is the layer too. The last in the list is the first that a call meets.
    const layers = [...new Set([...(process.env.OPENCL_LAYERS?.split(':') ?? []), openMock().path])];
    return runIntercepted(args, {
      configuration,
      env: () => ({
        ...process.env,
        OPENCL_LAYERS: layers.filter(Boolean).join(':'),
        GPU_ERRORS_INJECT_CONFIG: configuration.inherited(),
      }),
      setting: "on this machine's OpenCL driver, under a layer that injects faults",
      neverLoaded:
        'the layer was never loaded, so nothing was injected. The program made no OpenCL call, or no platform is ' +
        'installed, or its loader ignores OPENCL_LAYERS: ocl-icd honours that from 2.3.1.',
    });
  },
};
