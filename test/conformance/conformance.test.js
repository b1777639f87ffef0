// The same calls on the mock and on the real libraries, each run in a process of its own.
const { symlinkSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { mockGpu } = require('gpu-errors/mock');
const { broken, PTX } = require('../../lib/device/plans/kernels');
const { scratch } = require('../support/files');
const { icd, needs, realLibrary, stubLibrary, vendor } = require('../support/machine');
const { inChild } = require('../support/processes');

function callsOn(api, path, env) {
  const suite = join(__dirname, api);
  const rows = inChild(env, (_, file, ...args) => require(file)(...args), suite, path, {
    ptx: PTX,
    brokenPtx: broken(PTX),
  });
  if (!Array.isArray(rows)) throw new Error(rows.stack);
  const column = (key) => rows.map((row) => `${row.name}: ${row[key]}`);
  return { got: column('got'), expected: column('expected') };
}

function callsOnMock(api, scenario, arrange = () => {}) {
  const gpu = mockGpu({ scenario });
  try {
    arrange(gpu);
    return callsOn(api, gpu.libraryPath, gpu.env());
  } finally {
    gpu.restore();
  }
}

function stubAsDriver() {
  const folder = scratch();
  symlinkSync(stubLibrary('libcuda.so'), join(folder, 'libcuda.so.1'));
  return folder;
}

test.each(['cuda', 'cudart', 'cusparse', 'cublas', 'nvml', 'opencl', 'opencl-commands'])(
  'the healthy mock of %s gives the expected statuses',
  (api) => {
    const { got, expected } = callsOnMock(api, 'healthy');
    expect(got).toEqual(expected);
  },
);

needs('pocl').each(['opencl', 'opencl-commands'])('PoCL answers as the mock does in the suite %s', (suite) => {
  expect(callsOnMock(suite, 'healthy').got).toEqual(
    callsOn(suite, 'libOpenCL.so.1', { OCL_ICD_VENDORS: icd.pocl }).got,
  );
});

needs('nvidia', 'no GPU').each([
  ['the 13.2 driver', 'cuda', 'no-device', () => vendor.driver],
  ['the 12.9 driver', 'cuda', 'no-device', () => vendor.previousDriver],
  ["the driver's stub", 'cuda', 'stub-driver', () => stubLibrary('libcuda.so')],
  ['cuSPARSE', 'cusparse', 'no-device', () => realLibrary('cusparse')],
])('without a GPU, %s answers as the mock of %s does in the scenario %s', (_, api, scenario, path) => {
  expect(callsOnMock(api, scenario).got).toEqual(callsOn(api, path(), {}).got);
});

const runtime12 = join(vendor.root, 'previous/targets/x86_64-linux/lib/libcudart.so.12');

needs('nvidia', 'no GPU').each([
  ['the runtime 13', 'cudart', 'no-device', () => realLibrary('cudart'), () => dirname(vendor.driver)],
  ['the runtime 12', 'cudart', 'no-device', () => runtime12, () => dirname(vendor.driver)],
  ['the runtime 13', 'cudart', 'stub-driver', () => realLibrary('cudart'), stubAsDriver],
  ['cuBLAS', 'cublas', 'no-device', () => realLibrary('cublas'), () => dirname(vendor.driver)],
])(
  'on a driver without a GPU, %s answers as the mock of %s does in the scenario %s',
  (_, api, scenario, path, folder) => {
    expect(callsOnMock(api, scenario).got).toEqual(callsOn(api, path(), { LD_LIBRARY_PATH: folder() }).got);
  },
);

// The real one crashes later in the whole suite.
needs('nvidia', 'no GPU')('the runtime 13 refuses the 12.9 driver, and the mock of that, as too old', () => {
  const count = (path, env) =>
    inChild(env, (_, file) => require('koffi').load(file).func('int cudaGetDeviceCount(_Out_ int *)')([0]), path);
  const gpu = mockGpu({ driverVersion: 12090 });
  const onMock = count('libcudart.so.13', gpu.env());
  gpu.restore();
  expect([onMock, count(realLibrary('cudart'), { LD_LIBRARY_PATH: dirname(vendor.previousDriver) })]).toEqual([35, 35]);
});

needs('nvml', 'no GPU')('without a kernel module, NVML answers as the mock does whose start fails', () => {
  const { got } = callsOnMock('nvml', 'healthy', (gpu) => gpu.fail('nvmlInit', 'NVML_ERROR_DRIVER_NOT_LOADED'));
  expect(got).toEqual(callsOn('nvml', join(vendor.root, 'nvml/libnvidia-ml.so.1'), {}).got);
});

needs('GPU').each([
  ['cudart', () => realLibrary('cudart') ?? 'libcudart.so.13'],
  ['cublas', () => realLibrary('cublas') ?? 'libcublas.so.13'],
  ['nvml', () => 'libnvidia-ml.so.1'],
  ['cuda', () => 'libcuda.so.1'],
  ['cusparse', () => realLibrary('cusparse') ?? 'libcusparse.so.12'],
])('on a GPU, %s answers as the mock does', (api, path) => {
  expect(callsOnMock(api, 'healthy').got).toEqual(callsOn(api, path(), {}).got);
});
