// Faults beyond a plain status: deferred, on one device, shared between processes, a crash and a hang.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { cuda } = require('gpu-errors');
const { mockGpu } = require('gpu-errors/mock');
const { scratch } = require('./support/files');
const { needs } = require('./support/machine');
const { bindMock, made } = require('./support/mock-bindings');
const { environment, inChild, root, run } = require('./support/processes');
const { thrown } = require('./support/thrown');

let gpu;
afterEach(() => gpu?.restore());

function start(options) {
  gpu = mockGpu(options);
  const api = bindMock(gpu.libraryPath);
  api.cuInit(0);
  const contexts = (options?.cudaDevices ?? [{}]).map((_, device) => made(api.cuCtxCreate, 0, device));
  const memory = made(api.cuMemAlloc, 64);
  return { ...api, contexts, memory, send: () => api.cuMemcpyHtoDAsync(memory, Buffer.alloc(8), 8, 0) };
}

describe('a deferred CUDA fault', () => {
  test('passes the calls that do not wait', () => {
    const { send, cuMemAlloc, cuMemsetD8, memory, cuCtxSynchronize } = start();
    gpu.fail('cuMemcpyHtoDAsync', 700, { deferred: true, times: 1 });
    const beforeTheWait = [send(), send(), cuMemAlloc([0], 8), cuMemsetD8(memory, 1, 8)];
    expect([...beforeTheWait, cuCtxSynchronize(), send()]).toEqual([0, 0, 0, 0, 700, 700]);
  });

  test('is not lost behind another', () => {
    const { send, cuCtxSynchronize: wait } = start();
    gpu.fail('cuMemcpyHtoDAsync', 1, { deferred: true, times: 1 });
    gpu.fail('cuMemcpyHtoDAsync', 701, { deferred: true, times: 1 });
    expect([send(), send(), wait(), wait(), wait()]).toEqual([0, 0, 1, 701, 0]);
  });

  test('waits for its own device', () => {
    const { send, cuCtxSynchronize: wait, cuCtxSetCurrent: use, contexts } = start({ cudaDevices: [{}, {}] });
    gpu.fail('cuMemcpyHtoDAsync', 1, { deferred: true });
    send();
    expect(contexts.map((context) => use(context) || wait())).toEqual([0, 1]);
  });

  test('poisons cuSPARSE and cuBLAS too', () => {
    const api = start();
    const { memory } = api;
    const [sparse, dense] = [made(api.cusparseCreate), made(api.cublasCreate)];
    const matrix = made(api.cusparseCreateCsr, 2, 2, 2, memory, memory, memory, 2, 2, 0, 0);
    const vector = made(api.cusparseCreateDnVec, 2, memory, 0);
    const products = () => [
      api.cusparseSpMV(sparse, 0, [1], matrix, vector, [0], vector, 0, 0, memory),
      api.cublasSgemm(dense, 0, 0, 2, 2, 2, [1], memory, 2, memory, 2, [0], memory, 2),
    ];
    expect(products()).toEqual([0, 0]);
    gpu.fail('cuMemcpyHtoDAsync', 700, { deferred: true });
    api.send();
    api.cuCtxSynchronize();
    expect([...products(), api.cusparseCreate([0]), api.cublasCreate([0])]).toEqual([6, 13, 1, 1]);
  });
});

function startOpencl(devices = [{}]) {
  gpu = mockGpu({ openclPlatforms: [{ devices }] });
  const cl = bindMock(gpu.libraryPath);
  const handles = devices.map(() => 0);
  cl.clGetDeviceIDs(0, 4, handles.length, handles, null);
  const contexts = handles.map((device) => cl.clCreateContext(null, 1, [device], null, null, null));
  const queue = cl.clCreateCommandQueue(contexts[0], handles[0], 0, null);
  const buffer = cl.clCreateBuffer(contexts[0], 1, 8, null, null);
  const read = (blocking, event = null) =>
    cl.clEnqueueReadBuffer(queue, buffer, blocking, 0, 8, Buffer.alloc(8), 0, null, event);
  return { ...cl, contexts, queue, read };
}

