// Tests how llama-app.js handles its GPU. The app runs in a child, because a CUDA fault aborts its process.
const { spawnSync } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { explain } = require('gpu-errors');
const { mockGpu } = require('gpu-errors/mock');

// In your project, drop these: use `test`, your own node_modules, and any small model.
const { scratch } = require('../../test/support/files');
const { needs, vendor } = require('../../test/support/machine');
const { tinyModel } = require('../../test/support/tiny-model');

const test = needs('clients');
const NODE_PATH = join(vendor.clients, 'node_modules');
const folder = scratch({ 'model.gguf': tinyModel });

let gpu;
afterEach(() => gpu.restore());

function runApp(env) {
  const args = [join(__dirname, 'llama-app.js'), join(folder, 'model.gguf')];
  return spawnSync(process.execPath, args, {
    encoding: 'utf8',
    env: { ...process.env, NODE_PATH, ...gpu.env(), ...env },
  });
}

test('it uses a GPU that works', () => {
  gpu = mockGpu({ cudaDevices: [{ model: 'H100' }] });
  expect(JSON.parse(runApp().stdout)).toEqual({ backend: 'cuda', tokens: 4 });
});

test('it answers on the CPU where there is no GPU', () => {
  gpu = mockGpu({ scenario: 'no-device' });
  expect(JSON.parse(runApp().stdout)).toMatchObject({ backend: 'cpu', tokens: 4 });
});

test('it answers on the CPU where the model is too large for the card', () => {
  gpu = mockGpu({ cudaDevices: [{ model: 'T4', totalMemory: 100_000 }] });
  expect(JSON.parse(runApp().stdout)).toEqual({ backend: 'cpu', tokens: 4, because: expect.stringMatching(/VRAM/) });
});

test('a device that fails in the middle aborts it, and the log names the cause', () => {
  gpu = mockGpu({ cudaDevices: [{ model: 'H100' }] });
  gpu.fail('cudaLaunchKernel', 'cudaErrorIllegalAddress', { after: 20 });
  const CUDA_LOG_FILE = join(folder, 'cuda.log');
  // No catch can help here. `supervise` turns this into an error that the app outlives.
  expect(runApp({ CUDA_LOG_FILE }).signal).toBe('SIGABRT');
  expect(explain(readFileSync(CUDA_LOG_FILE, 'utf8'))).toMatchObject([{ code: 700, fatal: true }]);
});
