import { shown } from '../arguments/options';
import { attempt } from '../errors/plain';
import { frame } from './frames';
import { policyOf } from './options';
import { Call } from './session';
import { Supervisor } from './supervisor';
import type { AnyModule, Supervised, SuperviseOptions } from './types';

let lastId = 0;

/** The arguments are cloned at once, so that a change to them while the process starts has no effect. */
function prepare(type: 'call' | 'stream', name: unknown, args: unknown[]): { call: Call; first: Buffer } {
  if (typeof name !== 'string')
    throw new TypeError(`${type} needs the name of an exported function, but got ${shown(name)}`);
  const call = new Call(++lastId, name);
  try {
    return { call, first: frame(type, call.id, [name, ...args]) };
  } catch (cause) {
    const reason = attempt(() => (cause as Error).message);
    throw new TypeError(`The arguments of ${name} cannot be cloned: ${reason}`, { cause });
  }
}

async function* read(supervisor: Supervisor, prepared: () => ReturnType<typeof prepare>): AsyncGenerator<unknown> {
  const { call, first } = prepared();
  const session = supervisor.session();
  for (let step = await session.request(call, first); !step.done; ) {
    let left = true;
    try {
      yield step.value;
      left = false;
    } finally {
      if (left && !call.lost) await session.request(call, frame('return', call.id));
    }
    step = await session.request(call, frame('next', call.id));
  }
}

/** Does the work now, and gives its result or its error later. */
function eagerly<T>(work: () => T): () => T {
  try {
    const result = work();
    return () => result;
  } catch (error) {
    return () => {
      throw error;
    };
  }
}

/**
 * Runs a CommonJS or ES module in a child process, which starts on first use. An abort, a crash or a hang rejects the
 * calls in flight with a `GpuError` that names the cause, and after that or a fatal error the next call gets a new
 * process. A relative path starts in the working folder.
 * @example
 * const model = supervise<typeof import('./model')>(require.resolve('./model'), { fallbacks: [{ GPU: 'none' }] });
 * const vector = await model.call('embed', text);
 */
export function supervise<Module = AnyModule>(file: string | URL, options: SuperviseOptions = {}): Supervised<Module> {
  const supervisor = new Supervisor(policyOf(file, options));
  const close = () => supervisor.close();
  return {
    async call(name: string, ...args: unknown[]) {
      const { call, first } = prepare('call', name, args);
      return (await supervisor.session().request(call, first)).value;
    },
    stream: (name: string, ...args: unknown[]) =>
      read(
        supervisor,
        eagerly(() => prepare('stream', name, args)),
      ),
    close,
    // Inside jest on Node 20, Symbol.asyncDispose is missing, and Node's own name for it is the one to use.
    [Symbol.asyncDispose ?? Symbol.for('nodejs.asyncDispose')]: close,
  } as unknown as Supervised<Module>;
}
