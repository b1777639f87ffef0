const { dirname, join } = require('node:path');
const { CudaException, probe } = require('gpu-errors');
const { mockGpu } = require('gpu-errors/mock');
const { imitatedDriver } = require('./support/binaries');
const { driverThat, scratch, sharedLibrary, truncatedLibrary } = require('./support/files');
const { icd, needs, stubLibrary, vendor } = require('./support/machine');
const { inChild, NOWHERE, SEARCH } = require('./support/processes');

const probeWith = (env, options = {}) => inChild(env, (gpuErrors, given) => gpuErrors.probe(given), options);

needs('nvidia', 'compiler', 'no GPU').each([
  ['no-device', () => vendor.driver],
  ['stub-library', () => stubLibrary('libcuda.so')],
  ['no-library', () => NOWHERE],
  ['crashed', () => truncatedLibrary(join(scratch(), 'libcuda.so.1'))],
  ['timeout', () => driverThat('for (;;) pause();')],
  ['driver-mismatch', () => driverThat('return 803;')],
  ['error', () => driverThat('return 999;')],
])('the reason is %s for the driver that has that fault', (reason, make) => {
  const { cuda } = probeWith({ GPU_ERRORS_CUDA_LIBRARY: make() }, { timeoutMs: 4000 });
  expect(cuda).toMatchObject({
    available: false,
    mock: false,
    reason,
    devices: [],
    error: { hint: expect.stringMatching(/.{20}/) },
  });
});

needs('pocl', 'nvidia')('it finds the devices without loading a driver into the caller', () => {
  const env = { ...SEARCH, OCL_ICD_VENDORS: icd.pocl, LD_LIBRARY_PATH: dirname(vendor.driver) };
  const report = inChild(env, async (gpuErrors) => ({
    ...(await gpuErrors.probe()),
    loaded: /libcuda|libOpenCL/.test(require('node:fs').readFileSync('/proc/self/maps', 'utf8')),
  }));
  expect(report).toMatchObject({
    loaded: false,
    cuda: { driverVersion: 13020, libraryPath: vendor.driver },
    opencl: { available: true, mock: false, devices: [{ type: 'cpu' }] },
  });
});

test.each([
  ['healthy', undefined, undefined],
  ['no-driver', 'no-library', 'no-library'],
  ['stub-driver', 'stub-library', undefined],
  ['driver-mismatch', 'driver-mismatch', undefined],
  ['no-device', 'no-device', 'no-device'],
  ['no-platform', undefined, 'no-platform'],
])('the mock scenario %s gives %s and %s', async (scenario, ...reasons) => {
  const gpu = mockGpu({ scenario });
  const { cuda, opencl } = await probe().finally(gpu.restore);
  expect([cuda.reason, opencl.reason]).toEqual(reasons);
  expect([cuda.available, opencl.available]).toEqual(reasons.map((reason) => !reason));
  expect(cuda.mock).toBe(scenario !== 'no-driver');
  expect(cuda.error instanceof CudaException).toBe(Boolean(reasons[0]) && cuda.mock);
});

needs('compiler').each([0, 2])('a driver that gives %d bytes for every property is the one to blame', (bytes) => {
  const source = `#include <stddef.h>
    int clGetPlatformIDs(unsigned n, void **ids, unsigned *count) { if (count) *count = 1; if (ids) *ids = ids; return 0; }
    int clGetDeviceIDs(void *p, long type, unsigned n, void **ids, unsigned *count) { return clGetPlatformIDs(n, ids, count); }
    int clGetDeviceInfo(void *d, unsigned name, size_t n, void *value, size_t *size) { if (size) *size = ${bytes}; return 0; }
    int clGetPlatformInfo(void *p, unsigned name, size_t n, void *value, size_t *size) { return clGetDeviceInfo(p, name, n, value, size); }`;
  const { opencl } = probeWith({ GPU_ERRORS_OPENCL_LIBRARY: sharedLibrary(join(scratch(), 'libOpenCL.so.1'), source) });
  expect(opencl.error).toMatchObject({
    message: expect.stringContaining(`the driver returned ${bytes} byte(s) for CL_DEVICE_TYPE`),
    hint: expect.stringMatching(/^Update or remove that OpenCL driver/),
  });
});

needs('compiler')('it waits for eight GPUs that take three seconds each to start', () => {
  const driver = imitatedDriver({ CAPABILITIES: Array(8).fill(90), SECONDS_PER_GPU: 3 });
  expect(probeWith({ GPU_ERRORS_CUDA_LIBRARY: driver }).cuda.devices).toHaveLength(8);
});

test.each([
  [undefined, ['cuda', 'opencl']],
  [['vulkan'], ['vulkan']],
  [
    [' OpenCL', 'cuda', 'cuda'],
    ['cuda', 'opencl'],
  ],
  ['cuda', ['cuda']],
  [[], []],
])('apis: %j gives the keys %j', (apis, keys) => {
  expect(Object.keys(probeWith({ GPU_ERRORS_VULKAN_LIBRARY: NOWHERE }, { apis }))).toEqual(keys);
});

test('a wrong API is the error of whichever key is read', () => {
  const messages = Object.values(probeWith({}, { apis: ['vulcan'] })).map(({ error }) => error.message);
  expect(messages).toEqual(Array(3).fill(expect.stringContaining('Did you mean vulkan?')));
});

test('it ignores auto, and obeys always', () => {
  expect(probeWith({ GPU_ERRORS_MOCK: 'auto' }).cuda).toMatchObject({ available: false, mock: false });
  expect(probeWith({ GPU_ERRORS_MOCK: 'always' }).cuda).toMatchObject({ available: true, mock: true });
});

test('it resolves even with a bad setting, a bad option or no Node to start', () => {
  const noNode = inChild({}, (gpuErrors) => {
    process.execPath = '/no/such/node';
    return gpuErrors.probe();
  });
  const reports = [probeWith({ GPU_ERRORS_MOCK: 'maybe' }), probeWith({}, { timeoutMs: 'soon' }), noNode];
  expect(reports.map(({ opencl }) => [opencl.reason, opencl.error.message])).toEqual([
    ['error', expect.stringContaining('GPU_ERRORS_MOCK')],
    ['error', expect.stringContaining('soon')],
    ['error', expect.stringContaining('could not be started')],
  ]);
});
