const { existsSync } = require('node:fs');
const koffi = require('koffi');
const { cuda, cusparse, opencl } = require('gpu-errors');
const { mockGpu } = require('gpu-errors/mock');
const { PTX } = require('../lib/device/plans/kernels');
const { bind } = require('./conformance/calls');
const { driverThat } = require('./support/files');
const { needs, vendor } = require('./support/machine');
const { inChild, NOWHERE } = require('./support/processes');
const { thrown } = require('./support/thrown');

const SIGNATURES = `
  int cuInit(uint)
  int cuDriverGetVersion(_Out_ int *)
  int cuCtxCreate_v2(_Out_ void **, uint, int)
  int cuCtxSynchronize()
  int cuMemAlloc_v2(_Out_ uint64 *, size_t)
  int cuMemFree_v2(uint64)
  int cuMemcpyHtoD_v2(uint64, void *, size_t)
  int cuStreamCreate(_Out_ void **, uint)
  int cuStreamDestroy_v2(void *)
  int cuModuleLoadData(_Out_ void **, str)
  int cuModuleGetFunction(_Out_ void **, void *, str)
  int cuLaunchKernel(void *, uint, uint, uint, uint, uint, uint, uint, void *, void **, void *)`;

let gpu;
afterEach(() => gpu?.restore());

/** A mock with a current context, and bindings on it. */
function start(options) {
  gpu = mockGpu(options);
  const cu = bind(gpu.libraryPath, SIGNATURES);
  cu.cuInit(0);
  cu.cuCtxCreate([null], 0, 0);
  return { ...cu, allocate: (bytes, slot = [0]) => cu.cuMemAlloc(slot, bytes) };
}

describe('the machine', () => {
  test('has the devices that were asked for, each labelled', () => {
    const limits = {
      maxGroupSize: 256,
      maxLocalSizes: [256, 128, 2],
      maxGroupCounts: [9, 8, 7],
      nonUniformGroups: false,
    };
    const device = { name: 'Ünïcode & 100% GPU', totalMemory: 2 ** 40, computeCapability: '12.0', limits };
    const { maxGroupCounts: _, ...clLimits } = { ...limits, nonUniformGroups: true };
    const platform = {
      name: 'P',
      vendor: 'V',
      devices: [{ name: 'D', type: 'cpu', totalMemory: 99, limits: clLimits }],
    };
    gpu = mockGpu({ cudaDevices: [{}, device], openclPlatforms: [{ devices: [] }, platform] });
    expect(cuda.devices()[1]).toEqual({ ...device, index: 1, mock: true });
    expect(opencl.platforms()).toMatchObject([{ devices: [] }, { ...platform, mock: true }]);
    expect([cuda.driverVersion(), cusparse.version(), opencl.getPlatformInfo(1, 'CL_PLATFORM_NAME')]).toEqual([
      13020,
      '12.7.9',
      'P',
    ]);
  });

  test("takes a machine's own description, and names the count for an index past it", () => {
    gpu = mockGpu();
    const [cudaDevices, openclPlatforms] = [cuda.devices(), opencl.platforms()];
    gpu = mockGpu({ cudaDevices, openclPlatforms });
    expect([cuda.devices(), opencl.platforms()]).toEqual([cudaDevices, openclPlatforms]);
    expect(() => opencl.getPlatformInfo(9, 'CL_PLATFORM_NAME')).toThrow(RangeError);
  });

  test('has finite memory, which a free gives back', () => {
    const { allocate, cuMemFree } = start({ cudaDevices: [{ totalMemory: 1000 }] });
    const first = [0];
    expect([allocate(600, first), allocate(600), cuMemFree(first[0]), allocate(600)]).toEqual([0, 2, 0, 0]);
  });

  test('refuses freed handles, and a copy one byte too long', () => {
    const cu = start();
    const [memory, stream] = [[0], [null]];
    cu.allocate(8, memory);
    cu.cuStreamCreate(stream, 0);
    const copy = (bytes) => cu.cuMemcpyHtoD(memory[0], Buffer.alloc(bytes), bytes);
    expect([copy(8), copy(9), cu.cuMemFree(memory[0]), copy(8)]).toEqual([0, 1, 0, 1]);
    expect([cu.cuStreamDestroy(stream[0]), cu.cuStreamDestroy(stream[0])]).toEqual([0, 400]);
  });

  test('counts right when threads allocate at once', async () => {
    gpu = mockGpu();
    const library = koffi.load(gpu.libraryPath);
    const context = library.func('void *clCreateContextFromType(void *, uint64, void *, void *, void *)')(
      null,
      4,
      null,
      null,
      null,
    );
    const create = opencl.wrapErrcode(
      library.func('void *clCreateBuffer(void *, uint64, size_t, void *, _Out_ int *)'),
    );
    gpu.fail('clCreateBuffer', -4, { after: 500, times: 100 });
    const outcomes = [];
    const work = async () => {
      for (let turn = 0; turn < 100; turn++)
        outcomes.push(await create.async(context, 1, 64, null).catch(() => 'failed'));
    };
    await Promise.all(Array.from({ length: 16 }, work));
    expect([
      outcomes.filter((outcome) => outcome === 'failed').length,
      new Set(outcomes).size,
      gpu.leaks().length,
    ]).toEqual([100, 1501, 1501]);
  });
});

