// fatalError(), the diagnostics channel, toAttributes() and retryOnOutOfMemory().
const { subscribe, unsubscribe } = require('node:diagnostics_channel');
const gpu = require('gpu-errors');
const { mockGpu } = require('gpu-errors/mock');
const { inChild } = require('./support/processes');

const { CLError, CudaException, cuda, opencl, retryOnOutOfMemory, toAttributes, toResult } = gpu;

describe('fatalError()', () => {
  test('is the first fatal error of a check, caught or not, for every copy of the package', () => {
    const seen = inChild({}, ({ CudaException, cuda, fatalError, fromError }) => {
      cuda.result(2, null);
      new CudaException(719);
      fromError('CUDA error: an illegal memory access was encountered');
      const before = fatalError() ?? null;
      const { error } = cuda.result(700, null, 'cuCtxSynchronize');
      cuda.result(719, null);
      delete require.cache[require.resolve('gpu-errors')];
      return [before, fatalError() === error, require('gpu-errors').fatalError() === error];
    });
    expect(seen).toEqual([null, true, true]);
  });

  test('is shared between threads, which share the lost context', () => {
    const seen = inChild({}, async ({ CudaException, cuda, fatalError }) => {
      const inWorker = async (expression) => {
        const source = `const gpu = require('gpu-errors'); require('worker_threads').parentPort.postMessage(${expression})`;
        const worker = new (require('node:worker_threads').Worker)(source, { eval: true });
        return (await require('node:events').once(worker, 'message'))[0];
      };
      await inWorker("gpu.cuda.result(700, null, 'cuLaunchKernel').ok");
      cuda.result(719, null);
      return [fatalError() instanceof CudaException, fatalError().call, await inWorker('gpu.fatalError().code')];
    });
    expect(seen).toEqual([true, 'cuLaunchKernel', 700]);
  });
});

describe('the diagnostics channel', () => {
  let seen;
  const note = ({ error }) => seen.push({ error, stack: error.stack, file: error.file });
  beforeEach(() => {
    seen = [];
    subscribe('gpu-errors:failure', note);
  });
  afterEach(() => unsubscribe('gpu-errors:failure', note));

  test('gets the error of every kind of check once, and with its final stack', async () => {
    const mock = mockGpu();
    mock.fail('cuInit', 100);
    const checks = [
      () => cuda.throwIfFailed(2),
      () => CLError.throwIfFailed(-5),
      () => cuda.verifyDisposed(true, 1),
      () => opencl.throwIfEventFailed(-5),
      cuda.wrap(() => 2),
      cuda.wrap(async () => 2),
    ];
    const errors = [cuda.result(1, null).error];
    for (const check of checks) errors.push((await toResult(check)).error);
    const native = toResult(cuda.init).error;
    mock.restore();
    expect(seen.map(({ error }, index) => error === [...errors, native][index])).toEqual(Array(8).fill(true));
    expect(seen.slice(0, -1).map(({ stack }) => stack)).toEqual(errors.map(({ stack }) => stack));
  });

  test('gets nothing for a success, an allowed status, a constructor or a mistake', () => {
    cuda.throwIfFailed(0);
    cuda.wrap(() => 600, { allow: [600] })();
    new CudaException(2);
    expect(() => cuda.throwIfFailed('2')).toThrow(TypeError);
    expect(seen).toEqual([]);
  });
});

describe('toAttributes()', () => {
  test('gives the fields and the facts, flat', () => {
    const error = new CudaException(2, { call: 'cuMemAlloc', log: 'a log', facts: { requestedBytes: 8n, device: 0 } });
    expect(toAttributes(error)).toStrictEqual({
      'gpu.error.name': 'CUDA_ERROR_OUT_OF_MEMORY',
      'gpu.error.code': 2,
      'gpu.error.library': 'cuda',
      'gpu.error.call': 'cuMemAlloc',
      'gpu.error.category': 'out-of-memory',
      'gpu.error.fatal': false,
      'gpu.error.hint': expect.stringMatching(/^The allocation needs 8 bytes on device 0\..*gpu-errors health/),
      'gpu.error.log': 'a log',
      'gpu.error.mock': false,
      'gpu.error.requestedBytes': 8,
      'gpu.error.device': 0,
    });
  });

  test("reads another tool's error, and truncates a long log", () => {
    expect(toAttributes(new Error('Not enough VRAM to fit the model'))).toMatchObject({
      'gpu.error.problem': 'node-llama-cpp/model-too-large',
      'gpu.error.hint': expect.stringContaining('gpu-errors health'),
    });
    expect(toAttributes(new CLError(-11, { log: '.'.repeat(1e6) }))['gpu.error.log'].length).toBeLessThan(17_000);
  });

  test.each([new Error('No such user'), undefined, null, 700, {}])('gives none for %p', (value) => {
    expect(toAttributes(value)).toEqual({});
  });
});

describe('retryOnOutOfMemory()', () => {
  async function attempts(errorFor, options) {
    const [sizes, errors] = [[], []];
    const outcome = await retryOnOutOfMemory((size) => {
      sizes.push(size);
      errors.push(errorFor(size));
      if (errors.at(-1)) throw errors.at(-1);
      return `ran ${size}`;
    }, options).catch((error) => (error === errors.at(-1) ? 'the last error' : error));
    return [sizes, outcome];
  }

  test.each([
    [{ start: 4096, min: 300 }, [4096, 2048, 1024, 512, 300]],
    [{ start: 7 }, [7, 3, 1]],
    [{ start: 3, min: 0, factor: 0.999 }, [3, 2, 1, 0]],
    [{ start: 5, min: 5 }, [5]],
  ])('with %j tries %j, and rethrows the last error', async (options, sizes) => {
    expect(await attempts(() => new CudaException(2), options)).toEqual([sizes, 'the last error']);
  });

  test.each([
    new CLError(-4),
    gpu.backendErrors('CUDA').memoryAllocationFailed(1, 'full'),
    new Error('A context size of 4096 is too large for the available VRAM'),
    new Error('Job failed', { cause: new CudaException(2) }),
    'CUDA error: out of memory',
  ])('retries after %s', async (error) => {
    expect(await attempts((size) => size > 2 && error, { start: 8 })).toEqual([[8, 4, 2], 'ran 2']);
  });

  test.each([
    new CudaException(1),
    new CudaException(700),
    new TypeError('x is not a function'),
    new gpu.ProblemError('metal/out-of-memory', { category: 'out-of-memory', fatal: true }),
    new AggregateError([new CudaException(2), new CudaException(700)], 'Both failed'),
  ])('does not retry after %s', async (error) => {
    expect(await attempts(() => error, { start: 8 })).toEqual([[8], 'the last error']);
  });

  test.each([
    [undefined, /must be an object/],
    [{}, /start must be a whole number, 0 or more, but got undefined/],
    [{ start: '8' }, /start must be a whole number/],
    [{ start: Number.POSITIVE_INFINITY }, /start must be a whole number/],
    [{ start: 8, min: 9 }, /min \(9\) must not be above start \(8\)/],
    [{ start: 8, factor: 1 }, /factor must be a number above 0 and below 1/],
    [{ start: 8, minimum: 1 }, /Unknown retryOnOutOfMemory option "minimum"/],
  ])('refuses %j', async (options, message) => {
    await expect(retryOnOutOfMemory(() => 1, options)).rejects.toThrow(message);
  });
});
