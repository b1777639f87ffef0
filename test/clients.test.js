// Real failures of unchanged packages.
const { join } = require('node:path');
const { explain, reviveError } = require('gpu-errors');
const { scratch } = require('./support/files');
const { firstIn } = require('./support/findings');
const { lavapipe, needs, swiftshader, vendor } = require('./support/machine');
const { cli, NOWHERE, root, run } = require('./support/processes');
const { tinyModel } = require('./support/tiny-model');

const runApp = (script, env) =>
  run(process.execPath, [join(scratch({ 'app.js': script }), 'app.js')], {
    env: { ...env, NODE_PATH: join(vendor.clients, 'node_modules') },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });

/** Runs statements that must throw. Gives their output, and what `fromError` made of the error in that process. */
function failureOf(statements, env) {
  const script = `const { fromError, serializeError } = require(${JSON.stringify(root)});
    (async () => { ${statements} })().catch((error) => {
      console.error(error);
      require('node:fs').writeFileSync(3, JSON.stringify(serializeError(fromError(error) ?? error)));
    });`;
  const { stdout, stderr, extra } = runApp(script, env);
  if (!extra) throw new Error(`Nothing was thrown:\n${stdout}${stderr}`);
  return { log: stderr, error: reviveError(extra) };
}

describe('node-llama-cpp', () => {
  const modelPath = join(scratch({ 'tiny.gguf': tinyModel }), 'tiny.gguf');
  const start = (gpu) => `const { getLlama } = await import(require.resolve('node-llama-cpp'));
    const llama = await getLlama({ gpu: '${gpu}', build: 'never', skipDownload: true });
    const model = await llama.loadModel({ modelPath: ${JSON.stringify(modelPath)}, gpuLayers: 'max' });`;
  const onLavapipe = { VK_ICD_FILENAMES: lavapipe, GGML_VK_VISIBLE_DEVICES: '0' };

  needs('clients', 'lavapipe')('runs out of memory on lavapipe, and the hint has the size and the options', () => {
    // The limit leaves 200 MB, and the cache of this context takes 480 MiB.
    const { log, error } = failureOf(
      `${start('vulkan')}
      const used = 1024 * /VmData:\\s+(\\d+)/.exec(require('node:fs').readFileSync('/proc/self/status', 'utf8'))[1];
      require('node:child_process').execFileSync('prlimit', ['--pid', process.pid, '--data=' + (used + 2e8)]);
      await model.createContext({ contextSize: 65536, sequences: 15, ignoreMemorySafetyChecks: true });`,
      onLavapipe,
    );
    expect(explain(log)[0]).toMatchObject({
      name: 'VK_ERROR_OUT_OF_DEVICE_MEMORY',
      facts: { requestedBytes: 480 * 2 ** 20 },
      hint: expect.stringMatching(/^The allocation needs 480 MiB\..*contextSize.*gpuLayers/),
    });
    expect(error).toMatchObject({ problem: 'node-llama-cpp/no-context' });
  });

  needs('clients', 'lavapipe')('refuses a context that is too large, which is a lack of memory', () => {
    const { error } = failureOf(
      `${start('vulkan')} await model.createContext({ contextSize: 65536, sequences: 2000 });`,
      onLavapipe,
    );
    expect(error).toMatchObject({ problem: 'node-llama-cpp/context-too-large', category: 'out-of-memory' });
  });

  needs('clients', 'no GPU')('has no CUDA build that loads, and the scan that the hint names says why', () => {
    const { log, error } = failureOf(start('cuda'));
    expect(error).toMatchObject({
      problem: 'node-llama-cpp/no-binary',
      hint: expect.stringContaining('doctor --scan'),
    });
    expect(cli(['explain'], {}, { input: log }).stdout).toMatch(/^The CUDA build is installed, but does not load/);
    expect(cli(['doctor', '--scan', join(vendor.clients, 'node_modules/@node-llama-cpp')]).stdout).toMatch(
      /linux-x64-cuda@[\d.]+ needs libcublas/,
    );
  });

  needs('clients').each([
    ['no Vulkan driver', { VK_ICD_FILENAMES: NOWHERE }],
    ['a Vulkan device that is not there', { VK_ICD_FILENAMES: lavapipe, GGML_VK_VISIBLE_DEVICES: '99' }],
  ])('has %s, and the hint is about the driver and not about the package', (_, env) => {
    expect(explain(failureOf(start('vulkan'), env).log, { problems: true })[0]).toMatchObject({
      id: 'node-llama-cpp/vulkan-build-unusable',
      hint: expect.stringMatching(/^Install or update the GPU vendor's driver(?!.*--omit=optional)/),
    });
  });

  needs('clients', swiftshader)('refuses a Vulkan device without 16-bit storage', () => {
    const { log } = failureOf(start('vulkan'), { VK_ICD_FILENAMES: swiftshader, GGML_VK_VISIBLE_DEVICES: '0' });
    expect(firstIn(log)).toBe('ggml/vulkan-too-old');
  });
});

describe('onnxruntime-node', () => {
  const create = (provider, model = 'Buffer.of(8, 7)') =>
    `await require('onnxruntime-node').InferenceSession.create(${model}, { executionProviders: ['${provider}'] });`;

  needs('clients').each(['cuda', 'tensorrt'])('lacks its %s provider after --ignore-scripts', (provider) => {
    const { log, error } = failureOf(create(provider));
    const hint = expect.stringMatching(/--ignore-scripts.*major versions/);
    expect(error).toMatchObject({
      kind: 'library_not_found',
      hint,
      message: expect.stringContaining(error.cause.message),
    });
    expect(explain(log)[0]).toMatchObject({ file: expect.stringMatching(/^libonnxruntime_providers_/), hint });
  });

  needs('clients')('has no DirectML on Linux', () => {
    expect(failureOf(create('dml')).error).toMatchObject({ problem: 'onnxruntime/no-such-provider' });
  });

  needs('clients')('finds no Vulkan driver for its WebGPU provider', () => {
    // An ONNX model of one Relu node. The provider starts only for a valid model.
    const relu =
      '08073a330a0c0a0178120179220452656c7512016d5a0f0a0178120a0a08080112040a020801620f0a0179120a0a08080112040a0208014202100d';
    const { log, error } = failureOf(create('webgpu', `Buffer.from('${relu}', 'hex')`), { VK_ICD_FILENAMES: NOWHERE });
    expect([firstIn(log), error.problem]).toEqual(['VK_ERROR_INCOMPATIBLE_DRIVER', 'webgpu/no-adapter']);
  });
});

describe('webgpu, which is Dawn', () => {
  /** Dawn prints most errors and throws few. `device` gives a new device. */
  function outputOf(statements, driver = swiftshader) {
    const script = `(async () => {
      globalThis.gpu = (await import(require.resolve('webgpu'))).create([]);
      const adapter = await gpu.requestAdapter();
      const device = (options) => adapter.requestDevice(options);
      ${statements};
      setTimeout(process.exit, 200);
    })();`;
    const { stdout, stderr } = runApp(script, { VK_ICD_FILENAMES: driver });
    return stdout + stderr;
  }
  const buffer = (options) => `(await device()).createBuffer({ usage: 8, ${options} })`;
  const shader = (code) => `(await device()).createShaderModule({ code: '${code}' })`;

  needs('clients', swiftshader).each([
    ['a buffer over the limit', buffer('size: 2 ** 33'), 'webgpu/limit'],
    [
      'a texture over the limit',
      "(await device()).createTexture({ size: [1e5], format: 'r8unorm', usage: 4 })",
      'webgpu/limit',
    ],
    ['a limit that the adapter lacks', 'await device({ requiredLimits: { maxBufferSize: 2 ** 50 } })', 'webgpu/limit'],
    ['a mapped buffer too large', buffer('size: 2 ** 40, mappedAtCreation: true'), 'webgpu/mapped-buffer'],
    ['mapping a buffer not made for it', `await ${buffer('size: 16')}.mapAsync(1)`, 'webgpu/validation'],
    ['a broken shader', shader('fn main( {'), 'webgpu/shader'],
    ['16-bit floats not asked for', shader('enable f16;'), 'webgpu/no-f16'],
    ['a second device', 'await device(); await device()', 'webgpu/adapter-used'],
  ])('fails on %s', (_, statements, id) => {
    expect(firstIn(outputOf(statements))).toBe(id);
  });

  needs('clients', swiftshader)('gives no finding where all goes well', () => {
    const output = outputOf(`console.log('size', ${buffer('size: 16')}.size)`);
    expect([output, firstIn(output)]).toEqual([expect.stringContaining('size 16'), undefined]);
  });

  needs('clients')('finds no Vulkan driver', () => {
    expect(firstIn(outputOf('await device()', NOWHERE))).toBe('VK_ERROR_INCOMPATIBLE_DRIVER');
  });
});
