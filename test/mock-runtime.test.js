// The CUDA runtime on the mock's driver. test/conformance has its plain right and wrong calls.
const { cublas, cudart } = require('gpu-errors');
const { mockGpu } = require('gpu-errors/mock');
const { bindMock, made } = require('./support/mock-bindings');

let gpu;
afterEach(() => gpu.restore());

function start(options) {
  gpu = mockGpu(options);
  return bindMock(gpu.libraryPath);
}

test("calls() and leaks() have the runtime's names, and nothing of the driver under it", () => {
  const rt = start();
  made(rt.cudaMalloc, 64);
  made(rt.cudaStreamCreate);
  made(rt.cublasCreate);
  expect(gpu.calls().map(({ call }) => call)).toEqual(['cudaMalloc', 'cudaStreamCreate', 'cublasCreate']);
  expect(gpu.leaks()).toEqual([
    { library: 'cudart', kind: 'memory', call: 'cudaMalloc', bytes: 64 },
    { library: 'cudart', kind: 'stream', call: 'cudaStreamCreate' },
    { library: 'cublas', kind: 'handle', call: 'cublasCreate' },
  ]);
});

test("the driver's client shares the runtime's context, and its release does not end that", () => {
  const rt = start();
  const memory = made(rt.cudaMalloc, 8);
  made(rt.cuDevicePrimaryCtxRetain, 0);
  expect(gpu.leaks()[1]).toEqual({ library: 'cuda', kind: 'context', call: 'cuDevicePrimaryCtxRetain' });
  expect([rt.cuDevicePrimaryCtxRelease(0), rt.cuMemFree(memory), gpu.leaks()]).toEqual([0, 0, []]);
});

test.each([
  ['cudaMalloc', 'cudaErrorMemoryAllocation'],
  ['cuMemAlloc', 'CUDA_ERROR_OUT_OF_MEMORY'],
])('a fault on %s above a size fails cudaMalloc, and the error is labelled', (call, status) => {
  const { cudaMalloc } = start();
  gpu.fail(call, status, { aboveBytes: 100 });
  expect(cudaMalloc([0], 100)).toBe(0);
  expect(cudart.result(cudaMalloc([0], 101)).error).toMatchObject({ name: 'cudaErrorMemoryAllocation', mock: true });
  expect(gpu.calls().at(-1)).toEqual({ call: 'cudaMalloc', status: 2 });
});

test("a status of cuBLAS is labelled where it is the mock's, and only there", () => {
  const { cublasCreate } = start();
  gpu.fail('cublasCreate', 'CUBLAS_STATUS_ALLOC_FAILED');
  expect([cublas.result(cublasCreate([0])).error.mock, cublas.result(13).error.mock]).toEqual([true, false]);
});

test('each thread has its own last error', async () => {
  const { cudaMalloc, cudaGetLastError } = start();
  cudaMalloc([0], 2 ** 50);
  const elsewhere = await new Promise((resolve) => cudaGetLastError.async((_, status) => resolve(status)));
  expect([elsewhere, cudaGetLastError(), cudaGetLastError()]).toEqual([0, 2, 0]);
});

test('a fatal error surfaces at a wait, and neither reading it nor a reset clears it', () => {
  const rt = start();
  const memory = made(rt.cudaMalloc, 8);
  gpu.fail('cudaMemsetAsync', 'cudaErrorIllegalAddress', { deferred: true });
  expect([rt.cudaMemsetAsync(memory, 0, 8, 0), rt.cudaGetLastError()]).toEqual([0, 0]);
  expect([rt.cudaDeviceSynchronize(), rt.cudaGetLastError(), rt.cudaGetLastError()]).toEqual([700, 700, 700]);
  expect([rt.cudaDeviceReset(), rt.cudaMalloc([0], 8), rt.cuCtxCreate([0], 0, 0)]).toEqual([0, 700, 700]);
});

test('a failed start is not tried again', () => {
  const { cudaGetDeviceCount } = start();
  gpu.fail('cuInit', 803, { times: 1 });
  expect([cudaGetDeviceCount([0]), cudaGetDeviceCount([0])]).toEqual([803, 803]);
});

test('each device has its own memory and faults', () => {
  const { cudaSetDevice, cudaMalloc } = start({ cudaDevices: [{ totalMemory: 100 }, { totalMemory: 1000 }, {}] });
  gpu.fail('cudaMalloc', 'cudaErrorInvalidValue', { device: 2 });
  expect([0, 1, 2].map((device) => cudaSetDevice(device) || cudaMalloc([0], 500))).toEqual([2, 0, 1]);
});

