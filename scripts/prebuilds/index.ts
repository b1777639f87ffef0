// `npm run build:prebuilds` builds for this machine with its own compiler, and with zig the targets named after
// `--`, such as win32-x64, or with `-- --all` the release set.
import { cpSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { oneOf } from '../../lib/arguments/suggest';
import { ZIG_TARGETS } from './targets';

const prebuildify = promisify(require('prebuildify') as (options: object, done: (error?: Error) => void) => void);
const root = join(__dirname, '../..');

/** Builds in a copy, because prebuildify would take the addon out of the checkout's own build folder. */
async function prebuild(target: string, options: object): Promise<void> {
  const [platform, arch] = target.split('-');
  const cwd = mkdtempSync(join(tmpdir(), 'gpu-errors-prebuild-'));
  try {
    for (const part of ['native', 'binding.gyp', 'scripts/native-targets.js', 'package.json'])
      cpSync(join(root, part), join(cwd, part), { recursive: true });
    symlinkSync(join(root, 'node_modules'), join(cwd, 'node_modules'), 'junction');
    rmSync(join(root, 'prebuilds', target), { recursive: true, force: true });
    const targets = [{ runtime: 'node', target: process.versions.node }];
    await prebuildify({
      cwd,
      out: root,
      platform,
      arch,
      napi: true,
      tagLibc: platform === 'linux',
      targets,
      ...options,
    });
    console.log(`Built prebuilds/${target}`);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({ options: { all: { type: 'boolean' } }, allowPositionals: true });
  const known = Object.keys(ZIG_TARGETS);
  const targets = values.all ? known : positionals.map((name) => oneOf('target', name, known));
  if (targets.length === 0) return prebuild(`${process.platform}-${process.arch}`, { strip: true });
  const nodeGyp = `tsx "${join(__dirname, 'zig.ts')}"`;
  for (const target of targets) await prebuild(target, { nodeGyp, shell: true, libc: 'glibc' });
}

main();
