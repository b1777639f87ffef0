// Unchanged node-llama-cpp under supervise(): with the mock's CUDA faults, and with a real lack of memory on lavapipe.
const { execFileSync } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { CudaException, retryOnOutOfMemory } = require('gpu-errors');
const { mockGpu } = require('gpu-errors/mock');
const { llamaApplication } = require('./support/llama-application');
const { lavapipe, needs } = require('./support/machine');
const { rejection, supervised } = require('./support/supervised');

function llama(options) {
  const folder = llamaApplication({ 'model.mjs': readFileSync(join(__dirname, 'fixtures/supervise/llama.mjs')) });
  return supervised(
    { ...options, env: { ...options.env, MODEL: join(folder, 'model.gguf') } },
    join(folder, 'model.mjs'),
  );
}

describe('on the mock', () => {
  let gpu;
  beforeEach(() => {
    gpu = mockGpu({ cudaDevices: [{ model: 'H100' }] });
  });
  afterEach(() => gpu.restore());

  needs('clients')('a fault in the middle of an evaluation is a fatal error, and the next call succeeds', async () => {
    // After the first tokens, ggml replays one graph for each.
    gpu.fail('cudaGraphLaunch', 700, { after: 3, times: 1, shared: true });
    const model = llama({ env: gpu.env() });
    const tokens = [];
    const error = await rejection(
      (async () => {
        for await (const token of model.stream('tokens', 'Hello', 100)) tokens.push(token);
      })(),
    );
    expect(error).toBeInstanceOf(CudaException);
    expect(error).toMatchObject({ code: 700, fatal: true, mock: true, signal: 'SIGABRT' });
    expect(error.hint).toContain("llama.cpp's kernels");
    expect(tokens).not.toEqual([]);
    expect(await model.call('complete', 'Hello')).toMatchObject({ gpu: 'cuda', tokens: 4 });
  });

  needs('clients')('a failed cudaMalloc is a lack of memory, which the process survives', async () => {
    gpu.fail('cudaMalloc', 2, { times: 1, shared: true });
    const model = llama({ env: gpu.env() });
    expect(await rejection(model.call('load'))).toMatchObject({
      category: 'out-of-memory',
      fatal: false,
      mock: true,
      hint: expect.stringMatching(/gpuLayers.*gpu-errors health/),
      cause: { message: 'Failed to load model' },
    });
    expect([(await model.call('complete', 'Hello')).gpu, model.restarts]).toEqual(['cuda', []]);
  });

  needs('clients')('a GPU that always fails ends on the fallback', async () => {
    gpu.fail('cudaLaunchKernel', 700);
    const model = llama({ env: gpu.env(), maxRestarts: 1, fallbacks: [{ NODE_LLAMA_CPP_GPU: 'false' }] });
    for (let call = 0; call < 2; call++) expect((await rejection(model.call('complete', 'Hello'))).code).toBe(700);
    expect(await model.call('complete', 'Hello')).toMatchObject({ gpu: false, tokens: 4 });
  });
});

needs('clients', 'lavapipe')('on lavapipe, a context that really does not fit is retried until one does', async () => {
  const env = { NODE_LLAMA_CPP_GPU: 'vulkan', VK_ICD_FILENAMES: lavapipe, GGML_VK_VISIBLE_DEVICES: '0' };
  const model = llama({ env });
  const pid = await model.call('load');
  // The limit leaves 400 MB, and the cache takes 32 MiB for each sequence.
  const used = 1024 * /VmData:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1];
  execFileSync('prlimit', ['--pid', pid, `--data=${used + 4e8}`]);
  const errors = [];
  const attempt = (sequences) =>
    model.call('reserve', { contextSize: 65536, sequences, ignoreMemorySafetyChecks: true }).catch((error) => {
      errors.push(error);
      throw error;
    });
  expect(await retryOnOutOfMemory(attempt, { start: 15, factor: 0.1 })).toBe(1);
  expect(errors).toMatchObject([
    { name: 'VK_ERROR_OUT_OF_DEVICE_MEMORY', mock: false, facts: { requestedBytes: 480 * 2 ** 20 } },
  ]);
});
