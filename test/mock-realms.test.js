// The mock is one per process, while jest and worker threads make many copies of this package.
const { readdirSync } = require('node:fs');
const { join } = require('node:path');
const { scratch } = require('./support/files');
const { icd, needs } = require('./support/machine');
const { cli, inChild, root, run } = require('./support/processes');

test('it still stands in after jest.resetModules', async () => {
  const before = require('gpu-errors');
  const gpu = require('gpu-errors/mock').mockGpu({ cudaDevices: [{ name: 'Kept' }] });
  jest.resetModules();
  const after = require('gpu-errors');
  const names = [before.cuda.devices(), after.cuda.devices(), (await after.probe()).cuda.devices].map(
    ([{ name }]) => name,
  );
  require('gpu-errors/mock').mockGpu().restore();
  expect(names).toEqual(['Kept', 'Kept', 'Kept']);
  expect(() => gpu.fail('cuInit', 1)).toThrow(/replaced/);
});

test('a jest file that never restores leaves no fault to the next', () => {
  const text = `test('it starts clean, and leaves a fault', () => {
    process.env.GPU_ERRORS_MOCK = 'always';
    require(${JSON.stringify(root)}).cuda.init();
    require(${JSON.stringify(join(root, 'dist/mock'))}).mockGpu().fail('cuInit', 803);
  });`;
  const cwd = scratch({ 'package.json': '{ "jest": { "transform": {} } }', 'a.test.js': text, 'b.test.js': text });
  const { status, stderr } = run(process.execPath, [require.resolve('jest/bin/jest'), '--runInBand'], { cwd });
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining('2 passed') });
});

/** A jest project of two files with one test each. */
function jestProject(body, settings = {}) {
  const text = `const koffi = require(${JSON.stringify(require.resolve('koffi'))});
    const { mockGpu } = require(${JSON.stringify(join(root, 'dist/mock'))});
    ${body}`;
  const manifest = JSON.stringify({ jest: { transform: {}, cache: false, ...settings } });
  return scratch({ 'package.json': manifest, 'a.test.js': text, 'b.test.js': text });
}

const JEST = [process.execPath, require.resolve('jest/bin/jest')];

needs('linux')('under the command, a jest file leaves no fault to the own bindings of the next, and no folder', () => {
  const cwd = jestProject(`const cuInit = koffi.load('libcuda.so.1').func('int cuInit(uint)');
    afterAll(() => expect(cuInit(0)).toBe(803));
    test('it starts clean, and leaves a fault', () => {
      expect(cuInit(0)).toBe(0);
      const gpu = mockGpu();
      gpu.fail('cuInit', 803);
      gpu.env();
    });`);
  const TMPDIR = scratch();
  const { status, stderr } = cli(['mock', '--', ...JEST, '--runInBand'], { TMPDIR }, { cwd });
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining('2 passed') });
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith('gpu-errors'))).toEqual([]);
});

test.each([true, false])(
  'with workerThreads: %s, jest warns of shared faults only where files share them',
  (workerThreads) => {
    const cwd = jestProject("test('it has a mock', () => mockGpu().restore());", { workerThreads });
    const { status, stderr } = run(JEST[0], [JEST[1], '--maxWorkers=2'], { cwd });
    expect([status, /workerThreads: false in jest/.test(stderr)]).toEqual([0, workerThreads]);
  },
);

test("a thread that replaces another's mock is warned", () => {
  const warning = inChild({}, async () => {
    require('gpu-errors/mock').mockGpu();
    const source = `process.on('warning', ({ message }) => require('node:worker_threads').parentPort.postMessage(message));
      require('gpu-errors/mock').mockGpu();`;
    const worker = new (require('node:worker_threads').Worker)(source, { eval: true });
    return (await require('node:events').once(worker, 'message'))[0];
  });
  expect(warning).toContain("pool: 'forks' in vitest");
});

test("a worker thread's own bindings get the main thread's faults, labelled and with their log", () => {
  const error = inChild({}, async () => {
    const gpu = require('gpu-errors/mock').mockGpu();
    gpu.fail('cuInit', 803, { log: 'from the fault' });
    const source = `const { parentPort, workerData } = require('node:worker_threads');
      const cuInit = require('koffi').load(workerData).func('int cuInit(uint)');
      parentPort.postMessage(require('gpu-errors').cuda.result(cuInit(0), null, 'cuInit').error.toJSON());`;
    const worker = new (require('node:worker_threads').Worker)(source, { eval: true, workerData: gpu.libraryPath });
    return (await require('node:events').once(worker, 'message'))[0];
  });
  expect(error).toMatchObject({ code: 803, mock: true, log: expect.stringContaining('from the fault') });
});

needs('pocl')("beside a real library, only the mock's own status is labelled", () => {
  const labels = inChild({ OCL_ICD_VENDORS: icd.pocl }, ({ opencl }) => {
    const labelOf = (path) => opencl.result(require('koffi').load(path).func('int clFinish(void *)')(null)).error.mock;
    opencl.platforms();
    const gpu = require('gpu-errors/mock').mockGpu();
    gpu.restore();
    return ['libOpenCL.so.1', gpu.libraryPath, 'libOpenCL.so.1'].map(labelOf);
  });
  expect(labels).toEqual([false, true, false]);
});
