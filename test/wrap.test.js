const koffi = require('koffi');
const { CudaException, cuda, opencl } = require('gpu-errors');
const { mockGpu } = require('gpu-errors/mock');
const { firstFrame, thrown } = require('./support/thrown');

const rejection = (promise) =>
  promise.then(
    () => Promise.reject(new Error('It resolved')),
    (error) => error,
  );

describe('a wrapped function', () => {
  test('gets its this and arguments, and its errors carry its name', () => {
    const api = {
      offset: 2,
      cuAdd: cuda.wrap(function cuAdd(a, b) {
        return this.offset + a + b;
      }),
    };
    expect(api.cuAdd(-1, -1)).toBe(0);
    const error = thrown(() => api.cuAdd(90, 8));
    expect(error).toMatchObject({ code: 100, call: 'cuAdd' });
    expect(firstFrame(error)).toContain(__filename);
    expect(thrown(cuda.wrap(() => 1, { call: 'given' })).call).toBe('given');
  });

  test('returns a status that is allowed by name or by number', () => {
    const query = cuda.wrap((status) => status, { allow: ['CUDA_ERROR_NOT_READY', 704] });
    expect([query(600), query(704), thrown(() => query(2)).code]).toEqual([600, 704, 2]);
    expect(() => cuda.wrap(() => 0, { allow: ['CUDA_ERROR_NOT_REDY'] })).toThrow(/nearest are CUDA_ERROR_NOT_READY/);
  });

  test('takes an allowed status as a numeral too', () => {
    expect(cuda.wrap(() => 600, { allow: ['600'] })()).toBe(600);
    expect(opencl.wrap(() => -30, { allow: [' -30'] })()).toBe(-30);
  });

  test('has an .async that settles where the original returns a promise', async () => {
    const { async } = cuda.wrap(Object.assign(() => 0, { async: async (status) => status ?? JSON.parse('') }));
    expect(await async(0)).toBe(0);
    expect((await rejection(async(2))).code).toBe(2);
    expect((await rejection(async(null))).name).toBe('SyntaxError');
    const both = async (status, done) => void setImmediate(done, null, status);
    expect(await cuda.wrap(Object.assign(() => 0, { async: both })).async(0)).toBe(0);
  });

  test("does not take a binding's own wrapper for the call", () => {
    const callOf = (fn) => thrown(cuda.wrap(fn)).call;
    const { wrap, cuInit } = { wrap: () => 1, cuInit: () => 1 };
    expect([callOf(wrap), callOf(cuInit.bind(null))]).toEqual([undefined, 'cuInit']);
    expect(callOf(Object.assign(wrap, { native: cuInit }))).toBe('cuInit');
  });

  test('takes a typed array as its slot', () => {
    const write = (value) => (slot) => {
      slot.set([value]);
      return 0;
    };
    expect(cuda.wrapOut(write(2n ** 63n), { slot: BigUint64Array })()).toBe(2n ** 63n);
    expect(thrown(opencl.wrapErrcode(write(-5), { slot: Int32Array })).code).toBe(-5);
    expect(opencl.wrapErrcode(() => 1, { slot: Int32Array })).toThrow(/wrote no status/);
    expect(() => cuda.wrapOut(write(1), { slot: 'int' })).toThrow(/slot must be a typed array's class/);
    expect(() => opencl.wrapErrcode(write(1), { slot: Uint8Array })).toThrow(/must be Int32Array/);
  });

  test('fetches a log with its arguments, on failure only', () => {
    const log = jest.fn((status) => `log of ${status}`);
    const build = opencl.wrap((status) => status, { log });
    build(0);
    expect([thrown(() => build(-11)).log, log.mock.calls.length]).toEqual(['log of -11', 1]);
  });

  test('has a returned promise checked, with a stack that starts at the caller', async () => {
    const later = cuda.wrap(async (status) => status);
    expect(await later(0)).toBe(0);
    function caller() {
      return later(2);
    }
    const error = await rejection(caller());
    expect(error).toBeInstanceOf(CudaException);
    expect(firstFrame(error)).toMatch(/at caller /);
    expect(error.stack).toContain(error.message);
  });

  test('lets its own exceptions through', async () => {
    const own = new Error('own');
    expect(await rejection(cuda.wrap(() => Promise.reject(own))())).toBe(own);
  });

  test('has a fresh out slot for each call, so that calls may overlap', async () => {
    const double = cuda.wrapOut(async (slot, x) => {
      slot[0] = 2 * x;
      return 0;
    });
    expect(await Promise.all([double(1), double(2)])).toEqual([2, 4]);
  });
});

test.each([
  ['what is no function', () => cuda.wrap(0), /Only a function can be wrapped, but got number/],
  ['with a name in place of options', () => cuda.wrap(() => 0, 'cuInit'), /must be an object with any of call/],
  ['undefined', () => opencl.wrapErrcode(undefined), /but got undefined/],
  ['a function that returns nothing', cuda.wrap(function cuVoid() {}), /status of cuVoid .* return type missing/],
  ['a function that returns a handle', cuda.wrapOut(() => ({})), /return a handle/],
  ['a function that writes no errcode', opencl.wrapErrcode(() => 1n), /_Out_ int/],
])('wrapping %s is a TypeError that says so', (_, attempt, message) => {
  expect(thrown(attempt)).toMatchObject({ name: 'TypeError', message: expect.stringMatching(message) });
});

describe('a koffi function', () => {
  let gpu;
  let library;
  beforeEach(() => {
    gpu = mockGpu({ cudaDevices: [{}, {}] });
    library = koffi.load(gpu.libraryPath);
  });
  afterEach(() => gpu.restore());

  test('keeps its C name, and gives the value of its out slot', () => {
    const count = cuda.wrapOut(library.func('int cuDeviceGetCount(_Out_ int *)'));
    expect(thrown(count)).toMatchObject({ code: 3, call: 'cuDeviceGetCount', mock: true });
    cuda.init();
    expect(count()).toBe(2);
  });

  test('whose slot lacks _Out_ is refused, since its value would be lost', () => {
    expect(() => cuda.wrapOut(library.func('int cuCtxGetCurrent(void **)'))).toThrow(
      /first parameter of cuCtxGetCurrent.*_Out_/,
    );
    expect(() => opencl.wrapErrcode(library.func('void *clCreateKernel(void *, str, int *)'))).toThrow(
      /last parameter/,
    );
  });

  test('has a promise form of .async', async () => {
    const count = cuda.wrapOut(library.func('int cuDeviceGetCount(_Out_ int *)'));
    function caller() {
      return count.async();
    }
    const error = await rejection(caller());
    expect([error.code, firstFrame(error)]).toEqual([3, expect.stringMatching(/at caller /)]);
    expect(await cuda.wrap(library.func('int cuInit(uint)')).async(0)).toBe(0);
    expect(await count.async()).toBe(2);
    expect((await rejection(count.async('surplus'))).message).toMatch(/argument/);
  });

  test('has its errcode_ret checked, sync or async', async () => {
    const create = opencl.wrapErrcode(
      library.func('void *clCreateContextFromType(void *, uint64, void *, void *, _Out_ int *)'),
    );
    const [CPU, GPU] = [2, 4];
    expect([create(null, GPU, null, null), await create.async(null, GPU, null, null)]).not.toContain(null);
    expect(thrown(() => create(null, CPU, null, null)).name).toBe('CL_DEVICE_NOT_FOUND');
    expect((await rejection(create.async(null, CPU, null, null))).name).toBe('CL_DEVICE_NOT_FOUND');
  });
});
