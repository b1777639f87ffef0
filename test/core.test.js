// What the build and the library entries promise.
const { catalogue } = require('../lib/status/catalogue');
const { run } = require('./support/processes');
const { thrown } = require('./support/thrown');

test.each(['gpu-errors', 'gpu-errors/mock'])('importing %s reads one file, and writes no global', (entry) => {
  const script = `const fs = require('node:fs');
    const file = require.resolve('${entry}');
    const touched = new Set();
    for (const name of Object.keys(fs).filter((key) => key.endsWith('Sync'))) {
      const original = fs[name];
      fs[name] = (...args) => (touched.add(args[0]), original(...args));
    }
    const before = Reflect.ownKeys(globalThis);
    require(file);
    const added = Reflect.ownKeys(globalThis).filter((key) => !before.includes(key)).map(String);
    console.log(JSON.stringify([[...touched].map((path) => path === file), added]));`;
  expect(JSON.parse(run(process.execPath, ['-e', script]).stdout)).toEqual([[true], []]);
});

test("a library's entry decides the class of its errors, and what a failure is", () => {
  const { CLError, nccl } = require('../lib');
  const { errorClass, failure } = catalogue.nccl;
  Object.assign(catalogue.nccl, { errorClass: 'CLError', failure: 'negative' });
  try {
    expect([nccl.throwIfFailed(2), nccl.verifyDisposed(true, 2), nccl.describe(2)]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
    expect([nccl.result(2, 'value').value, nccl.wrap(() => 2)()]).toEqual(['value', 2]);
    const error = thrown(() => nccl.throwIfFailed(-2));
    expect([error instanceof CLError, error.library, error.code]).toEqual([true, 'nccl', -2]);
  } finally {
    Object.assign(catalogue.nccl, { errorClass, failure });
  }
});

test('a constructor leaves the driver log for the check', () => {
  const { cuda, CudaException } = require('gpu-errors');
  const gpu = require('gpu-errors/mock').mockGpu();
  gpu.fail('cuInit', 803, { log: 'for the check' });
  const status = require('koffi').load(gpu.libraryPath).func('int cuInit(uint)')(0);
  const [built, checked] = [new CudaException(status, { call: 'cuInit' }), cuda.result(status, null, 'cuInit').error];
  gpu.restore();
  expect([built.mock, built.log, checked.log]).toEqual([true, undefined, expect.stringContaining('for the check')]);
});
