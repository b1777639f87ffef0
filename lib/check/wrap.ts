import { checkOptions } from '../arguments/options';
import { isThenable, statusOption } from '../arguments/status';
import { callName } from '../errors/call-name';
import type { LogText } from '../errors/log';
import { attempt } from '../errors/plain';
import type { Boundary } from '../errors/stack';
import { checkedError } from '../errors/status-error';
import type { LibraryId } from '../status/catalogue';
import { asStatus, isSuccess } from '../status/codes';
import type { GivenFacts } from '../status/facts';
import { errcodeSlots, isUnwritten, outSlots, type Slot } from './slots';

/** Options of every wrapper. */
export interface WrapOptions<Args extends unknown[] = unknown[]> {
  /** The name in errors. By default it is the function's own. */
  call?: string | undefined;
  /** Fetches a build log. It is called only on failure, with the wrapper's arguments. */
  log?: ((...args: Args) => LogText) | LogText;
  /** Gives the sizes and other figures of a call. It is called only on failure, with the wrapper's arguments. */
  facts?: ((...args: Args) => GivenFacts) | GivenFacts | undefined;
}

// biome-ignore lint/suspicious/noExplicitAny: the only parameter type that every function is assignable to and from
export type AnyFunction = (...args: any[]) => unknown;

/** What a wrapper returns: `Value`, or a promise of it where the wrapped function returns a promise. */
export type Checked<Returned, Value> = 0 extends 1 & Returned
  ? Value
  : Returned extends PromiseLike<unknown>
    ? Promise<Value>
    : Value;

/** A wrapped function. It has a promise form, `.async`, where the original has koffi's callback form. */
export type Wrapped<Fn extends AnyFunction, Args extends unknown[], Value> = ((
  ...args: Args
) => Checked<ReturnType<Fn>, Value>) &
  (Fn extends { async: AnyFunction } ? { async(...args: Args): Promise<Value> } : unknown);

type Native = AnyFunction & { async?: AnyFunction; info?: { arguments?: { direction?: unknown }[] } };
type Completion = (error: Error) => void;
type Options = WrapOptions & { allow?: readonly (string | number)[] | undefined; slot?: unknown };

/** Where one calling convention puts the status and the value. */
interface Convention {
  /** The index of the slot among the parameters, from the end if negative. */
  slot?: number;
  /** The options that it takes beside `call`, `log` and `facts`. */
  options: string[];
  /** A function that makes a fresh slot for each call. */
  slots(fn: Native, options: Options): () => Slot;
  /** The arguments for the native function. */
  arrange(args: unknown[], slot: Slot): unknown[];
  status(returned: unknown, slot: Slot): unknown;
  value(returned: unknown, slot: Slot): unknown;
}

const NO_SLOT: Slot = [null];

const RETURNED: Convention = {
  options: ['allow'],
  slots: () => () => NO_SLOT,
  arrange: (args) => args,
  status: (returned) => returned,
  value: (returned) => returned,
};
const OUT: Convention = {
  slot: 0,
  options: ['slot'],
  slots: (fn, { slot }) => outSlots(fn, slot),
  arrange: (args, slot) => [slot, ...args],
  status: (returned) => returned,
  value: (_, slot) => slot[0],
};
const ERRCODE: Convention = {
  slot: -1,
  options: ['slot'],
  slots: (fn, { slot }) => errcodeSlots(fn, slot),
  arrange: (args, slot) => [...args, slot],
  status: (_, slot) => slot[0],
  value: (returned) => returned,
};

/** All that a wrapper does beyond a synchronous success, kept out of it so that it stays small enough to inline. */
class Checker {
  private readonly call: string | undefined;
  private readonly allowed: readonly number[];
  readonly newSlot: () => Slot;

  constructor(
    private readonly library: LibraryId,
    private readonly convention: Convention,
    private readonly fn: Native,
    private readonly options: Options,
  ) {
    if (typeof fn !== 'function') {
      const got = fn === null ? 'null' : typeof fn;
      throw new TypeError(
        `Only a function can be wrapped, but got ${got}. Pass the function itself, not the result of a call.`,
      );
    }
    checkOptions('wrapper', options, ['call', 'log', 'facts', ...convention.options]);
    this.allowed = [options.allow ?? []].flat().map((status) => statusOption(library, status));
    this.call = callName(options.call ?? fn);
    this.newSlot = convention.slots(fn, options);
    if (
      convention.slot !== undefined &&
      !options.slot &&
      fn.info?.arguments?.at(convention.slot)?.direction === 'Input'
    ) {
      const which = convention.slot === 0 ? 'first' : 'last';
      throw new TypeError(`koffi would not read back the ${which} parameter of ${this.call}. Declare it with _Out_.`);
    }
  }

