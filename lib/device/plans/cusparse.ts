import { withCause } from '../../errors/gpu-error';
import { cudaMajorOfCusparse, cudaVersion, majorOf } from '../../status/versions';
import { errorsOf, requireLibrary } from '../access';
import { driverVersion } from '../cuda';
import { version } from '../cusparse';
import { because } from '../reason';
import { cudaPlan, cudaSession } from './cuda';
import { compare, expectFailure, type Plan, releaseAll } from './plan';

// | 1 0 2 |   | 1 |   |  7 |
// | 0 3 0 | · | 2 | = |  6 |
// | 4 0 5 |   | 3 |   | 19 |
const ROW_OFFSETS = Int32Array.of(0, 2, 3, 5);
const COLUMNS = Int32Array.of(0, 2, 1, 0, 2);
const VALUES = Float32Array.of(1, 2, 3, 4, 5);
const X = Float32Array.of(1, 2, 3);
const EXPECTED = Float32Array.of(7, 6, 19);

/** The error for a cuSPARSE that is sound, and does not go with this driver. */
const unusable = (reason: string, hint: string) =>
  because('no-library', withCause(errorsOf('cusparse').backendUnavailable(reason), undefined, hint));

export const cusparsePlan: Plan = {
  survey: (note) => ({
    ...cudaPlan.survey(note),
    'load-cusparse'() {
      const { mock, path } = requireLibrary('cusparse');
      const own = version();
      if (mock !== requireLibrary('cuda').mock) {
        throw unusable(
          `${path} is ${mock ? 'the mock, and the CUDA driver is real' : 'real, and the CUDA driver is the mock'}`,
          'A real library cannot work with a mocked one. Use --mock=always, or unset the GPU_ERRORS_*_LIBRARY variables.',
        );
      }
      // The search also finds the wheels of any Python, which may be for another CUDA than the machine's.
      const [needed, supported] = [cudaMajorOfCusparse(own), cudaVersion(driverVersion())];
      if (!mock && needed > majorOf(supported)) {
        throw unusable(
          `${path} is for CUDA ${needed}, and the driver supports CUDA ${supported}`,
          `Install cuSPARSE for CUDA ${majorOf(supported)} and name it in GPU_ERRORS_CUSPARSE_LIBRARY, or update the driver.`,
        );
      }
    },
  }),

  test(device) {
    const cuda = cudaSession();
    const { addon, handle } = requireLibrary('cusparse');
    const sparse = new addon.cusparse.Session(handle);
    const release = () => releaseAll(sparse, cuda);
    const y = new Float32Array(X.length);
    let addresses: bigint[] = [];
    const upload = (array: ArrayBufferView) => {
      const address = cuda.allocate(array.byteLength);
      cuda.copyIn(address, array);
      return address;
    };
    return {
      steps: {
        context: () => cuda.createContext(device.index),
        handle: () => sparse.createHandle(),
        'copy-in'() {
          addresses = [ROW_OFFSETS, COLUMNS, VALUES, X, y].map(upload);
        },
        describe: () => sparse.describe(X.length, VALUES.length, ...addresses),
        spmv: () => sparse.multiply(cuda.allocate(Math.max(sparse.workspaceSize(), 1))),
        synchronize: () => cuda.synchronize(),
        'copy-back': () => cuda.copyOut(addresses.at(-1) ?? 0n, y),
        compare: () => compare('cusparse', device, y, EXPECTED),
        free: release,
      },
      faults: {
        'fault-descriptor'() {
          const expectation = { names: ['CUSPARSE_STATUS_INVALID_VALUE'], calls: ['cusparseCreateCsr'] };
          expectFailure('cusparse', expectation, () => sparse.describe(-1, VALUES.length, ...addresses));
        },
      },
      release,
    };
  },
};
