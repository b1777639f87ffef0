import { withDefault } from '../../check/result';
import { requireLibrary } from '../access';
import { driverVersion, requireDevices } from '../cuda';
import { broken, PTX } from './kernels';
import { compare, expectFailure, IMPOSSIBLE_BYTES, kernelData, type Plan, SKIPPED } from './plan';

/** In the first page, which no allocation can have. */
const ILLEGAL_ADDRESS = 16n;

export function cudaSession() {
  const { addon, handle } = requireLibrary('cuda');
  return new addon.cuda.Session(handle);
}

export const cudaPlan: Plan = {
  survey: (note) => ({
    load() {
      const { mock, path } = requireLibrary('cuda');
      note({ mock, libraryPath: path });
    },
    init() {
      try {
        note({ devices: requireDevices() });
      } catch (error) {
        // The version helps most where the driver does not start.
        note(withDefault({}, () => ({ driverVersion: driverVersion() })));
        throw error;
      }
      note({ driverVersion: driverVersion() });
    },
  }),

  test(device) {
    const session = cudaSession();
    const { input, expected, output } = kernelData();
    const block = Math.min(128, device.limits.maxGroupSize, device.limits.maxLocalSizes[0] ?? 1);
    let address = 0n;
    return {
      steps: {
        context: () => session.createContext(device.index),
        allocate() {
          address = session.allocate(input.byteLength);
        },
        'copy-in': () => session.copyIn(address, input),
        'load-kernel': () => session.loadKernel(PTX, 'smoke'),
        launch: () => session.launch(Math.ceil(input.length / block), block, address, input.length),
        synchronize: () => session.synchronize(),
        'copy-back': () => session.copyOut(address, output),
        compare: () => compare('cuda', device, output, expected),
        free: () => session.release(),
      },
      faults: {
        'fault-allocation'() {
          session.createContext(device.index);
          const expectation = { names: ['CUDA_ERROR_OUT_OF_MEMORY'], calls: ['cuMemAlloc'] };
          expectFailure('cuda', expectation, () => session.allocate(IMPOSSIBLE_BYTES));
        },
        'fault-compile'() {
          const expectation = { names: ['CUDA_ERROR_INVALID_PTX'], calls: ['cuModuleLoadDataEx'], log: true as const };
          expectFailure('cuda', expectation, () => session.loadKernel(broken(PTX), 'smoke'));
        },
        'fault-launch'() {
          session.loadKernel(PTX, 'smoke');
          const expectation = { names: ['CUDA_ERROR_INVALID_VALUE'], calls: ['cuLaunchKernel'] };
          expectFailure('cuda', expectation, () => session.launch(1, device.limits.maxGroupSize + 1, 0n, 0));
        },
        // Last, because nothing works in this process after it.
        'fault-illegal-address'() {
          if (device.mock) return SKIPPED;
          // A Jetson reports a bad address as a failed launch.
          const fatal = { names: ['CUDA_ERROR_ILLEGAL_ADDRESS', 'CUDA_ERROR_LAUNCH_FAILED'], fatal: true as const };
          // Under CUDA_LAUNCH_BLOCKING=1 the launch itself waits for the kernel.
          expectFailure('cuda', { ...fatal, calls: ['cuLaunchKernel', 'cuCtxSynchronize'] }, () => {
            session.launch(1, 1, ILLEGAL_ADDRESS, 1);
            session.synchronize();
          });
          return expectFailure('cuda', { ...fatal, calls: ['cuMemAlloc'] }, () => session.allocate(4));
        },
      },
      release: () => session.release(),
    };
  },
};
