// The parent's end of one child: its process, its channel, and what it writes.
import type { Socket } from 'node:net';
import { Child, type Ending } from '../process/child-process';
import { LOG_INTERVAL_MS, LOG_VARIABLE } from '../process/log-file';
import { Evidence, type Mark } from './evidence';
import { CHANNEL, type Frame, FrameReader } from './frames';
import { Inbox } from './inbox';
import { launchOf, notStarted } from './launch';
import { afterPendingInput } from './turns';
import type { Environment } from './types';

/** How long an idle child gets for its exit handlers. */
const EXIT_MS = 2000;

export interface ProcessEvents {
  /** The earliest mark that can still be asked for. */
  oldestMark(): Mark;
  /** Gets undefined for bytes that are no frame. */
  onFrame(frame: Frame | undefined): void;
  /** The process has ended, and some of its frames and output may still come. */
  onExit(): void;
  onGone(ending: Ending): void;
}

export class ModuleProcess {
  readonly evidence: Evidence;
  /** Its variables. */
  readonly env: Environment;
  readonly startHint: string = 'Read the cause.';
  readonly #child: Child;
  readonly #channel: Socket | undefined;
  readonly #inbox: Inbox;
  /** It reads the driver's log, and holds this process open when it has to. The child's own handles never do. */
  readonly #ticker: NodeJS.Timeout;
  #exitTimer: NodeJS.Timeout | undefined;
  #leaving = false;

  /** Throws a `GpuError` where it cannot be started. */
  constructor(module: string, overlay: Environment, events: ProcessEvents) {
    const env = { ...process.env, ...overlay };
    const evidence = new Evidence(env[LOG_VARIABLE], events.oldestMark);
    try {
      const launch = launchOf({ module, temporaryFile: evidence.driverLog?.path }, overlay);
      this.startHint = launch.runtime.startHint;
      this.env = { ...env, ...launch.env };
      this.#child = new Child(launch);
    } catch (error) {
      evidence.driverLog?.close();
      throw notStarted(error, this.startHint);
    }
    const child = this.#child.process;
    this.evidence = evidence;
    this.#channel = child.stdio?.[CHANNEL] as Socket | undefined;
    this.#inbox = new Inbox(() => evidence.catchUp(), events.onFrame);
    this.#ticker = setInterval(() => evidence.driverLog?.read(), LOG_INTERVAL_MS);

    const reader = new FrameReader((frame) => this.#inbox.add(frame));
    this.#channel?.on('data', (chunk) => reader.write(chunk));
    evidence.listenTo(child);
    // Deno throws here for a child that did not start.
    if (child.pid) for (const handle of [child, ...child.stdio]) (handle as Socket | null)?.unref?.();
    child.on('exit', () => {
      this.#leave();
      evidence.catchUp();
      events.onExit();
    });
    this.#child.ended.then((ending) => {
      this.#inbox.flush();
      events.onGone(ending);
      clearTimeout(this.#exitTimer);
      clearInterval(this.#ticker);
      evidence.driverLog?.close();
    });
  }

  send(frame: Buffer): void {
    this.#channel?.write(frame);
  }

  /** Says whether a request is waiting, and this process must therefore stay alive. */
  setBusy(busy: boolean): void {
    if (busy) this.#ticker.ref();
    else if (!this.#leaving) this.#ticker.unref();
  }

  /** Calls back after a time, unless the child ends. An answer that this process was too busy to read comes first. */
  deadline(ms: number, onLate: () => void): NodeJS.Timeout {
    return setTimeout(() => {
      this.evidence.catchUp();
      afterPendingInput(() => {
        this.#inbox.flush();
        if (!this.#leaving) onLate();
      });
    }, ms);
  }

  /** Lets it run its exit handlers, for a while. */
  dismiss(): void {
    this.#leave();
    this.#channel?.end();
    this.#exitTimer = setTimeout(() => this.kill(), EXIT_MS);
  }

  kill(): void {
    this.#leave();
    this.#child.stop({ type: 'stopped' });
  }

  #leave(): void {
    this.#leaving = true;
    this.#ticker.ref();
  }
}
