// The child's side: it loads the module, and runs what its supervisor asks for.
import { rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { pathToFileURL } from 'node:url';
import { unknownName } from '../arguments/suggest';
import { failureChannel } from '../errors/failures';
import type { GpuError } from '../errors/gpu-error';
import { attempt } from '../errors/plain';
import { nodeModule } from '../node-modules';
import { requireFrom } from '../package-root';
import { CHILD_VARIABLE } from '../process/runtime';
import { CHANNEL, type Frame, FrameReader, type FrameType, frame, valueIn } from './frames';
import { packThrown, type Thrown } from './thrown';
import { afterPendingInput } from './turns';

export interface ModuleJob {
  /** An absolute path. */
  module: string;
  /** A file to remove when the supervisor has gone. */
  temporaryFile?: string | undefined;
}

/** The value of a `not-loaded` frame. */
export type LoadFailure = Thrown | 'missing';

type Exports = Record<string, unknown>;
type Items = AsyncIterator<unknown> | Iterator<unknown>;

const isObject = (value: unknown): value is Exports => Object(value) === value;
const exportsFunction = (owner: Exports, name: string) =>
  typeof owner[name] === 'function' &&
  ![Object, Function].some(({ prototype }) => owner[name] === Object.getOwnPropertyDescriptor(prototype, name)?.value);
const isGenerator = (value: unknown) => /Generator\]$/.test(Object.prototype.toString.call(value));

/**
 * `onread` saves a tenth of a short call's time, and reuses its buffer, so a frame has to be read before any `await`. A
 * runtime that lacks it emits the data as usual.
 */
function openChannel(onData: (chunk: Buffer) => void): Socket {
  const buffer = Buffer.allocUnsafe(2 ** 16);
  const callback = (size: number) => onData(buffer.subarray(0, size));
  const options = { fd: CHANNEL, onread: { buffer, callback } };
  return new (nodeModule('net').Socket)(options as { fd: number }).on('data', onData);
}

class Host {
  readonly #socket: Socket;
  readonly #streams = new Map<number, Items>();
  /** Node finds only some of a CommonJS module's exports by name. All of them are in its default export. */
  #owners: Exports[] = [];

  constructor({ temporaryFile }: ModuleJob) {
    const reader = new FrameReader((request) => (request ? this.#answer(request) : this.#socket.destroy()));
    this.#socket = openChannel((chunk) => reader.write(chunk));
    this.#socket.on('error', () => {});
    this.#socket.on('close', () => {
      if (temporaryFile) attempt(() => rmSync(temporaryFile, { force: true }));
      process.exit();
    });
    // The module may catch a fatal error and go on, and its context is lost all the same.
    const watch = (message: unknown) => {
      const { error } = message as { error: GpuError };
      if (!error.fatal) return;
      failureChannel().unsubscribe(watch);
      this.#send('poisoned', 0, packThrown(error));
    };
    failureChannel().subscribe(watch);
    this.#send('started', 0);
  }

  async load(path: string): Promise<void> {
    let file: string;
    try {
      file = requireFrom(path).resolve(path);
    } catch (error) {
      const missing = (error as NodeJS.ErrnoException).code === 'MODULE_NOT_FOUND';
      return this.#send('not-loaded', 0, (missing ? 'missing' : packThrown(error)) satisfies LoadFailure);
    }
    try {
      const exports = await import(pathToFileURL(file).href);
      this.#owners = [exports, exports.default].filter(isObject);
      afterPendingInput(() => this.#send('loaded', 0));
    } catch (error) {
      this.#sendThrown('not-loaded', 0, error);
    }
  }

  async #answer(request: Frame): Promise<void> {
    const { type, id } = request;
    try {
      if (type === 'call') return this.#sendValue('result', id, await this.#run(request));
      if (type === 'stream') this.#streams.set(id, itemsOf(await this.#run(request)));
      const items = this.#streams.get(id);
      const step = type === 'return' ? undefined : await items?.next();
      if (step && !step.done) return this.#sendValue('item', id, step.value);
      this.#streams.delete(id);
      if (type === 'return') await items?.return?.();
      this.#send('result', id);
    } catch (error) {
      // An item that cannot be cloned leaves its generator suspended.
      const items = this.#streams.get(id);
      this.#streams.delete(id);
      await (async () => items?.return?.())().catch(() => {});
      this.#sendThrown('threw', id, error);
    }
  }

  #run(request: Frame): unknown {
    const [name, ...args] = valueIn(request) as [string, ...unknown[]];
    const owner = this.#owners.find((exports) => exportsFunction(exports, name));
    if (owner) {
      // A member of `module.exports` is called as its method, also where Node has found it by name.
      const self = this.#owners.findLast((exports) => exports[name] === owner[name]);
      return Reflect.apply(owner[name] as () => unknown, self, args);
    }
    const names = this.#owners.flatMap((exports) =>
      Object.keys(exports).filter((key) => exportsFunction(exports, key)),
    );
    if (names.length > 0) throw unknownName('exported function', name, [...new Set(names)]);
    throw new RangeError(`Unknown exported function ${JSON.stringify(name)}. The module exports none.`);
  }

  #sendValue(type: 'result' | 'item', id: number, value: unknown): void {
    try {
      this.#send(type, id, value);
    } catch (cause) {
      if (isGenerator(value)) throw new TypeError('A generator cannot be cloned. Read it with stream(), not call().');
      const what = type === 'item' ? 'An item of the stream' : 'The result';
      throw new TypeError(`${what} cannot be cloned: ${attempt(() => (cause as Error).message)}`, { cause });
    }
  }

  /** A binding such as node-llama-cpp queues the lines of its log, which may hold the cause. They go out first. */
  #sendThrown(type: FrameType, id: number, error: unknown): void {
    afterPendingInput(() => this.#send(type, id, packThrown(error)));
  }

  #send(type: FrameType, id: number, value?: unknown): void {
    this.#socket.write(frame(type, id, value));
  }
}

function itemsOf(result: unknown): Items {
  const open = isObject(result) && (Reflect.get(result, Symbol.asyncIterator) ?? Reflect.get(result, Symbol.iterator));
  if (typeof open === 'function') return open.call(result);
  throw new TypeError('stream() needs a generator, or a function that returns an iterable. Use call() for any other.');
}

export function hostModule(job: ModuleJob): void {
  // This is the package's own script on a real runtime, so the module may start children in its turn.
  delete process.env[CHILD_VARIABLE];
  // Otherwise Node queues what a full pipe does not take, without limit, and an abort loses it.
  for (const stream of [process.stdout, process.stderr]) Reflect.get(stream, '_handle')?.setBlocking?.(true);
  new Host(job).load(job.module);
}
