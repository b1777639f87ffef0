// Runs the generators in turn, each in a process of its own, because the later ones import what the first writes.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import vendor from '../vendor';

// NCCL and HIP need conda's libstdc++, which has to be on the path before Node starts.
const env = { ...process.env, LD_LIBRARY_PATH: vendor.libraryDirs.join(':') };

for (const generator of ['tables.ts', 'advice.ts', 'mock/index.ts', 'reference.ts', 'problems.ts']) {
  const args = [...process.execArgv, join(__dirname, generator), ...process.argv.slice(2)];
  if (spawnSync(process.execPath, args, { env, stdio: 'inherit' }).status !== 0) process.exit(1);
}
