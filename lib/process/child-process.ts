// Runs one of this package's scripts in a child process, which neither outlives this one nor hangs it.

import type { ChildProcess } from 'node:child_process';
import { loadAddon } from '../native/addon';
import { nodeModule } from '../node-modules';
import { MessageReader } from './messages';
import { Output } from './output';
import type { Runtime } from './runtime';

/** How long a killed child gets to go. One that is stuck in the kernel never does. */
const GRACE_MS = 2000;

export type Ending =
  | { type: 'not-started'; error: unknown }
  | { type: 'exit'; status: number | null }
  | { type: 'signal'; signal: NodeJS.Signals }
  | { type: 'timeout' }
  | { type: 'stopped' };

export interface ChildOptions<Message> {
  runtime: Runtime;
  /** The script and its arguments. */
  args: string[];
  /** Overlays this process's variables. */
  env: Record<string, string>;
  timeoutMs: number;
  /** `stop` kills the child and waits for it and its output. `abandon` kills it and does not wait. */
  onMessage(message: Message): 'stop' | 'abandon' | undefined;
}

function spawnChild({ runtime, args, env }: ChildOptions<never>): ChildProcess {
  const { spawn } = nodeModule('child_process');
  return spawn(runtime.program, [...runtime.args, ...args], {
    env: Object.fromEntries(
      Object.entries({ ...process.env, ...env, ...runtime.env }).filter(([, value]) => value !== undefined),
    ),
    // Standard input stays open, because its end is how the child learns that this process has died.
    stdio: 'pipe',
    // A process group of its own, so that a compiler which the driver started ends with it.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
}

/** A worker thread that ends leaves its children as zombies, unless the addon collects them. */
function start(options: ChildOptions<never>): ChildProcess {
  const loaded = nodeModule('worker_threads').isMainThread ? undefined : loadAddon();
  const watch = loaded && 'addon' in loaded ? loaded.addon.process.watchChild() : undefined;
  let child: ChildProcess | undefined;
  try {
    child = spawnChild(options);
    return child;
  } finally {
    if (!child?.pid) watch?.ended();
    else if (watch) {
      watch.started(child.pid);
      child.once('exit', () => watch.ended());
    }
  }
}

function kill(child: ChildProcess): void {
  if (!child.pid) return;
  try {
    process.kill(-child.pid, 'SIGKILL');
  } catch {
    // The group has gone, or the system has no process groups.
    child.kill('SIGKILL');
  }
}

/** Resolves when the child has gone, with how it ended and what it printed. It never rejects. */
export function runChild<Message>(options: ChildOptions<Message>): Promise<{ ending: Ending; output: string }> {
  let child: ChildProcess;
  try {
    child = start(options);
  } catch (error) {
    return Promise.resolve({ ending: { type: 'not-started', error }, output: '' });
  }
  return new Promise((resolve) => {
    const output = new Output();
    let ending: Ending | undefined;
    let finished = false;
    let timer = setTimeout(() => stop({ type: 'timeout' }), options.timeoutMs);

    function stop(cause: Ending): void {
      if (ending) return;
      ending = cause;
      kill(child);
      clearTimeout(timer);
      timer = setTimeout(finish, GRACE_MS);
    }

    function finish(): void {
      if (finished) return;
      finished = true;
      reader.flush();
      ending ??= { type: 'stopped' };
      clearTimeout(timer);
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
      if (child.pid) child.unref();
      resolve({ ending, output: String(output) });
    }

    const reader = new MessageReader<Message>(
      (message) => {
        const action = options.onMessage(message);
        if (action) stop({ type: 'stopped' });
        if (action === 'abandon') finish();
      },
      (text) => output.add(text),
    );
    child.stdout?.setEncoding('utf8').on('data', (text) => reader.write(text));
    child.stderr?.setEncoding('utf8').on('data', (text) => output.add(text));
    // The child's end is reported by the events below, whatever becomes of its pipes.
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.on('error', () => {});
    child.on('error', (error) => stop({ type: 'not-started', error }));
    child.on('exit', (status, signal) => stop(signal ? { type: 'signal', signal } : { type: 'exit', status }));
    child.on('close', finish);
  });
}