test('stale handles get a status, and a reset makes them stale', () => {
  const rt = start();
  const [stream, memory] = [made(rt.cudaStreamCreate), made(rt.cudaMalloc, 8)];
  rt.cudaDeviceReset();
  expect([rt.cudaStreamSynchronize(stream), rt.cudaFree(memory), gpu.leaks()]).toEqual([400, 1, []]);
});

test('a wait during a capture spoils it', () => {
  const rt = start();
  const stream = made(rt.cudaStreamCreate);
  const steps = [
    rt.cudaStreamBeginCapture(stream, 0),
    rt.cudaStreamSynchronize(stream),
    rt.cudaStreamEndCapture(stream, [0]),
  ];
  expect([...steps, rt.cudaStreamSynchronize(stream)]).toEqual([0, 900, 901, 0]);
});

test('a product refuses matrices that are not on the device', () => {
  const rt = start();
  const [handle, memory] = [made(rt.cublasCreate), made(rt.cudaMalloc, 16)];
  const product = (a) => rt.cublasSgemm(handle, 0, 0, 2, 2, 2, [1], a, 2, memory, 2, [0], memory, 2);
  expect([product(memory), product(0)]).toEqual([0, 13]);
});

test.each([
  [0, 'cudaMalloc', 900, 901],
  [2, 'cudaMalloc', 0, 0],
  [2, 'cudaDeviceSynchronize', 900, 901],
  [2, 'cudaMallocAsync', 801, 0],
])('during a capture in mode %d, %s gives %d and its end %d', (mode, call, ...statuses) => {
  const rt = start();
  const stream = made(rt.cudaStreamCreate);
  rt.cudaStreamBeginCapture(stream, mode);
  expect([rt[call]([0], 8, stream), rt.cudaStreamEndCapture(stream, [0])]).toEqual(statuses);
});

test('the null stream can be captured only in a program with per-thread streams', () => {
  const rt = start();
  const statuses = [
    rt.cudaStreamBeginCapture(0, 0),
    rt.cudaStreamBeginCapture_ptsz(0, 0),
    rt.cudaStreamEndCapture(2, [0]),
  ];
  expect(statuses).toEqual([900, 0, 0]);
});

describe('with another device current', () => {
  function startOnBoth() {
    const rt = start({ cudaDevices: [{}, {}] });
    const [stream, memory] = [made(rt.cudaStreamCreate), made(rt.cudaMalloc, 8)];
    rt.cudaSetDevice(1);
    return { ...rt, stream, memory };
  }

  test("a stream's calls are still those of its own device", () => {
    const { stream, memory, ...rt } = startOnBoth();
    gpu.fail('cudaMemsetAsync', 1, { deferred: true, device: 0 });
    const waits = [
      rt.cudaMemsetAsync(memory, 0, 8, stream),
      rt.cudaDeviceSynchronize(),
      rt.cudaStreamSynchronize(stream),
    ];
    expect([...waits, rt.cudaEventRecord(made(rt.cudaEventCreate), stream)]).toEqual([0, 0, 1, 400]);
  });

  test("a lost GPU's stream and memory are lost", () => {
    const { stream, memory, ...rt } = startOnBoth();
    gpu.setHealth(0, { lost: true });
    expect([rt.cudaStreamSynchronize(stream), rt.cudaMemcpy(made(rt.cudaMalloc, 8), memory, 8, 3)]).toEqual([999, 999]);
  });

  test('a fatal fault surfaces at any wait, since it ends the whole process', () => {
    const { stream, memory, ...rt } = startOnBoth();
    gpu.fail('cudaMemsetAsync', 'CUDA_ERROR_ILLEGAL_ADDRESS', { deferred: true });
    expect([rt.cudaMemsetAsync(memory, 0, 8, stream), rt.cudaDeviceSynchronize()]).toEqual([0, 700]);
  });
});

test('a reset takes a pending fault with it', () => {
  const rt = start();
  gpu.fail('cudaMemsetAsync', 701, { deferred: true });
  const statuses = [
    rt.cudaMemsetAsync(made(rt.cudaMalloc, 8), 0, 8, 0),
    rt.cudaDeviceReset(),
    rt.cudaDeviceSynchronize(),
  ];
  expect(statuses).toEqual([0, 0, 0]);
});

test('a product refuses types that do not exist or do not go together', () => {
  const rt = start();
  const [handle, at] = [made(rt.cublasCreate), made(rt.cudaMalloc, 16)];
  const product = (a, b, compute) =>
    rt.cublasGemmEx(handle, 0, 0, 2, 2, 2, [1], at, a, 2, at, b, 2, [0], at, 0, 2, compute, -1);
  expect([product(2, 2, 68), product(2, 0, 68), product(999, 999, 68), product(0, 0, 999)]).toEqual([0, 15, 15, 15]);
});
