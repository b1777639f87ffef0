import type { Readable, Writable } from 'node:stream';

const MiB = 2 ** 20;
/** With this much unwritten, the child has to wait. */
const BACKLOG = MiB;
const MAX_BACKLOG = 16 * MiB;

/** Passes a child's output on, byte for byte. A slow reader slows the child down, and takes bounded memory. */
export class Relay {
  #allowed = BACKLOG;
  #writes = 0;

  /** `onBroken` is called where the target takes no more. Unlike with `pipe`, that is no uncaught error. */
  constructor(
    private readonly source: Readable,
    private readonly target: Writable,
    private readonly onBroken?: () => void,
  ) {
    source.on('data', (chunk: Buffer) => this.#write(chunk));
  }

  /** Lets what the child has already written be read, even if the reader is behind. True where it was not being read. */
  catchUp(): boolean {
    const { source, target } = this;
    const wasPaused = source.isPaused();
    if (target.writableLength > MAX_BACKLOG) return wasPaused;
    this.#allowed = target.writableLength + BACKLOG;
    if (wasPaused) source.resume();
    return wasPaused;
  }

  #write(chunk: Buffer): void {
    const { source, target } = this;
    const write = ++this.#writes;
    target.write(chunk, (error) => {
      if (error && target.listenerCount('error') === 0) target.once('error', () => {});
      if (error) this.onBroken?.();
      if (write !== this.#writes) return;
      this.#allowed = BACKLOG;
      source.resume();
    });
    if (target.writableLength > this.#allowed) source.pause();
  }
}
