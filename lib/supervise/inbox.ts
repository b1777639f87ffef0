import type { Frame } from './frames';

/**
 * Holds a child's frames back until the output that it wrote before them has been read. That output comes through other
 * pipes, and belongs to the call that a frame ends, and not to the next.
 */
export class Inbox {
  readonly #frames: (Frame | undefined)[] = [];
  /** How many of them are ready at the end of this turn of the event loop. */
  #due = 0;
  #scheduled = false;

  /** `catchUp` resumes the pipes of the output, and says whether any had been paused. */
  constructor(
    private readonly catchUp: () => boolean,
    private readonly onFrame: (frame: Frame | undefined) => void,
  ) {}

  add(frame: Frame | undefined): void {
    // The poll that found the first frame has found the output before it too. A later frame may be newer than that
    // poll, and waits for the next. So does an error, for which a turn more costs nothing.
    const wasPaused = this.catchUp();
    if (this.#frames.push(frame) === 1 && !wasPaused && frame?.type !== 'threw') this.#due = 1;
    this.#schedule();
  }

  /** Hands over the first frames, or all. */
  flush(count = this.#frames.length): void {
    this.#due = 0;
    for (const frame of this.#frames.splice(0, count)) this.onFrame(frame);
  }

  #schedule(): void {
    if (this.#scheduled || this.#frames.length === 0) return;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      this.flush(this.#due);
      this.#due = this.#frames.length;
      this.#schedule();
    });
  }
}
