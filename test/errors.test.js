const { inspect } = require('node:util');
const gpuErrors = require('gpu-errors');
const { run } = require('./support/processes');
const { firstFrame, thrown } = require('./support/thrown');

const { BackendError, backendErrors, CLError, CudaException, formatError, GpuError, isGpuError } = gpuErrors;
const { KernelError, kernelErrors, reviveError } = gpuErrors;

describe('an error with a status', () => {
  test('starts its message at the description, or at the call, or at the words of the caller', () => {
    const messages = [{}, { call: 'cuMemAlloc' }, { call: 'cuMemAlloc', message: 'weights' }].map(
      (details) => new CudaException(2, details).message,
    );
    expect(messages).toEqual([
      'out of memory (CUDA_ERROR_OUT_OF_MEMORY, 2)',
      'cuMemAlloc failed: out of memory (CUDA_ERROR_OUT_OF_MEMORY, 2)',
      'weights: cuMemAlloc failed: out of memory (CUDA_ERROR_OUT_OF_MEMORY, 2)',
    ]);
  });

  test('has its hint and log as enumerable data, and its description and cause hidden', () => {
    const cause = new Error('inner');
    const error = new CLError(-11, { log: Buffer.from('line 3: oops\0\0'), cause });
    expect({ ...error }).toMatchObject({ hint: error.hint, log: 'line 3: oops', code: -11, library: 'opencl' });
    expect(Object.keys(error)).not.toEqual(expect.arrayContaining([expect.stringMatching(/description|cause/)]));
    expect(error.cause).toBe(cause);
  });

  test('shows message, hint and log in console.log and when it is not caught', () => {
    const error = new CLError(-11, { log: 'line 3: oops' });
    const script = "require('gpu-errors').opencl.throwIfFailed(-11, { log: 'line 3: ' + 'oops' })";
    for (const text of [inspect(error), run(process.execPath, ['-e', script]).stderr]) {
      for (const part of [error.message, error.hint.slice(0, 30), 'line 3: oops']) expect(text).toContain(part);
    }
  });

  test.each([
    [() => new CudaException(0), 'RangeError', /means success/],
    [() => new CLError(0), 'RangeError', /means success/],
    [() => new CudaException('2'), 'TypeError', /the string "2"/],
    [() => new CudaException(2, { library: 'cublass' }), 'RangeError', /Did you mean cublas/],
    [() => new CudaException(2, { library: 'opencl' }), 'RangeError', /Unknown NVIDIA library/],
  ])('is refused as %s', (make, name, message) => {
    expect(thrown(make)).toMatchObject({ name, message: expect.stringMatching(message) });
  });

  test('is of its own class only, and a subclass of it is narrower', () => {
    class Mine extends CudaException {}
    const classes = [Mine, CudaException, CLError, BackendError, KernelError, GpuError, Error];
    const of = (value) => classes.filter((type) => value instanceof type).map(({ name }) => name);
    expect(of(new Mine(2))).toEqual(['Mine', 'CudaException', 'GpuError', 'Error']);
    expect(of(new CudaException(2))).toEqual(['CudaException', 'GpuError', 'Error']);
    expect(of(new CLError(-5))).toEqual(['CLError', 'GpuError', 'Error']);
    expect([null, 2, {}, new Error()].some(isGpuError)).toBe(false);
  });
});

const BACKEND = {
  codegen: {
    unknownIntrinsic: { name: 'warp_vote' },
    invalidArgCount: { intrinsic: 'fma', expected: 31, got: 27 },
    unsupportedConstruct: { construct: 'recursion', reason: 'no stack' },
    typeError: { expr: 'a + b', expected: 'float32', got: 'int64' },
    invalidMemorySpace: { decl: 'tile', space: 'texture' },
    unsupportedType: { typeName: 'complex128' },
  },
  runtime: {
    noDeviceSelected: { operation: 'upload' },
    deviceNotFound: { deviceId: 31, deviceCount: 27 },
    compilationFailed: { source: 'kernel void f(', log: 'expected )' },
    moduleLoadFailed: { size: 4096, reason: 'bad magic' },
    kernelLaunchFailed: { kernelName: 'blur', reason: 'too many registers' },
    memoryAllocationFailed: { bytes: 2n ** 60n, reason: 'full' },
    memoryCopyFailed: { direction: 'host-to-device', bytes: 4096, reason: 'unaligned' },
    contextError: { operation: 'push', reason: 'destroyed' },
    synchronizationFailed: { reason: 'watchdog' },
  },
  plugin: {
    unsupportedSourceLang: { lang: 'GLSL' },
    backendUnavailable: { reason: 'switched off' },
    libraryNotFound: { library: 'libfoo.so', paths: ['/first', '/second'] },
    initializationFailed: { reason: 'no permission' },
    featureNotSupported: { feature: 'fp64' },
  },
};

const KERNEL = {
  invalidLaunchArgs: { reason: 'mixed forms' },
  unknownGlobalRange: {},
  illegalRangeValue: { range: 'local', dimension: 2, value: -31 },
  unsupportedRangeDims: { dims: 31, max: 27 },
  unmatchedRangeDims: { globalDims: 31, localDims: 27 },
  unsupportedWorkItemSize: { dimension: 9, size: 31, max: 27 },
  unsupportedWorkGroupSize: { size: 31, max: 27 },
  unsupportedGroupCount: { dimension: 9, count: 31, max: 27 },
  indivisibleGlobalRange: { dimension: 9, global: 31, local: 27 },
  kernelHasReturnValue: { returnType: 'float' },
  unsupportedArgument: { argument: 'names', type: 'Map' },
  argumentsOnDifferentDevices: { argumentNames: ['left', 'right'] },
  uncompiledKernel: {},
};

