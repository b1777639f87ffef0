import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/** A process that removes the folder once this one has gone: it may be killed, and jest runs no exit handlers. */
function startJanitor(folder: string): () => void {
  if (process.platform === 'win32') return () => {};
  const janitor = spawn('/bin/sh', ['-c', 'read -r line; rm -rf -- "$0"', folder], {
    cwd: '/',
    env: { PATH: '/usr/bin:/bin' },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // Without a shell, the folder is still removed in the ordinary ways.
  janitor.on('error', () => {}).unref();
  (janitor.stdin as Socket | null)?.unref();
  return () => janitor.stdin?.destroy();
}

/** A temporary folder that is made on first use. */
export class ScratchFolder {
  private made: { path: string; dismissJanitor(): void } | undefined;

  path(...names: string[]): string {
    if (!this.made) {
      const path = mkdtempSync(join(resolve(tmpdir()), 'gpu-errors-mock-'));
      this.made = { path, dismissJanitor: startJanitor(path) };
      process.on('exit', this.remove);
    }
    return join(this.made.path, ...names);
  }

  readonly remove = (): void => {
    if (!this.made) return;
    process.off('exit', this.remove);
    rmSync(this.made.path, { recursive: true, force: true, maxRetries: 3 });
    this.made.dismissJanitor();
    this.made = undefined;
  };
}
