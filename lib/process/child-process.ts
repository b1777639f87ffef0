// Runs one of this package's scripts in a child process, which neither outlives this one nor hangs it.

import type { ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { processBindings } from '../native/addon';
import { unpacked } from '../native/asar';
import { nodeModule } from '../node-modules';
import { packageRoot } from '../package-root';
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

export interface Launch {
  runtime: Runtime;
  /** The script and its arguments. */
  args: string[];
  /** Overlays this process's variables. */
  env: Record<string, string | undefined>;
  /** Whether descriptor 3 is a channel in both directions. */
  channel?: boolean;
  /** A file to remove if this thread ends before the child. */
  temporaryFile?: string | undefined;
  /** How long to wait for a killed child to go. */
  patienceMs?: number;
}

export interface ChildOptions<Message> extends Launch {
  timeoutMs: number;
  /** `stop` kills the child and waits for it and its output. `abandon` kills it and does not wait. */
  onMessage(message: Message): 'stop' | 'abandon' | undefined;
}

export const childScript = () => unpacked(join(packageRoot(), 'dist', 'child.js'));

function spawnChild({ runtime, args, env, channel }: Launch): ChildProcess {
  const { spawn } = nodeModule('child_process');
  const windows = process.platform === 'win32';
  return spawn(runtime.program, [...runtime.args, ...args], {
    env: Object.fromEntries(
      Object.entries({ ...process.env, ...env, ...runtime.env }).filter(([, value]) => value !== undefined),
    ),
    // Standard input stays open, because its end is how the child learns that this process has died. On Windows, a
    // read of an ordinary pipe would hold up a write to it.
    stdio: channel ? ['pipe', 'pipe', 'pipe', windows ? 'overlapped' : 'pipe'] : 'pipe',
    // A process group of its own, so that a compiler which the driver started ends with it.
    detached: !windows,
    windowsHide: true,
  });
}

/** A worker thread that ends leaves its children as zombies, unless the addon collects them. */
function start(launch: Launch): ChildProcess {
  const inWorker = !nodeModule('worker_threads').isMainThread;
  const watch = inWorker ? processBindings()?.watchChild(launch.temporaryFile) : undefined;
  let child: ChildProcess | undefined;
  try {
    child = spawnChild(launch);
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

/** A child from its start to its end. Whatever ends it, its process group is killed and its pipes are closed. */
export class Child {
  readonly process: ChildProcess;
  /** Resolves with the first cause of its end, once it has gone and its output has been read. */
  readonly ended: Promise<Ending>;
  readonly #patienceMs: number;
  #ending: Ending | undefined;
  #resolve!: (ending: Ending) => void;
  #timer: NodeJS.Timeout | undefined;
  #finished = false;

  /** Throws where the system refuses at once. */
  constructor(launch: Launch) {
    this.#patienceMs = launch.patienceMs ?? GRACE_MS;
    this.process = start(launch);
    this.ended = new Promise((resolve) => {
      this.#resolve = resolve;
    });
    // The child's end is reported by the events below, whatever becomes of its pipes.
    for (const stream of this.process.stdio ?? []) stream?.on('error', () => {});
    this.process.on('error', (error) => this.stop({ type: 'not-started', error }));
    this.process.on('exit', (status, signal) => {
      this.stop(signal ? { type: 'signal', signal } : { type: 'exit', status });
      // A process that left the group may hold the pipes open.
      this.#finishWithin(GRACE_MS);
    });
    this.process.on('close', () => this.finish());
  }

  stop(cause: Ending): void {
    if (this.#ending) return;
    this.#ending = cause;
    kill(this.process);
    this.#finishWithin(this.process.pid ? this.#patienceMs : 0);
  }

  /** Stops waiting for a child that has been stopped. */
  finish(): void {
    this.#finished = true;
    this.#ending ??= { type: 'stopped' };
    clearTimeout(this.#timer);
    for (const stream of this.process.stdio ?? []) stream?.destroy();
    if (this.process.pid) this.process.unref();
    this.#resolve(this.#ending);
  }

  #finishWithin(ms: number): void {
    clearTimeout(this.#timer);
    if (!this.#finished) this.#timer = setTimeout(() => this.finish(), ms);
  }
}

/** Resolves when the child has gone, with how it ended and what it printed. It never rejects. */
export async function runChild<Message>(options: ChildOptions<Message>): Promise<{ ending: Ending; output: string }> {
  let child: Child;
  try {
    child = new Child(options);
  } catch (error) {
    return { ending: { type: 'not-started', error }, output: '' };
  }
  const timer = setTimeout(() => child.stop({ type: 'timeout' }), options.timeoutMs);
  const output = new Output();
  const reader = new MessageReader<Message>(
    (message) => {
      const action = options.onMessage(message);
      if (action) child.stop({ type: 'stopped' });
      if (action === 'abandon') child.finish();
    },
    (text) => output.add(text),
  );
  child.process.stdout?.setEncoding('utf8').on('data', (text) => reader.write(text));
  child.process.stderr?.setEncoding('utf8').on('data', (text) => output.add(text));
  const ending = await child.ended;
  clearTimeout(timer);
  reader.flush();
  return { ending, output: String(output) };
}