function expectKind(error, name, details) {
  const kind = name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  expect(error).toMatchObject({ kind, code: `ERR_GPU_${kind.toUpperCase()}`, hint: expect.stringMatching(/.{30}/) });
  expect(error.details).toEqual(details);
  for (const argument of Object.values(details).flat()) expect(error.message).toContain(String(argument));
  expect(firstFrame(error)).toContain(__filename);
  expect(reviveError(JSON.stringify(error))).toMatchObject({ kind, name: error.name, message: error.message });
}

describe('an error without a status', () => {
  const errors = backendErrors('CUDA');
  const rows = Object.entries(BACKEND).flatMap(([phase, kinds]) => Object.entries(kinds).map((row) => [...row, phase]));

  test('has just the constructors that are promised', () => {
    expect(Object.keys(errors)).toEqual(['backend', ...rows.map(([name]) => name)]);
    expect(Object.keys(kernelErrors)).toEqual(Object.keys(KERNEL));
  });

  test.each(rows)('from %s holds each argument', (name, details, phase) => {
    const error = errors[name](...Object.values(details));
    expectKind(error, name, details);
    expect(error).toMatchObject({ name: 'BackendError', backend: 'CUDA', phase });
    expect(error.message).toMatch(new RegExp(`^\\[CUDA ${phase}\\] `, 'i'));
  });

  test.each(Object.entries(KERNEL))('from %s quotes the kernel and holds each argument', (name, details) => {
    const error = kernelErrors[name]('blur', ...Object.values(details));
    expectKind(error, name, details);
    expect(error).toMatchObject({
      name: 'KernelError',
      kernelName: 'blur',
      message: expect.stringContaining("'blur'"),
    });
  });

  test('keeps its message short for a huge source and log, and keeps the whole log', () => {
    const log = 'error: expected a semicolon\n'.repeat(100_000);
    const error = errors.compilationFailed('x'.repeat(1e6), log);
    expect(error.message.length).toBeLessThan(1000);
    expect(error.log).toBe(log);
    expect(errors.compilationFailed('x', Uint8Array.of(111, 107, 0)).message).toContain('failed: ok\n');
  });
});

describe('formatError', () => {
  test('gives message, fatality, hint, log and causes', () => {
    const error = new CudaException(700, {
      call: 'cuCtxSynchronize',
      log: 'one\ntwo\n',
      cause: new TypeError('inner'),
    });
    expect(formatError(error).split('\n')).toEqual([
      `CudaException: ${error.message}`,
      expect.stringMatching(/^ {2}fatal: /),
      `  hint: ${error.hint}`,
      '  log:',
      '    one',
      '    two',
      'caused by: TypeError: inner',
    ]);
  });

  test('takes anything that was thrown, a cycle of causes too, and drops control characters', () => {
    const loop = new Error('\x1b]0;title\x07a\x1b[2Jb\x00');
    loop.cause = loop;
    expect([loop, 'text', null].map(formatError)).toEqual(['Error: ab', 'text', 'null']);
  });

  test("shows an AggregateError's errors", () => {
    const all = new AggregateError([new Error('one', { cause: 'root' }), 'two'], 'all');
    expect(formatError(all)).toBe('AggregateError: all\n  Error: one\n  caused by: root\n  two');
  });

  test('keeps the root cause of a long chain, and of AggregateErrors inside each other', () => {
    let long = new CudaException(2);
    for (let link = 0; link < 1000; link++) long = new Error(`link ${link}`, { cause: long });
    expect(formatError(long)).toMatch(/^Error: link 999\n.*\[937 causes truncated\].*CUDA_ERROR_OUT_OF_MEMORY/s);
    const inner = new AggregateError([new Error('root')], 'inner');
    const outer = new AggregateError([inner], 'outer');
    inner.errors.push(outer);
    expect(formatError(outer).split('\n')).toEqual([
      'AggregateError: outer',
      '  AggregateError: inner',
      '    Error: root',
      '    AggregateError: outer',
      '      [its errors are shown above]',
    ]);
  });

  test.each(['name', 'message', 'cause', 'errors', 'hint', 'log', 'fatal', 'constructor'])(
    'and serializeError survive a getter of %s that throws',
    (key) => {
      for (const error of [new Error('outer'), new CLError(-5)]) {
        error.cause = new Error('root');
        Object.defineProperty(error, key, { get: () => JSON.parse('') });
        const kept = key === 'cause' ? '[unreadable]' : 'root';
        expect(formatError(error)).toContain(kept);
        expect(JSON.stringify(gpuErrors.serializeError(error))).toContain(kept);
      }
    },
  );

  test('survives a revoked proxy, and causes without end', () => {
    const { proxy, revoke } = Proxy.revocable(new Error(), {});
    revoke();
    expect(formatError(new Error('outer', { cause: proxy }))).toMatch(/^Error: outer\ncaused by: ./);
    const endless = () => Object.defineProperty(Object.create(Error.prototype), 'cause', { get: endless });
    expect(formatError(endless())).toContain('causes truncated');
  });

  test('is what printError writes to standard error', () => {
    const { stdout, stderr } = run(process.execPath, ['-e', "require('gpu-errors').printError(new Error('100%s'))"]);
    expect({ stdout, stderr }).toEqual({ stdout: '', stderr: 'Error: 100%s\n' });
  });
});