describe('a fault', () => {
  test('strikes after some calls, some times, or above a size', () => {
    const { allocate } = start();
    gpu.fail('cuMemAlloc_v2', 'cuda_error_out_of_memory', { after: 1, times: 2 });
    expect([1, 1, 1, 1].map((bytes) => allocate(bytes))).toEqual([0, 2, 2, 0]);
    gpu.fail('cuMemAlloc', 2, { aboveBytes: 100 });
    expect([100, 101, 100, 101].map((bytes) => allocate(bytes))).toEqual([0, 2, 0, 2]);
  });

  test('brings its log to the error', () => {
    gpu = mockGpu();
    gpu.fail('cuInit', 'CUDA_ERROR_UNKNOWN', { log: 'firmware & fans' });
    expect(thrown(cuda.init)).toMatchObject({ code: 999, mock: true, log: expect.stringContaining('firmware & fans') });
  });

  test('that is fatal poisons all later work, and one that is not does not', () => {
    const { allocate, cuCtxSynchronize, cuCtxCreate } = start();
    gpu.fail('cuCtxSynchronize', 'CUDA_ERROR_INVALID_VALUE', { times: 1 });
    gpu.fail('cuCtxSynchronize', 'CUDA_ERROR_ILLEGAL_ADDRESS', { times: 1 });
    expect([cuCtxSynchronize(), allocate(1)]).toEqual([1, 0]);
    expect([cuCtxSynchronize(), allocate(1), cuCtxSynchronize(), cuCtxCreate([null], 0, 0)]).toEqual([
      700, 700, 700, 700,
    ]);
  });

  test('that is deferred surfaces at the next wait', () => {
    const cu = start();
    const [loaded, kernel] = [[null], [null]];
    cu.cuModuleLoadData(loaded, PTX);
    cu.cuModuleGetFunction(kernel, loaded[0], 'smoke');
    gpu.fail('cuLaunchKernel', 700, { deferred: true });
    expect(cu.cuLaunchKernel(kernel[0], 1, 1, 1, 1, 1, 1, 0, null, [null, null], null)).toBe(0);
    expect(cu.cuCtxSynchronize()).toBe(700);
  });

  test.each([
    [['cuMemAloc', 2], /Unknown call "cuMemAloc". The nearest are cuMemAlloc,/],
    [['cuMemAlloc', 'OUT_OF_MEMORY'], /nearest are CUDA_ERROR_OUT_OF_MEMORY/],
    [['cuMemAlloc', 'CL_OUT_OF_RESOURCES'], /Unknown cuda status/],
    [['cuMemAlloc', 703.5], /Unknown cuda status/],
    [['cuMemAlloc', 99], /nearest are CUDA_ERROR_NO_DEVICE \(100\)/],
    [['cuMemAlloc', 0], /CUDA_SUCCESS is no failure/],
    [['cuMemAlloc', 2, { time: 1 }], /Did you mean times/],
    [['cuMemAlloc', 2, { after: -1 }], /after must be a whole number/],
    [['cuInit', 2, { aboveBytes: 1 }], /aboveBytes cannot apply to cuInit/],
  ])('%j is refused', (args, message) => {
    gpu = mockGpu();
    expect(() => gpu.fail(...args)).toThrow(message);
  });
});

