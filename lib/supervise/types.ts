import type { GpuError } from '../errors/gpu-error';

/** Variables that overlay others. `undefined` unsets one. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** Why a supervised process is replaced. */
export interface Restart {
  /** What ended the old process. */
  error: GpuError;
  /** How many restarts there have been since the last successful call, this one included. */
  restarts: number;
  /** The one of `fallbacks` that the new process gets, if any. */
  fallback: Environment | undefined;
}

/** Options of `supervise()`. */
export interface SuperviseOptions {
  /** Overlays `process.env`. */
  env?: Environment | undefined;
  /** The time for each call, each item of a stream, and the loading of the module. There is no default. */
  timeoutMs?: number | undefined;
  /** After more failures than this in a row, the next of `fallbacks` is used. 3 by default. */
  maxRestarts?: number | undefined;
  /** Each overlays `env`. With none left, calls reject at once with the last cause. */
  fallbacks?: readonly Environment[] | undefined;
  /** Called when a process has failed and the next call will get a new one. */
  onRestart?: ((restart: Restart) => unknown) | undefined;
}

// biome-ignore lint/suspicious/noExplicitAny: the only parameter type that every function is assignable to and from
type Returning<Result> = (...args: any[]) => Result;

/** A module whose type is not given. */
// biome-ignore lint/suspicious/noExplicitAny: what `require` gives too
export type AnyModule = Record<string, Returning<any>>;

type Items = AsyncIterable<unknown> | Generator<unknown>;

type CallName<Module> = {
  [Name in keyof Module & string]: Module[Name] extends Returning<infer Result>
    ? 0 extends 1 & Result
      ? Name
      : [Awaited<Result>] extends [never]
        ? Name
        : [Awaited<Result>] extends [Items]
          ? never
          : Name
    : never;
}[keyof Module & string];

type StreamName<Module> = {
  [Name in keyof Module & string]: Module[Name] extends Returning<Items | PromiseLike<Items>> ? Name : never;
}[keyof Module & string];

type ArgumentsOf<Fn> = Fn extends (...args: infer Args) => unknown ? Args : never;
type ResultOf<Fn> = Fn extends Returning<infer Result> ? Awaited<Result> : never;
type ItemOf<Result> = 0 extends 1 & Result
  ? Result
  : Result extends AsyncIterable<infer Item> | Iterable<infer Item>
    ? Item
    : never;

/** A module that runs in a child process. Arguments and results travel by structured clone. */
export interface Supervised<Module = AnyModule> extends AsyncDisposable {
  /**
   * Runs an exported function. It is never repeated.
   * @example const vector = await model.call('embed', text);
   */
  call<Name extends CallName<Module>>(name: Name, ...args: ArgumentsOf<Module[Name]>): Promise<ResultOf<Module[Name]>>;
  /**
   * Runs an exported generator, one item at a time as they are read. Leaving early ends the generator.
   * @example for await (const token of model.stream('chat', prompt)) response.write(token);
   */
  stream<Name extends StreamName<Module>>(
    name: Name,
    ...args: ArgumentsOf<Module[Name]>
  ): AsyncGenerator<ItemOf<ResultOf<Module[Name]>>, void, undefined>;
  /**
   * Ends the process, and resolves once it has gone. Calls in flight and later ones reject.
   * @example await model.close();
   */
  close(): Promise<void>;
}
