const { CLError, CudaException, cublas, cuda, opencl, toResult, withDefault } = require('gpu-errors');
const { needs } = require('./support/machine');
const { inChild, run } = require('./support/processes');
const { firstFrame, thrown } = require('./support/thrown');

const checks = {
  'cuda.throwIfFailed': cuda.throwIfFailed,
  'CudaException.throwIfFailed': CudaException.throwIfFailed,
  'CLError.throwIfFailed': CLError.throwIfFailed,
  'cublas.verifyDisposed': (status) => cublas.verifyDisposed(true, status),
  'opencl.throwIfEventFailed': opencl.throwIfEventFailed,
};

describe.each(Object.entries(checks))('%s', (_, check) => {
  test('passes success, and throws a failure with a stack that starts at the caller', () => {
    expect(check(0)).toBeUndefined();
    const error = thrown(() => check(-5));
    expect([error.code, firstFrame(error)]).toEqual([-5, expect.stringContaining(__filename)]);
  });

  test.each([
    [undefined, /return type missing/],
    [null, /return type missing/],
    [Number.NaN, /NaN/],
    [0.5, /signed 32-bit/],
    [2 ** 32, /signed 32-bit/],
    ['0', /the string "0"/],
    [0n, /bigint/],
    [false, /not a comparison/],
    [Promise.resolve(0), /await missing/],
    [[0], /type object/],
  ])('never takes %p for success', (status, cause) => {
    expect(thrown(() => check(status))).toMatchObject({ name: 'TypeError', message: expect.stringMatching(cause) });
  });
});

test('an OpenCL status that was read as unsigned means its signed value', () => {
  expect(thrown(() => opencl.throwIfFailed(4294967260))).toMatchObject({ code: -36, name: 'CL_INVALID_COMMAND_QUEUE' });
});

test('an event that is queued, submitted or running has not failed', () => {
  expect([3, 2, 1].map((status) => opencl.throwIfEventFailed(status))).toEqual([undefined, undefined, undefined]);
});

test('a check leaves the stack trace limit as it was', () => {
  const limit = Error.stackTraceLimit;
  for (const status of [2, 'no status']) thrown(() => cuda.throwIfFailed(status));
  expect(Error.stackTraceLimit).toBe(limit);
});

test('a log function runs only on failure, and cannot hide it', () => {
  const log = jest.fn(() => {
    throw new Error('no such program');
  });
  opencl.throwIfFailed(0, { log });
  expect(log).not.toHaveBeenCalled();
  expect(thrown(() => opencl.throwIfFailed(-11, { log }))).toMatchObject({
    code: -11,
    log: '(the log could not be read: no such program)',
  });
});

test('result gives the value or the error, and throws for what is no status', () => {
  expect(cuda.result(0, 'value')).toEqual({ ok: true, value: 'value' });
  expect(cuda.result(2, 'value', 'cuMemAlloc')).toEqual({ ok: false, error: expect.any(CudaException) });
  expect(() => cuda.result(undefined, 'value')).toThrow(TypeError);
});

test('verifyDisposed warns from a finaliser, and does not throw', () => {
  const warning = inChild({}, async ({ cuda: driver }) => {
    driver.verifyDisposed(false, 201, 'cuMemFree');
    const [emitted] = await require('node:events').once(process, 'warning');
    return emitted.message;
  });
  expect(warning).toBe('cuMemFree failed: invalid device context (CUDA_ERROR_INVALID_CONTEXT, 201)');
});

describe('toResult and withDefault', () => {
  const fail = () => cuda.throwIfFailed(2);
  const mistake = () => cuda.throwIfFailed(undefined);

  test('catch a GpuError, sync or async', async () => {
    expect([toResult(() => 1), toResult(fail).error.code]).toEqual([{ ok: true, value: 1 }, 2]);
    expect([withDefault('cpu', () => 'gpu'), withDefault('cpu', fail)]).toEqual(['gpu', 'cpu']);
    expect(await toResult(async () => fail())).toMatchObject({ ok: false, error: { code: 2 } });
    expect(await Promise.all([withDefault(0, async () => 1), withDefault(0, async () => fail())])).toEqual([1, 0]);
  });

  test("let a programmer's TypeError through", async () => {
    expect(() => toResult(mistake)).toThrow(TypeError);
    expect(() => withDefault(0, Promise.resolve())).toThrow(/Pass a function/);
    await expect(withDefault(0, async () => mistake())).rejects.toThrow(TypeError);
  });
});

test.each([
  [function cuMemAlloc() {}, 'cuMemAlloc'],
  [{ call: 5 }, '5'],
  [null, undefined],
])('a call that is no name (%p) does not hide the failure', (call, name) => {
  const error = thrown(() => cuda.throwIfFailed(2, call));
  expect([error.code, error.call]).toEqual([2, name]);
});

test("a log may be an ArrayBuffer, and a log function's own errors have stacks", () => {
  const logOf = (log) => opencl.result(-11, null, { log }).error.log;
  expect(logOf(new TextEncoder().encode('bytes\0').buffer)).toBe('bytes');
  expect(logOf(() => new Error().stack)).toContain(__filename);
});

needs('linux')(
  'with no file descriptor left, a failure keeps its meaning, probe resolves, and all works again later',
  () => {
    const script = `const fs = require('node:fs');
    const { cuda, fromError, probe } = require('gpu-errors');
    const held = [];
    try { for (;;) held.push(fs.openSync('/dev/null')); } catch {}
    const [{ category, fatal }, converted, probed] = [cuda.result(700).error, fromError(new Error('cuInit: 100')), probe()];
    for (const descriptor of held) fs.closeSync(descriptor);
    probed.then((report) => console.log(category, fatal, converted.code, report.cuda.error.hint, cuda.devices().length));`;
    const args = ['-c', 'ulimit -n 100; exec "$0" -e "$1"', process.execPath, script];
    expect(run('bash', args, { env: { GPU_ERRORS_MOCK: 'always' } }).stdout).toMatch(
      /^kernel-fault true 100 Close some files.* 1\n$/,
    );
  },
);