describe('a deferred OpenCL fault', () => {
  test('fails a blocking read itself', () => {
    const { read } = startOpencl();
    gpu.fail('clEnqueueReadBuffer', -5, { deferred: true, times: 1 });
    expect([read(1), read(1)]).toEqual([-5, 0]);
  });

  test('is in the event, or without one fails the next wait', () => {
    const { read, queue, clFlush, clFinish, clWaitForEvents } = startOpencl();
    const event = [0];
    gpu.fail('clEnqueueReadBuffer', -5, { deferred: true, times: 3 });
    expect([read(0, event), clFinish(queue), clWaitForEvents(1, event)]).toEqual([0, 0, -14]);
    expect([read(0), read(0), clFlush(queue), clFinish(queue), read(1), read(1)]).toEqual([0, 0, 0, -5, -5, 0]);
  });
});

describe('a fault on one device', () => {
  test('strikes and counts only there', () => {
    const { contexts, cuCtxSetCurrent: use, cuMemAlloc, cuDeviceGetAttribute } = start({ cudaDevices: [{}, {}] });
    gpu.fail('cuMemAlloc', 2, { device: 1, after: 1 });
    gpu.fail('cuDeviceGetAttribute', 999, { device: 0 });
    expect([0, 0, 1, 1, 0].map((device) => use(contexts[device]) || cuMemAlloc([0], 8))).toEqual([0, 0, 0, 2, 0]);
    expect([0, 1].map((device) => cuDeviceGetAttribute([0], 1, device))).toEqual([999, 0]);
  });

  test("finds an OpenCL call's device through its context", () => {
    const { contexts, clCreateBuffer } = startOpencl([{}, {}]);
    gpu.fail('clCreateBuffer', -4, { device: 1 });
    expect(contexts.map((context) => clCreateBuffer(context, 1, 8, null, null) !== 0)).toEqual([true, false]);
  });
});

const INIT = "require('gpu-errors').cuda.init()";
const initInChild = (options) => run(process.execPath, ['-e', INIT], { env: gpu.env(), ...options });

describe('between processes', () => {
  test.each([
    [false, [1, 1, 1]],
    [true, [1, 0, 0]],
  ])('with shared: %s, a fault that strikes once gives the exit statuses %j', (shared, statuses) => {
    gpu = mockGpu();
    gpu.fail('cuInit', 999, { times: 1, shared });
    expect(statuses.map(() => initInChild().status)).toEqual(statuses);
  });

  test('a shared count includes this process, and is exact while others count at once', async () => {
    gpu = mockGpu();
    gpu.fail('cuDriverGetVersion', 999, { after: 301, times: 250, shared: true });
    cuda.driverVersion();
    const script = `const get = require('koffi').load(process.argv[1]).func('int cuDriverGetVersion(_Out_ int *)');
      console.log(Array.from({ length: 200 }, () => get([0])).filter(Boolean).length)`;
    const failures = async () => {
      const child = spawn(process.execPath, ['-e', script, gpu.libraryPath], {
        cwd: root,
        env: environment(gpu.env()),
      });
      return Number((await once(child.stdout, 'data'))[0]);
    };
    const counts = await Promise.all([failures(), failures(), failures(), failures()]);
    expect(counts.reduce((sum, count) => sum + count)).toBe(250);
  });

  needs('linux')('the first worker crashes, and its replacement works', () => {
    gpu = mockGpu();
    gpu.crash('cuInit', { times: 1, shared: true });
    expect([initInChild({ cwd: root }), initInChild()]).toMatchObject([{ signal: 'SIGSEGV' }, { status: 0 }]);
  });

  test('a process that outlives the mock says that a count is no longer shared', () => {
    gpu = mockGpu();
    gpu.fail('cuInit', 999, { times: 1, shared: true });
    const env = gpu.env();
    gpu.restore();
    expect(run(process.execPath, ['-e', INIT], { env }).stderr).toContain('now counts in each process apart');
  });

  test('a configuration of megabytes reaches a child', () => {
    gpu = mockGpu();
    for (let turn = 0; turn < 100; turn++) gpu.fail('cuMemAlloc', 2, { log: 'é'.repeat(8000) });
    gpu.fail('cuInit', 803);
    expect(inChild(gpu.env(), ({ cuda: driver }) => driver.init())).toMatchObject({ code: 803, mock: true });
  });

  test('a configuration with an unknown command is refused aloud, and gives no healthy machine', () => {
    gpu = mockGpu();
    for (const [config, reason] of [
      ['explode?now=1', 'no command explode'],
      ['fail?call=cuInit&status=1&soon=1', 'no key soon'],
      ['fail?call=cuInt&status=1', 'no function cuInt'],
    ]) {
      const { status, stderr } = initInChild({ env: { ...gpu.env(), GPU_ERRORS_MOCK_CONFIG: config } });
      expect([status, stderr]).toEqual([1, expect.stringContaining(reason)]);
    }
  });
});

