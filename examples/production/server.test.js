const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { mockGpu } = require('gpu-errors/mock');
const { llamaApplication } = require('../../test/support/llama-application');
const { needs } = require('../../test/support/machine');
const { environment } = require('../../test/support/processes');

let gpu;
let server;
beforeEach(() => {
  gpu = mockGpu({ cudaDevices: [{ model: 'H100' }] });
});
afterEach(() => {
  server?.kill();
  gpu.restore();
});

/** Starts the server on the mock, and gives a function that asks it. */
async function start() {
  const files = ['server.js', 'model.mjs'].map((name) => [name, readFileSync(join(__dirname, name))]);
  // The machine has no Vulkan driver, as far as the server can tell.
  const env = environment({ ...gpu.env(), MODEL: 'model.gguf', PORT: 0, VK_ICD_FILENAMES: '/dev/null' });
  const cwd = llamaApplication(Object.fromEntries(files));
  server = spawn(process.execPath, ['server.js'], { cwd, env, stdio: ['ignore', 'pipe', 'ignore'] });
  const [port] = /\d+/.exec(await once(server.stdout, 'data'));
  return async (path) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`);
    return { status: response.status, ...(await response.json()) };
  };
}

needs('clients')('a GPU that always fails costs a few requests, and the server goes on with the CPU', async () => {
  gpu.fail('cudaStreamSynchronize', 700);
  const ask = await start();
  const answers = [];
  while (answers.at(-1)?.status !== 200 && answers.length < 5) answers.push(await ask('/complete?prompt=Hello'));
  expect(answers.slice(0, 2)).toMatchObject(Array(2).fill({ status: 503, category: 'kernel-fault' }));
  expect(answers.at(-1)).toEqual({ status: 200, text: expect.stringMatching(/./) });
  expect(await ask('/health')).toMatchObject({ status: 200, backEnd: 'cpu' });
});

needs('clients')('the health endpoint fails for a sick card that still works', async () => {
  gpu.setHealth(0, { remapPending: true });
  const ask = await start();
  expect(await ask('/health')).toMatchObject({
    status: 503,
    backEnd: 'cuda',
    problems: [{ id: 'health/remap-pending' }],
  });
});
