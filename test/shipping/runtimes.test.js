const { chmodSync, cpSync, renameSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { application, BUNDLED, CHILDREN, failing, launch, tool, WORKS } = require('../support/applications');
const { scratch } = require('../support/files');
const { needs } = require('../support/machine');
const { root, run, succeed } = require('../support/processes');

const heavy = needs('linux', 'runtimes');
const ONCE = { ...WORKS, starts: 1 };
const withNode = { env: { GPU_ERRORS_NODE: process.execPath } };
const NEEDS_NODE = { ...failing(CHILDREN, /single executable.*Set GPU_ERRORS_NODE/), starts: 1 };

function moved(executable) {
  const path = join(scratch(), 'app');
  renameSync(executable, path);
  return path;
}

describe('a single executable is never started again', () => {
  heavy("Node's asks for GPU_ERRORS_NODE, and works with it", () => {
    const cwd = application({ 'sea.json': '{ "main": "bundle.js", "output": "sea.blob" }' });
    const app = join(cwd, 'app');
    succeed(tool('esbuild'), ['app.cjs', '--bundle', '--platform=node', '--outfile=bundle.js'], { cwd });
    succeed(process.execPath, ['--experimental-sea-config', 'sea.json'], { cwd });
    cpSync(process.execPath, app, { dereference: true });
    const fuse = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';
    succeed(tool('postject'), [app, 'NODE_SEA_BLOB', 'sea.blob', '--sentinel-fuse', fuse], { cwd });

    expect(launch(app, [])).toEqual(NEEDS_NODE);
    expect(launch(app, [], { env: { GPU_ERRORS_NODE: app } })).toEqual(NEEDS_NODE);
    expect(launch(app, [], withNode)).toEqual(ONCE);
    expect(launch(moved(app), [], withNode)).toEqual({ ...BUNDLED, starts: 1 });
  });

  heavy("Bun's works through Bun's own switch", () => {
    const cwd = application();
    const app = join(cwd, 'app');
    succeed(tool('bun'), ['build', '--compile', 'app.mjs', '--outfile', app], { cwd });
    expect(launch(app, [])).toEqual(ONCE);
    expect(launch(app, [], withNode)).toEqual(ONCE);
    const alone = moved(app);
    rmSync(join(cwd, 'node_modules'), { recursive: true });
    expect(launch(alone, [], { cwd: application() })).toEqual({ ...BUNDLED, starts: 1 });
  });
});

describe('Bun and Deno', () => {
  const runtimes = [
    ['bun', ['--no-install']],
    ['deno', ['run', '--allow-all', '--node-modules-dir=manual']],
  ];
  const manifest = { 'package.json': '{ "dependencies": { "gpu-errors": "*" } }' };

  heavy.each(runtimes)('%s runs everything, and not the preloads of the working folder', (name, args) => {
    const cwd = application({
      ...manifest,
      'bunfig.toml': 'preload = ["./preload.cjs"]',
      'preload.cjs': "require('node:fs').appendFileSync(process.env.APP_STARTS, '.')",
    });
    expect(launch(tool(name), [...args, 'app.mjs'], { cwd })).toEqual({ ...WORKS, starts: name === 'bun' ? 2 : 1 });
  });

  heavy.each(runtimes)("%s's FFI gets no false name, and typed arrays as slots", (name, args) => {
    const cwd = application(manifest);
    cpSync(join(root, 'test/fixtures/shipping/ffi.mjs'), join(cwd, 'ffi.mjs'));
    expect(launch(tool(name), [...args, 'ffi.mjs'], { cwd })).toMatchObject({
      call: name === 'bun' ? 'cuInit' : null,
      version: 13020,
      withoutSlot: expect.stringContaining('{ slot: Int32Array }'),
      errcode: 'CL_DEVICE_NOT_FOUND',
      created: true,
    });
  });

  heavy('Deno names the permission that is missing', () => {
    const cwd = application(manifest);
    const args = ['run', '--no-prompt', '--node-modules-dir=manual', '-RWES', 'app.mjs'];
    expect(launch(tool('deno'), args, { cwd })).toMatchObject({
      ...failing(CHILDREN, /Start Deno with --allow-run/),
      devices: expect.stringContaining('Start Deno with --allow-ffi'),
    });
  });
});

describe("the application's own code does not run in a child", () => {
  needs('linux')('a preload that calls probe() runs once', () => {
    const cwd = application({
      'preload.cjs': "require('./guard.cjs'); globalThis.probed = require('gpu-errors').probe();",
      'main.cjs': 'probed.then(({ cuda }) => console.log(JSON.stringify(cuda)));',
    });
    const env = { NODE_OPTIONS: `--require ${join(cwd, 'preload.cjs')}` };
    expect(launch(process.execPath, ['main.cjs'], { cwd, env })).toMatchObject({ available: true, starts: 1 });
  });

  needs('linux')('a relative preload does no harm after a change of folder', () => {
    const cwd = application({ 'preload.cjs': '', 'main.cjs': "process.chdir('/'); require('./app.cjs');" });
    const env = { NODE_OPTIONS: '--require ./preload.cjs' };
    expect(launch(process.execPath, ['main.cjs'], { cwd, env })).toEqual(ONCE);
  });

  // The script does what Electron does with its RunAsNode fuse off: it starts the application, whatever it is told.
  needs('linux')('an executable that starts the application anyway gives two children, and they none', () => {
    const cwd = application({
      'main.cjs': `require('./guard.cjs');
        process.execPath = __dirname + '/electron';
        Object.defineProperty(process.versions, 'electron', { value: '40.0.0' });
        require('gpu-errors').probe().then(({ cuda }) => console.log(JSON.stringify(cuda)));`,
    });
    writeFileSync(join(cwd, 'electron'), `#!/bin/sh\nexec "${process.execPath}" "${cwd}/main.cjs"\n`);
    chmodSync(join(cwd, 'electron'), 0o755);
    expect(launch(join(cwd, 'electron'), [])).toMatchObject({
      starts: 3,
      reason: 'error',
      error: {
        hint: expect.stringMatching(/RunAsNode.*GPU_ERRORS_NODE/),
        log: expect.stringContaining('does not start another'),
      },
    });
    expect(launch(join(cwd, 'electron'), [], withNode)).toMatchObject({ starts: 1, available: true });
  });
});

needs('linux')('a path inside app.asar leads to the unpacked file', () => {
  const resources = scratch();
  const [packed, unpacked] = ['app.asar', 'app.asar.unpacked'].map((name) => join(resources, name));
  cpSync(application(), packed, { recursive: true });
  // A folder stands in for the archive. The files that only the system opens are not in it.
  for (const part of ['prebuilds', 'dist/child.js'].map((name) => join('node_modules/gpu-errors', name))) {
    cpSync(join(packed, part), join(unpacked, part), { recursive: true });
    rmSync(join(packed, part), { recursive: true });
  }
  expect(launch(process.execPath, [join(packed, 'app.cjs')])).toEqual(ONCE);
});

describe("Node's permission model", () => {
  const on = process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission';
  const under = (cwd, ...flags) => launch(process.execPath, [on, '--allow-fs-write=*', ...flags, 'app.cjs'], { cwd });

  needs('linux')('names each flag that is missing', () => {
    const cwd = application();
    expect(under(cwd, '--allow-fs-read=*')).toMatchObject({
      ...failing(CHILDREN, /Start Node with --allow-child-process/),
      devices: expect.stringContaining('Start Node with --allow-addons'),
    });
    expect(under(cwd, `--allow-fs-read=${cwd}/*`, '--allow-addons', '--allow-child-process')).toEqual(ONCE);
  });

  needs('linux')('makes the doctor skip what it may not read, and fail a scan', () => {
    const cwd = application();
    const args = [
      on,
      `--allow-fs-read=${cwd}/*`,
      join(cwd, 'node_modules/gpu-errors/dist/cli.js'),
      'doctor',
      '--json',
      '--scan',
      '.',
    ];
    const { checks } = JSON.parse(run(process.execPath, args, { cwd }).stdout);
    expect(Object.fromEntries(checks.map((check) => [check.id, check]))).toMatchObject({
      'nvidia-gpu': { status: 'skip', summary: expect.stringContaining('--allow-fs-read=*') },
      scan: { status: 'fail', fix: expect.stringContaining('--allow-child-process') },
    });
  });
});
