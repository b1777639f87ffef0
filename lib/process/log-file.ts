// From CUDA 12.9 the driver appends each failure at once to the file in CUDA_LOG_FILE, so the line survives an abort.
import { appendFileSync, closeSync, ftruncateSync, openSync, readSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { attempt } from '../errors/plain';
import { nodeModule } from '../node-modules';

export const LOG_VARIABLE = 'CUDA_LOG_FILE';
/** How often to read the log of a child that is left alone, so that the user's copy is current and ours stays small. */
export const LOG_INTERVAL_MS = 1000;

const CHUNK = 2 ** 16;
const MAX_SIZE = 2 ** 22;
/** With these the lines are in the child's output. */
const STREAMS = /^(?:\/dev\/)?std(?:out|err)$/;

const open = new Set<DriverLogFile>();
const closeAll = () => {
  for (const log of open) log.close();
};

/** A log that one child has to itself. What it gets is copied to the file that the user has named, if any. */
export class DriverLogFile {
  readonly #buffer = Buffer.allocUnsafe(CHUNK);
  #position = 0;

  private constructor(
    readonly path: string,
    private readonly descriptor: number,
    readonly copy: string | undefined,
    private readonly onText: (text: string) => void,
  ) {}

  /** Undefined where the user's own setting has to stay: it names a stream, or no temporary file can be made. */
  static create(usersOwn: string | undefined, onText: (text: string) => void): DriverLogFile | undefined {
    if (STREAMS.test(usersOwn ?? '')) return undefined;
    try {
      const path = resolve(join(nodeModule('os').tmpdir(), `gpu-errors-${crypto.randomUUID()}.log`));
      const copy = usersOwn ? resolve(usersOwn) : undefined;
      const log = new DriverLogFile(path, openSync(path, 'wx+', 0o600), copy, onText);
      if (open.size === 0) process.on('exit', closeAll);
      open.add(log);
      return log;
    } catch {
      return undefined;
    }
  }

  /** Hands over what has been written since the last time. */
  read(): void {
    if (!open.has(this)) return;
    for (let size = CHUNK; size === CHUNK; this.#position += size) {
      size = readSync(this.descriptor, this.#buffer, 0, CHUNK, this.#position);
      if (size > 0) this.#take(this.#buffer.subarray(0, size));
    }
    if (this.#position < MAX_SIZE) return;
    ftruncateSync(this.descriptor);
    this.#position = 0;
  }

  close(): void {
    this.read();
    if (!open.delete(this)) return;
    if (open.size === 0) process.off('exit', closeAll);
    closeSync(this.descriptor);
    // Windows refuses while a driver has the file open.
    attempt(() => rmSync(this.path, { force: true }));
  }

  #take(bytes: Buffer): void {
    const { copy } = this;
    // The driver too goes on where it cannot write its log.
    if (copy) attempt(() => appendFileSync(copy, bytes));
    this.onText(bytes.toString());
  }
}
