// Small applications that have this package installed, and what they report when they run.
const { cpSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { scratch } = require('./files');
const { vendor } = require('./machine');
const { root, run } = require('./processes');

const tool = (name) => join(vendor.runtimes, 'node_modules/.bin', name);
const toolPackage = (name) => join(vendor.runtimes, 'node_modules', name);

/** Lays the package out in `folder/node_modules` as an install does, with the addon as a prebuild or as compiled. */
function install(folder, { compiled = false } = {}) {
  const target = join(folder, 'node_modules/gpu-errors');
  for (const part of ['package.json', 'dist', 'native/include'])
    cpSync(join(root, part), join(target, part), { recursive: true });
  const binaries = join(target, compiled ? 'build/Release' : `prebuilds/${process.platform}-${process.arch}`);
  cpSync(join(root, 'build/Release/gpu_errors.node'), join(binaries, compiled ? 'gpu_errors.node' : 'gpu-errors.node'));
  cpSync(join(root, 'build/Release/gpu_errors_mock.so'), join(binaries, 'gpu_errors_mock.so'));
  return folder;
}

/** The module that the applications supervise. */
const APP_MODULE = join(root, 'test/fixtures/shipping/model.mjs');

const fixture = (name) => readFileSync(join(root, 'test/fixtures/shipping', name), 'utf8');

/** A folder with the package installed, and one application as app.cjs and app.mjs. */
function application(files = {}, options = {}) {
  const main = 'report(gpu).then((json) => console.log(json));';
  const sources = {
    'report.cjs': fixture('report.cjs'),
    'app.cjs': `require('./guard.cjs'); const gpu = require('gpu-errors'); const report = require('./report.cjs'); ${main}`,
    'app.mjs': `import './guard.cjs'; import * as gpu from 'gpu-errors'; import report from './report.cjs'; ${main}`,
    'guard.cjs': fixture('guard.cjs'),
  };
  return install(scratch({ 'package.json': '{ "private": true }', ...sources, ...files }), options);
}

/** Runs an application on the mock, and gives its report with the number of times that it started. */
function launch(program, args, { env, cwd = scratch() } = {}) {
  const log = join(scratch({ starts: '' }), 'starts');
  const { status, stdout, stderr } = run(program, args, {
    cwd,
    env: {
      GPU_ERRORS_MOCK: 'always',
      APP_STARTS: log,
      APP_MODULE,
      ...env,
    },
  });
  if (status !== 0) throw new Error(`The application ended with ${status}\n${stdout}${stderr}`);
  return { ...JSON.parse(stdout), starts: readFileSync(log, 'utf8').length };
}

/** What needs neither the addon nor a child. */
const PURE = {
  check: ['CUDA_ERROR_ILLEGAL_ADDRESS', 'kernel-fault', true, true],
  hint: expect.stringContaining('compute-sanitizer'),
  formatted: 'CudaException',
  wrapped: 'CL_OUT_OF_RESOURCES',
  explained: 'CUDA_ERROR_NO_DEVICE',
  converted: 'cudaErrorMemoryAllocation',
  revived: true,
};

const WORKS = { ...PURE, devices: 'ok', probe: 'ok', smoke: 'ok', supervise: 'ok', doctor: 'ok' };

/** A report in which these parts fail with this advice, and the rest works. */
const failing = (parts, pattern) => ({
  ...WORKS,
  ...Object.fromEntries(parts.map((part) => [part, expect.stringMatching(pattern)])),
});

const CHILDREN = ['probe', 'smoke', 'supervise', 'doctor'];
const BUNDLED = failing(['devices', ...CHILDREN], /was bundled into the application.*Mark gpu-errors as external/);

module.exports = {
  APP_MODULE,
  application,
  BUNDLED,
  CHILDREN,
  failing,
  fixture,
  install,
  launch,
  tool,
  toolPackage,
  WORKS,
};
