const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { cpSync, mkdtempSync, rmSync } = require('node:fs');
const { createServer } = require('node:net');
const { join } = require('node:path');
const { APP_MODULE, BUNDLED, fixture, install, WORKS } = require('../support/applications');
const { scratch } = require('../support/files');
const { needs, vendor } = require('../support/machine');
const { environment, run, succeed, until } = require('../support/processes');

const env = { NEXT_TELEMETRY_DISABLED: '1', GPU_ERRORS_MOCK: 'always' };
const NEXT = 'node_modules/.bin/next';
const ROUTE = `import * as gpu from 'gpu-errors';
  import report from '../report.cjs';
  export const dynamic = 'force-dynamic';
  export const GET = async () => new Response(await report(gpu));`;

// Turbopack follows no link out of a project, so the application gets hard links, and must be on the same disk.
let folder;
afterEach(() => folder && rmSync(folder, { recursive: true, force: true }));

function build(config, flags) {
  folder = mkdtempSync(join(vendor.runtimes, '../app-'));
  succeed('cp', ['-al', join(vendor.runtimes, 'node_modules'), folder]);
  install(folder);
  const options = { ...config, output: 'standalone', outputFileTracingRoot: folder };
  const files = {
    'package.json': '{ "private": true }',
    'next.config.js': `module.exports = ${JSON.stringify(options)};`,
    'app/route.js': ROUTE,
    'report.cjs': fixture('report.cjs'),
  };
  cpSync(scratch(files), folder, { recursive: true });
  const { status, stdout, stderr } = run(join(folder, NEXT), ['build', ...flags], {
    cwd: folder,
    env,
    timeout: 280_000,
  });
  expect({ status, output: stdout + stderr }).toEqual({ status: 0, output: expect.not.stringMatching(/warning/i) });
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function served(args, cwd) {
  const port = await freePort();
  const server = spawn(process.execPath, args, {
    cwd,
    env: environment({ ...env, APP_MODULE, PORT: port, HOSTNAME: '127.0.0.1' }),
  });
  let output = '';
  for (const stream of [server.stdout, server.stderr]) {
    stream.on('data', (text) => {
      output += text;
    });
  }
  try {
    await until(() => output.includes('Ready'));
    return await (await fetch(`http://127.0.0.1:${port}/`)).json();
  } finally {
    server.kill('SIGKILL');
  }
}

function standalone() {
  const copy = scratch();
  cpSync(join(folder, '.next/standalone'), copy, { recursive: true, verbatimSymlinks: true });
  rmSync(folder, { recursive: true });
  return served([join(copy, 'server.js')], copy);
}

const external = { serverExternalPackages: ['gpu-errors'] };

needs('linux', 'runtimes').each([
  ['Turbopack and no configuration', {}, [], BUNDLED],
  ['Turbopack and serverExternalPackages', external, [], WORKS],
  ['webpack and no configuration', {}, ['--webpack'], WORKS],
  ['webpack and serverExternalPackages', external, ['--webpack'], WORKS],
])(
  'a Next.js application with %s builds and runs in place, and its standalone output works or says what to do',
  async (_, config, flags, whenDeployed) => {
    build(config, flags);
    expect(await served([join(folder, NEXT), 'start', '--hostname', '127.0.0.1'], folder)).toEqual(WORKS);
    expect(await standalone()).toEqual(whenDeployed);
  },
  300_000,
);