  settle(returned: unknown, slot: Slot, args: unknown[], wrapper: Boundary): unknown {
    return isThenable(returned) ? this.later(returned, slot, args, wrapper) : this.check(returned, slot, args, wrapper);
  }

  /** Gives the wrapper its name, and a promise form of koffi's `.async`. */
  finish(wrapper: AnyFunction): never {
    const { fn, convention } = this;
    if (typeof fn.async === 'function') {
      const async = (...args: unknown[]): Promise<unknown> => {
        const slot = this.newSlot();
        const returned = new Promise((resolve, reject) => {
          const given = convention.arrange(args, slot);
          const promise = fn.async?.(...given, (error: unknown, value: unknown) =>
            error ? reject(error) : resolve(value),
          );
          // Another binding's `.async` declares no callback, and returns a promise.
          const callsBack = (fn.async?.length ?? 0) > given.length;
          if (isThenable(promise))
            promise.then((value) => (value === undefined && callsBack) || resolve(value), reject);
        });
        return this.later(returned, slot, args, async);
      };
      Object.assign(wrapper, { async });
    }
    return Object.defineProperty(wrapper, 'name', { value: this.call ?? '' }) as never;
  }

  private check(returned: unknown, slot: Slot, args: unknown[], boundary: Boundary, complete?: Completion): unknown {
    const { library, convention, call } = this;
    const raw = convention.status(returned, slot);
    const status = asStatus(library, raw);
    if (convention === ERRCODE && isUnwritten(slot)) {
      const error = new TypeError(
        `${call ?? 'The function'} wrote no status to its last parameter. Declare errcode_ret as "_Out_ int *".`,
      );
      complete?.(error);
      throw error;
    }
    if (isSuccess(library, status) || (status !== undefined && this.allowed.includes(status))) {
      return convention === RETURNED ? status : convention.value(returned, slot);
    }
    const { log, facts } = this.options;
    const details = {
      call,
      log: typeof log === 'function' ? () => log(...args) : log,
      // A function that throws must not take the failure's place.
      facts: typeof facts === 'function' ? (attempt(() => facts(...args)) as GivenFacts) : facts,
    };
    throw checkedError(library, raw, details, boundary, complete);
  }

  private later(pending: PromiseLike<unknown>, slot: Slot, args: unknown[], wrapper: Boundary): Promise<unknown> {
    // By the time the promise settles the caller has left the stack, so its frames are taken now.
    const site: { stack?: string } = {};
    Error.captureStackTrace(site, wrapper);
    const restoreStack = (error: Error) => {
      // With a prepareStackTrace of the application's, a stack may be anything.
      error.stack = typeof site.stack === 'string' ? site.stack.replace(/^Error/, () => String(error)) : site.stack;
    };
    return Promise.resolve(pending).then((returned) => this.check(returned, slot, args, wrapper, restoreStack));
  }
}

export function wrap(library: LibraryId, fn: AnyFunction, options: WrapOptions = {}): never {
  const checker = new Checker(library, RETURNED, fn, options);
  return checker.finish(function wrapper(this: unknown, ...args: unknown[]): unknown {
    const status = fn.apply(this, args);
    return status === 0 ? 0 : checker.settle(status, NO_SLOT, args, wrapper);
  });
}

export function wrapOut(library: LibraryId, fn: AnyFunction, options: Options = {}): never {
  const checker = new Checker(library, OUT, fn, options);
  return checker.finish(function wrapper(this: unknown, ...args: unknown[]): unknown {
    const slot = checker.newSlot();
    const status = fn.call(this, slot, ...args);
    return status === 0 ? slot[0] : checker.settle(status, slot, args, wrapper);
  });
}

export function wrapErrcode(fn: AnyFunction, options: WrapOptions = {}): never {
  const checker = new Checker('opencl', ERRCODE, fn, options);
  return checker.finish(function wrapper(this: unknown, ...args: unknown[]): unknown {
    const slot = checker.newSlot();
    return checker.settle(fn.call(this, ...args, slot), slot, args, wrapper);
  });
}