test('a hang blocks its own thread alone, and ends with the mock', async () => {
  const { cuDriverGetVersion, cuMemAlloc } = start();
  gpu.hang('cuDriverGetVersion');
  const hung = new Promise((resolve) => cuDriverGetVersion.async([0], (_, status) => resolve(status)));
  expect(await Promise.race([hung, sleep(300, 'still hanging')])).toBe('still hanging');
  expect(cuMemAlloc([0], 8)).toBe(0);
  gpu.restore();
  expect(await hung).toBe(999);
});

describe("the driver's log", () => {
  test('does not survive a reset', () => {
    const { cuMemAlloc, cuLogsDumpToMemory } = start();
    const dump = (bytes = Buffer.alloc(4096), size = [4096]) =>
      cuLogsDumpToMemory(null, bytes, size, 0) || bytes.toString('utf8', 0, size[0]);
    cuMemAlloc([0], 0);
    expect(dump()).toMatch(/Returning 1 \(CUDA_ERROR_INVALID_VALUE\) from cuMemAlloc_v2\n$/);
    gpu = mockGpu();
    expect(dump()).toBe('');
    gpu.fail('cuInit', 803, { log: 'after the reset' });
    expect(thrown(cuda.init).log).toContain('after the reset');
  });

  test.each([
    [12090, /^\[[\d:.]+\]\[\d+\]\[CUDA\]\[E\] Returning 100 \(CUDA_ERROR_NO_DEVICE\) from cuInit\n$/],
    [12080, /^$/],
  ])('of driver %d is in CUDA_LOG_FILE as far as the real one has a log', (driverVersion, expected) => {
    gpu = mockGpu({ scenario: 'no-device', driverVersion });
    const CUDA_LOG_FILE = join(scratch({ 'cuda.log': '' }), 'cuda.log');
    expect(initInChild({ env: { ...gpu.env(), CUDA_LOG_FILE } }).stderr).toContain('CUDA_ERROR_NO_DEVICE');
    expect(readFileSync(CUDA_LOG_FILE, 'utf8')).toMatch(expected);
  });
});

test.each([
  ['fail', ['cuInit', 1, { device: 0 }], /device cannot apply to cuInit/],
  ['fail', ['cuMemAlloc', 2, { device: 1 }], /has 1 device\(s\) for cuMemAlloc, and none with the index 1/],
  ['fail', ['cuMemAlloc', 2, { shared: 'yes' }], /shared must be true or false/],
  ['fail', ['cudaFree', 2, { aboveBytes: 1 }], /only to cudaHostAlloc, cudaMalloc,/],
  ['fail', ['cudaMaloc', 2], /nearest are cudaMalloc/],
  ['fail', ['nvmlInit', 'CUDA_ERROR_NO_DEVICE'], /Unknown nvml status/],
  ['crash', ['cuLaunchKernel', { deferred: true }], /Unknown fault option "deferred"/],
  ['hang', ['cuCtxSync'], /nearest are cuCtxSynchronize/],
])('%s(%j) is refused', (method, args, message) => {
  gpu = mockGpu();
  expect(() => gpu[method](...args)).toThrow(message);
});