test.each([
  [{ scenario: 'no-devices' }, /Did you mean no-device/],
  [{ devices: [] }, /Unknown mockGpu option "devices"/],
  [{ cudaDevices: [{ memory: 1 }] }, /Unknown mock device option "memory".*totalMemory/],
  [{ cudaDevices: 2 }, /must be an array/],
  [{ cudaDevices: [{ totalMemory: '8GB' }] }, /totalMemory must be a whole number/],
])('mockGpu refuses %j', (options, message) => expect(() => mockGpu(options)).toThrow(message));

describe('the scope', () => {
  test('records calls and leaks, and keeps them after restore', () => {
    const { allocate } = start();
    allocate(64);
    allocate(0);
    gpu.restore();
    expect(gpu.calls().slice(-2)).toEqual([
      { call: 'cuMemAlloc', status: 0 },
      { call: 'cuMemAlloc', status: 1 },
    ]);
    expect(gpu.leaks()).toEqual([
      { library: 'cuda', kind: 'context', call: 'cuCtxCreate' },
      { library: 'cuda', kind: 'memory', call: 'cuMemAlloc', bytes: 64 },
    ]);
    expect(() => gpu.fail('cuInit', 1)).toThrow(/has been restored/);
  });

  test('keeps the last 100,000 calls', () => {
    const { cuDriverGetVersion } = start();
    for (let turn = 0; turn < 100_000; turn++) cuDriverGetVersion(null);
    const calls = gpu.calls();
    expect([calls.length, calls[0].call]).toEqual([100_000, 'cuDriverGetVersion']);
  });

  test('of a new mock has nothing of the last', () => {
    start().allocate(64);
    gpu.fail('cuInit', 700);
    thrown(cuda.init);
    gpu = mockGpu();
    expect([gpu.calls(), gpu.leaks(), cuda.devices().length]).toEqual([[], [], 1]);
  });

  needs('nvidia', 'no GPU')('ends with the real driver back in place', () => {
    const outcomes = inChild({ GPU_ERRORS_CUDA_LIBRARY: vendor.driver }, ({ cuda: driver, toResult }) => {
      const outcome = () => {
        const { value, error } = toResult(driver.devices);
        return error ? [error.code, error.mock] : [0, value[0].mock];
      };
      const before = outcome();
      const mock = require('gpu-errors/mock').mockGpu();
      const during = outcome();
      mock[Symbol.dispose]();
      return [before, during, outcome()];
    });
    expect(outcomes).toEqual([
      [100, false],
      [0, true],
      [100, false],
    ]);
  });

  test('reaches a child process through env(), and leaves no files', () => {
    gpu = mockGpu({ cudaDevices: [{ name: 'Inherited' }] });
    gpu.fail('cuDriverGetVersion', 999);
    const env = gpu.env();
    expect(inChild(env, ({ cuda: driver }) => driver.devices()[0].name)).toBe('Inherited');
    expect(inChild(env, ({ cuda: driver }) => driver.driverVersion())).toMatchObject({ code: 999, mock: true });
    gpu.restore();
    expect(existsSync(env.LD_LIBRARY_PATH?.split(':')[0] ?? NOWHERE)).toBe(false);
  });
});

needs('compiler').each([
  ['auto', 'absent', () => NOWHERE, [{ mock: true }]],
  ['auto', 'without a device', () => driverThat('return 100;'), [{ mock: true }]],
  ['auto', 'broken', () => driverThat('return 999;'), { code: 999, mock: false }],
  ['always', 'broken', () => driverThat('return 999;'), [{ mock: true }]],
  ['off', 'absent', () => NOWHERE, { kind: 'library_not_found' }],
])('GPU_ERRORS_MOCK=%s, with a driver that is %s', (mode, _, path, expected) => {
  const env = { GPU_ERRORS_MOCK: mode, GPU_ERRORS_CUDA_LIBRARY: path() };
  expect(inChild(env, ({ cuda: driver }) => driver.devices())).toMatchObject(expected);
});
